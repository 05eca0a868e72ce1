"""Results as people read them.

Pages fetch nothing. Pictures never rely on colour alone, and cut words over 24 characters. Markup
is escaped, control characters are written as escapes, and a formula-like CSV cell gets a leading
apostrophe.
"""
