"""The name by which `reading` imports the stop words."""

from treewise.english import words

FUNCTION_WORDS = words.STOP_WORDS
