"""Users' files: examples and word vectors in, results out.

The rules by which a data file is read:

- Tables are split at tabs, commas, semicolons or bars, with CSV's quoting. Between tabs, a
  quotation mark that quotes no whole cell is text.
- Titles, repeated headers and Markdown's rule are skipped, and `NA` stays text. An error such as
  `#N/A`, or a stray quotation mark that joins rows, makes a row faulty.
- Pairs need no header if they are tab-separated, or have an entailment label first or last. Under
  pandas' header `0,1,2`, numbers in `--columns` are names.
- A workbook's formulas give their saved values. Several sheets of tables need `::sheet=`.
- In plain text, a first line such as `text` is a header.
- UTF-8, UTF-16, UTF-32 and Windows' Western, Cyrillic, Greek, Hebrew, Arabic, Japanese and
  simplified Chinese encodings are recognised. `::encoding=` names others, but a byte-order mark
  outranks it. UTF-8 mixed with Windows-1252 is refused.
- In a label, a final stop is ignored, `1.0` is `1`, and `entails` is `entailment`. A model that
  has the label `not_entailment` counts neutral and contradiction as it. Training refuses to mix
  numbers and names. A row with no label stops `train` and `evaluate` unless bad rows are skipped,
  and a label that the model lacks always does.
- A CoNLL-U sentence needs one root and no cycle. Multiword tokens are read, and empty nodes
  skipped. `--trees` finds a text's tree by its characters, and a missing one makes the row faulty.
- The labels of a reference parse, as in `(NP a dog)`, are ignored.
- A line may have 10,000,000 characters, a record 500 line breaks, and a tree 10,000 nested
  brackets. A table's header must be within its first 30 lines.
"""
