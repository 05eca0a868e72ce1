"""The typed word diff of two texts, with no parser: `terms`, `word_diff`, then `describe`.

Each edit has one `terms.Kind`. Its modals and operators are the rows of the logic's own table.
"""
