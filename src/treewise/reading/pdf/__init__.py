"""Read PDFs: `pages` finds what each page shows, `layout` arranges it, `document` writes it."""
