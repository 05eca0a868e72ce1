"""The words and terminal lines that diff, check and conflicts share."""

from collections.abc import Iterable, Iterator, Sequence

from treewise.findings import Span, WordChange
from treewise.render import plain
from treewise.render.terminal import shorten, wrap
from treewise.results import Prediction

_LONGEST_SECTION = 50
_MOST_LISTED = 12
_ANSWERS = {"entailment": "Yes", "contradiction": "No, they conflict", "unknown": "Cannot tell"}


def answer(prediction: Prediction) -> str:
    """To the question whether one text follows from another."""
    short = _ANSWERS.get(prediction.label, "No")
    if prediction.label == "unknown":
        return f"{short}."
    return f"{short} ({plain.standing(prediction)}). {plain.why(prediction)}"


def place(span: Span, *, with_file: bool = False) -> str:
    unit = "paragraph" if (span.file or "").lower().endswith(".docx") else "line"
    where = f"page {span.page}" if span.page else f"{unit} {span.line}"
    return f"{span.file}, {where}" if with_file and span.file else where


def marked(span: Span, words: Sequence[WordChange], side: str) -> Iterator[tuple[str, bool]]:
    """The span in pieces, each with whether it differs. `side` is "old" or "new"."""
    done = 0
    for phrase in filter(None, (getattr(change, side) for change in words)):
        yield span.plain[done : phrase.start], False
        yield phrase.text, True
        done = phrase.end
    yield span.plain[done:], False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    others = f" and {len(names) - _MOST_LISTED:,} more" if names[_MOST_LISTED:] else ""
    return ", ".join(names[:_MOST_LISTED]) + others


def opening(headline: str, notes: Sequence[str], width: int) -> list[str]:
    return [line for text in (headline, *notes) for line in wrap(text, width)]


def citation(span: Span) -> str:
    """The clause's number and its heading, as "7.1(b) Payment", or whichever there is."""
    heading = shorten(span.section or "", _LONGEST_SECTION)
    is_in_heading = span.clause in [word.strip(".:§") for word in heading.split()[:2]]
    return heading if is_in_heading else f"{span.clause or ''} {heading}".strip()


def under(span: Span) -> str:
    return f" · {citation(span)}" if citation(span) else ""


def bracketed(pieces: Iterable[tuple[str, bool]]) -> Iterator[str]:
    return (f"[{text}]" if is_marked else text for text, is_marked in pieces)


def in_full(span: Span) -> str:
    return f"{span.lead_in} {span.plain}" if span.lead_in else span.plain


def indented(sign: str, text: str, width: int) -> list[str]:
    first, *rest = wrap(text, width - 2 - len(sign))
    return [f"  {sign}{first}", *(" " * (2 + len(sign)) + line for line in rest)]
