"""Read PDFs. `document` runs the steps: `pages`, `lines`, `edges`, `layout`, then `writing`."""
