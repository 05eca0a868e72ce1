"""A diff as a Word file: tracked changes, with each reason as a comment.

A move is a deletion and an insertion. Earlier tracked changes are accepted. What cannot be
tracked, such as an equation, a link's target or hidden text, is quoted in its comment. Files other
than Word's, and Strict Open XML, give the text as it was read, with a line for each table row, and
need no bytes.
"""
