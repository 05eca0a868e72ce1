"""From a file or a pasted text to statements.

`formats` picks a reader, the reader writes the whole file into an `outline` of blocks, and
`segmenting` cuts those into statements. Each part of a file is prose, a literal, or named layout.

Word, PDF, JSON and JSON Lines are told by their content, HTML by its name, `<html>` or a doctype,
and Markdown, CSV and source code by their names. Any other file is plain text. Besides the body,
these are read:

- Word: headers, footers, footnotes, text boxes, fields and automatic numbers.
- PDF: columns, tables, footnotes, forms, and a running header once.
- HTML: forms, footnotes, merged cells, and the cascade of its `<style>`.
- Markdown: tables, footnotes and HTML. In a `str`, indented lines and `<landlord>` are prose, and
  only marked headings count.
- JSON and CSV: a row for each object or record, as "Plan: Team; Price: $4".
- Source code: each run of lines, as a literal.
- Plain text: headings, indented lists, aligned tables and pages.

Notes that stand one to a line, without stops, are a statement each, while wrapped prose stays
joined. A footnote follows the sentence with its mark. A short bold, numbered or title-case line
that claims nothing is a heading. Raised, lowered and all-caps text is read as shown: 10⁶, CO₂, MB.
`diff` also compares a statement's inline code, quotation marks, square brackets, block quoting and
nesting.

Literals are compared as follows. Only the first three kinds can support a claim.

- Code, front matter, a page's `<title>` and an equation are their text.
- A tick box is "☐ Pets are allowed.", and supports a claim only if it is ticked.
- A picture, chart, attachment or scanned page is its description, and its address or hash.
- A link is its target, and a sentence that is clearly not English is its text.
- Struck words are "~~not~~", and a comment is "(comment) Too high.".
- Hidden, covered, tiny or white-on-white text is "(hidden) not".
- An admonition's kind and a control's state are "(warning)" and "(disabled)".
- A style rule that adds text, or conditionally hides it, is "(style)" and the rule.

Layout is white space, wrapping, page breaks and numbers, line-end hyphens and ligatures; fonts,
emphasis, colours, rules, frames and shading; bullets, and paragraph numbers in a series ("2.1 GB"
is text); the order of JSON keys and of named columns; and file properties, scripts and source
comments.

turbohtml parses HTML as browsers do, in linear time. Word's XML and PDFium's characters are walked
directly, because converters lose numbers: office-oxide 0.1.15 reads 30/100 as 30100, and liteparse
2.18 reads $10⁶ as $106.
"""
