"""One data row, whatever kind of file it came from."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from treewise.data.answers import Answer
from treewise.data.decoding import UNDECODED
from treewise.data.labels import Label
from treewise.errors import InputError
from treewise.results import RowId
from treewise.syntax.dependency import DependencyTree

Text = str | DependencyTree
NumberedLine = tuple[int, str]


@dataclass(frozen=True, kw_only=True)
class Row:
    """A row that cannot be read has an `error`, so that it keeps its place among the others."""

    line: int
    unit: str = "line"  # what `line` counts
    texts: tuple[Text, ...] = ()
    label: Label | None = None
    id: RowId | None = None
    fields: Mapping[str, object] = field(default_factory=dict)
    # Labelled slices of the text, which sentiment treebanks give.
    phrases: tuple[tuple[slice, Label], ...] = ()
    # For each text, its reference parse in brackets, if the file has one.
    parses: tuple[str | None, ...] = ()
    # In a file of answers, whose `texts` are the sources as one and the answer.
    answer: Answer | None = None
    spans: object = None  # the cell that labels parts of the last text, unread
    error: str | None = None


def check_decoded(text: str) -> str:
    if UNDECODED.search(text):
        raise InputError("the text is not valid UTF-8; save the file as UTF-8")
    if "\0" in text:
        raise InputError("the text holds a NUL character; remove it, or save the file as UTF-8")
    return text


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where an `InputError` arose, if there is a place to name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
