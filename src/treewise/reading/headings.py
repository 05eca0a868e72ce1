"""Recognise a heading that the file does not mark as one."""

import re

from treewise.reading.numbering import Marker

_MOST_WORDS = 14
# A line with one of these says something, and must be checked like any sentence.
_CLAIM = re.compile(
    r"(?i)\b(?:is|are|was|were|has|have|must|shall|may|will|can|cannot|should|no|not|never)\b"
    r"|n['’]t\b|[$£€%=]|: \S|[☐☑☒]"
)
NUMBERED_PART = re.compile(r"(?i)(?:section|article|part|chapter|schedule|annex|appendix) \w+:? ?")
_SMALL_WORDS = frozenset("with from into upon under over than that your".split())


def looks_like_a_heading(text: str, marker: Marker | None, *, is_bold: bool) -> bool:
    """For a line on its own, with text under it."""
    if part := NUMBERED_PART.match(text):
        text = text[part.end() :] or "Part"
    words = text.split()
    if not 0 < len(words) <= _MOST_WORDS or not text[0].isupper() or text[-1] in ",;:!?":
        return False
    if (marker and not marker.may_head_a_section) or ". " in text:
        return False
    is_titled = all(not w[0].islower() or len(w) < 4 or w in _SMALL_WORDS for w in words)
    is_titled &= not words[-1][0].islower()
    if marker and is_titled:  # "15. Disclaimer of Warranty."
        return True
    if text.endswith(".") or _CLAIM.search(text):
        return False
    if is_bold or part:
        return True
    return not any(map(str.isdigit, text)) and (is_titled or len(words) <= (6 if marker else 2))
