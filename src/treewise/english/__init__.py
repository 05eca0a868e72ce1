"""Every word list and table of English, once."""
