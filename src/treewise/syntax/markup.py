"""Read past emphasis in HTML, Markdown or terminal colours, and point out other markup."""

import logging
import re
from functools import lru_cache

logger = logging.getLogger(__name__)

# Only pairs around whole words: a lone tag may be the text's subject, and "<b>un</b>safe" is one
# word. Struck-out text is not emphasis, and neither is __init__.
_EMPHASIS = re.compile(
    r"(?<!\w)(?:<(?P<tag>b|i|u|em|strong|mark)>(?P<html>[^<>]+)</(?P=tag)>"
    r"|(?<!\*)(?P<sign>\*{1,3}|_)(?=\w)(?P<markdown>(?:(?!(?P=sign)).)+)(?<=\S)(?P=sign)(?!\*))"
    r"(?!\w)",
    re.IGNORECASE,
)
_OTHER = re.compile(
    r"</[a-z]\w{0,15}>|<[a-z]\w{0,15} ?/>|<br>|~~(?=\w)|\*\*(?=[a-z])", re.IGNORECASE
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_DEEPEST_NESTING = 3


def without_emphasis(text: str) -> str:
    """Spaces take the marks' places, so offsets into the result are offsets into `text`."""
    text = _COLOUR.sub(lambda code: " " * len(code[0]), text)
    for _ in range(_DEEPEST_NESTING):
        text, n_pairs = _EMPHASIS.subn(_blank_marks, text)
        if not n_pairs:
            break
    if other := _OTHER.search(text):
        _warn_once(other[0])
    return text


def _blank_marks(found: re.Match[str]) -> str:
    inside = "html" if found["tag"] else "markdown"
    return (" " * (found.start(inside) - found.start()) + found[inside]).ljust(len(found[0]))


@lru_cache(64)
def _warn_once(markup: str) -> None:
    logger.warning(f"a text holds the markup {markup}, which is read as words; remove it first")
