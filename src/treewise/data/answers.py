"""An answer with its question and sources, and the labels of its parts.

A row's `spans` are `[]` if nothing is wrong. A span may be an object with `start`, `end` and a
`label`: `supported`, `unsupported`, `contradicted` or `no_claim`. With `"exact": false`, only some
word of it is wrong. A pair may have `spans` of its hypothesis too. A row's label that is a number
must be named with `--labels`.
"""

import ast
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from treewise.data.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    Label,
    label_key,
)
from treewise.errors import InputError

# What a word of an answer can be, in the order of the phrase head's outputs.
PHRASE_LABELS = ("supported", "unsupported", "contradicted", "no_claim")
SUPPORTED, UNSUPPORTED, CONTRADICTED, NO_CLAIM = range(len(PHRASE_LABELS))
RIGHT, WRONG = (SUPPORTED, NO_CLAIM), (UNSUPPORTED, CONTRADICTED)

# For a whole answer, "unsupported" is what most files call any kind of wrong.
_VERDICTS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("supported", "true", "faithful", ENTAILMENT), (SUPPORTED,)),
    **dict.fromkeys(("unsupported", "not_supported", "partially_supported"), WRONG),
    **dict.fromkeys(("false", "hallucinated", NOT_ENTAILMENT), WRONG),
    **dict.fromkeys(("contradicted", CONTRADICTION), (CONTRADICTED,)),
    NEUTRAL: (UNSUPPORTED,),
}
_LIST_OF_TEXTS = re.compile(r"""\s*\[\s*["'\]]""")


class Answer(NamedTuple):
    text: str
    sources: tuple[str, ...]
    question: str | None = None


class LabelledSpan(NamedTuple):
    """Character offsets in an answer. The label is of every word if `is_exact`, else of some."""

    start: int
    end: int
    labels: tuple[int, ...]  # any of these is right
    is_exact: bool = True


class Truth(NamedTuple):
    """What a row says of its answer: a verdict, spans, or both."""

    verdict: tuple[int, ...]
    spans: list[LabelledSpan] | None

    @property
    def is_supported(self) -> bool:
        labels = (*self.verdict, *(span.labels[0] for span in self.spans or ()))
        return not any(label in WRONG for label in labels)


def verdict_of(label: Label) -> tuple[int, ...]:
    """The phrase labels that a row's label allows. Empty if it is unknown, or means both ways."""
    verdicts = [_VERDICTS.get(label_key(name), ()) for name in label]
    allowed = tuple(sorted({each for verdict in verdicts for each in verdict}))
    return allowed if all(verdicts) and (SUPPORTED not in allowed or len(allowed) == 1) else ()


def read_sources(value: object) -> tuple[str, ...]:
    """One text or record, or a list of them. A table's cell holds a list as JSON or as Python."""
    if isinstance(value, str) and _LIST_OF_TEXTS.match(value):
        parsers: tuple[Callable[[str], object], ...] = (json.loads, ast.literal_eval)
        for parse in parsers:
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return read_sources(parse(value.strip()))
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's arrays
    items: list[Any] = list(value) if isinstance(value, list | tuple) else [value]
    with suppress(TypeError, ValueError, RecursionError):
        if all(isinstance(item, str | Mapping) for item in items):
            return tuple(x if isinstance(x, str) else json.dumps({**x}, default=str) for x in items)
    raise InputError(f"the source {value!r:.40} is not a text, a JSON record or a list of them")


def read_spans(value: object, answer: str) -> list[LabelledSpan] | None:
    """From a list of `[start, end]`, or of objects with start, end, and perhaps label and exact."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    try:
        listed = json.loads(value) if isinstance(value, str) else value
        spans = sorted(map(_span, listed))  # type: ignore[arg-type]
    except (ValueError, TypeError, LookupError, RecursionError):
        raise InputError(f"the spans {value!r:.40} are not a list of [start, end]") from None
    for start, end, *_ in spans:
        if not 0 <= start < end <= len(answer):
            raise InputError(f"the span [{start}, {end}] is not in {len(answer):,} characters")
    return spans


def _span(item: Mapping[str, object] | list[int]) -> LabelledSpan:
    if not isinstance(item, Mapping):
        start, end = map(int, item)
        return LabelledSpan(start, end, WRONG)
    # Corpora have their own names for the kinds of wrong.
    key = label_key(str(item.get("label")))
    labels = (PHRASE_LABELS.index(key),) if key in PHRASE_LABELS else WRONG
    start, end = (int(str(item[name])) for name in ("start", "end"))
    return LabelledSpan(start, end, labels, item.get("exact") is not False)
