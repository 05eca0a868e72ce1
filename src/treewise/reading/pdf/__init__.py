"""Read PDFs, in the steps `pages`, `lines`, `edges`, `layout` and `writing`, which `document` runs."""
