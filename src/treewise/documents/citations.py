"""Citation marks in an answer, such as "[2]" or "(Source: faq.pdf)", and the sources they name.

A mark of any other form is left to the network, which has learned that most claim nothing.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath

from treewise.reading.statement import Document

_LABEL = r"(?:source|passage|doc(?:ument)?|ref(?:erence)?)s?[ :#_]{0,2}"
_FILE = r"[\w-]{1,60}\.(?:pdf|md|txt|html?|docx?|csv|json)"
_TARGET = rf"(?:\d\d?(?:(?:, ?| and | & )\d\d?)*|{_FILE}(?:, p(?:age|\.) ?\d+)?)"
# Not straight after a word, where it may be an index, as in "argv[1]".
_MARK = (
    rf"(?<![\w`])\[(?:\^|{_LABEL})?{_TARGET}\](?!\()"
    rf"|\({_LABEL}{_TARGET}\)|【\d\d?(?:†[^】]{{0,40}})?】"
)
_MARKS = re.compile(rf"(?i) ?(?:{_MARK})")


def blanked(text: str) -> str:
    """With spaces for the marks, so that every other character keeps its place."""
    return _MARKS.sub(lambda mark: " " * len(mark[0]), text)


def without_marks(text: str) -> str:
    return _MARKS.sub("", text).strip()


def cited(text: str, after: str, sources: Sequence[Document]) -> dict[str, list[Document]]:
    """A sentence's marks that name sources, by file name or by number, counting from 1.

    Marks that open a sentence belong to the one before, so `after` is the text that follows.
    """
    marks = _MARKS.findall(text[_end_of_opening(text) :] + after[: _end_of_opening(after)])
    return {mark.strip(): named for mark in marks if (named := _named(mark, sources))}


def _named(mark: str, sources: Sequence[Document]) -> list[Document]:
    if file := re.search(_FILE, mark, re.IGNORECASE):
        return [each for each in sources if PurePath(each.file or "").name == file[0]]
    numbers = map(int, re.findall(r"\d+", mark))
    return [sources[number - 1] for number in numbers if 0 < number <= len(sources)]


def _end_of_opening(text: str) -> int:
    return len(text) - len(blanked(text).lstrip(" "))
