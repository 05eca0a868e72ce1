"""What the findings of all three jobs are made of."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from treewise.display import HtmlDisplay
from treewise.results import Phrase, Prediction

# "text" is for what the words alone show, such as an added sentence.
Source = Literal["logic", "network", "text"]

_ALWAYS = ("old", "new", "effect", "party")


@dataclass(frozen=True, kw_only=True)
class Span:
    """One sentence of a document, or a few in a row.

    Attributes:
        text: `[start:end]` of the decoded text or Markdown, or of the text taken from other files.
        line: Counting from 1. In a Word file it counts paragraphs.
        plain: The words as they are read: on one line, without markup or numbering.
        section: The nearest heading above.
        clause: The number to cite it by, such as "7.1(b)".
        lead_in: For a list item, the sentence that leads to the list.
        page: For a PDF.
    """

    text: str
    start: int
    end: int
    line: int
    plain: str
    file: str | None = None
    section: str | None = None
    clause: str | None = None
    lead_in: str | None = None
    page: int | None = None


@dataclass(frozen=True, kw_only=True)
class WordChange:
    """Words that differ, as places in two spans' `plain`. One is None if words come or go."""

    old: Phrase | None
    new: Phrase | None


@dataclass(frozen=True, kw_only=True)
class Findings(HtmlDisplay):
    """`notes` say how the files were read, as that tracked changes were taken as accepted."""

    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


def _as_json(value: Any) -> Any:
    """What is None is left out, but for the keys that every change has."""
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, Prediction):
        return value.to_dict()
    if not is_dataclass(value):
        return value
    items = ((each.name, getattr(value, each.name)) for each in fields(value) if each.repr)
    return {key: _as_json(x) for key, x in items if x is not None or key in _ALWAYS}
