"""How headings, table rows and JSON records are written out as running text.

The default network was trained on these forms, so a change here means training it again.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from treewise.english import words
from treewise.reading.statement import Statement, bare_words

BETWEEN_FIELDS = "; "

_JSON_CONSTANTS = {True: "yes", False: "no", None: "unknown"}
_SPEAKER = re.compile(r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,2}: ")
_BETWEEN_WORDS_OF_A_KEY = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


def running_text(statement: Statement) -> str:
    """A heading ends in a colon, and all else in a stop, since the network sees no line ends."""
    text = statement.span.plain
    if statement.kind == "heading":
        return text.rstrip(".:") + ":"
    return text if text.rstrip("\"'”’)").endswith((*".!?:;,",)) else text + "."


def running_texts(statements: Iterable[Statement]) -> Iterator[str]:
    """In a talk, each sentence that says "I" gets the name that opens its line: "Bo: I sold it"."""
    speaker, place = "", None
    for statement in statements:
        text, own = running_text(statement), (statement.group, statement.span.line)
        if not statement.follows:
            speaker, place = found[0] if (found := _SPEAKER.match(text)) else "", own
        elif own == place and not words.FIRST_PERSON_SINGULAR.isdisjoint(bare_words(text)):
            text = speaker + text
        yield text


def field_label(name: str) -> str:
    """A row reads "Plan: Team; Price: $4"."""
    return f"{name}: " if name else ""


class Row(NamedTuple):
    """`keys` lead to its `values` in the record."""

    text: str
    keys: tuple[str | int, ...]
    values: object


def record_rows(record: object, path: str = "", keys: tuple[str | int, ...] = ()) -> Iterator[Row]:
    """A row for each JSON object, after the keys that lead to it: "hours: Monday: 9:00-17:00"."""
    if isinstance(record, dict):
        flat = {key: value for key, value in record.items() if _is_flat(value)}
        if fields := [field_label(_as_words(key)) + _as_text(flat[key]) for key in flat]:
            yield Row(field_label(path) + BETWEEN_FIELDS.join(fields), keys, flat)
        for key in (key for key in record if key not in flat):
            longer = f"{path}, {_as_words(key)}".removeprefix(", ")
            yield from record_rows(record[key], longer, (*keys, key))
    elif isinstance(record, list) and not _is_flat(record):
        for number, item in enumerate(record, start=1):
            yield from record_rows(item, path and f"{path} {number}", keys and (*keys, number))
    else:
        yield Row(field_label(path) + _as_text(record), keys, record)


def _is_flat(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(item and isinstance(item, dict | list) for item in items)


def _as_words(key: str) -> str:
    return _BETWEEN_WORDS_OF_A_KEY.sub(" ", key).strip()


def _as_text(value: object) -> str:
    if isinstance(value, dict | list):
        return ", ".join(map(_as_text, value)) or "none"
    return (
        _JSON_CONSTANTS[value] if isinstance(value, bool | None) else " ".join(str(value).split())
    )
