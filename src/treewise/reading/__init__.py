"""From a file or a pasted text to statements.

`formats` picks a reader, the reader writes the whole file into an `outline` of blocks, and
`segmenting` cuts those into statements. Each part of a file is prose, a literal, or named layout.
"""
