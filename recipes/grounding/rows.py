"""An answer built from labelled segments, and the row of a training file that it makes."""

import re
import zlib
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from random import Random
from typing import Any, NamedTuple

SUPPORTED, UNSUPPORTED, CONTRADICTED, NO_CLAIM = (
    "supported",
    "unsupported",
    "contradicted",
    "no_claim",
)
WRONG = "wrong"  # unsupported or contradicted

Row = dict[str, Any]


class Segment(NamedTuple):
    """Unless it is exact, the label says only that some word of it is wrong."""

    text: str
    label: str = SUPPORTED
    is_exact: bool = True


def make_row(
    sources: Sequence[object], segments: Iterable[Segment], question: str | None = None
) -> Row:
    answer, spans = "", []
    for text, label, is_exact in segments:
        end = len(answer) + len(text)
        if text.strip():
            spans.append({"start": len(answer), "end": end, "label": label, "exact": is_exact})
        answer += text
    is_right = all(span["label"] in (SUPPORTED, NO_CLAIM) for span in spans)
    return {
        "question": question,
        "sources": list(sources),
        "answer": answer,
        "supported": is_right,
        "spans": spans,
    }


def joined(claims: Sequence[Sequence[Segment]], rng: Random) -> list[Segment]:
    """As a paragraph, or now and then a list."""
    style = rng.choice([" ", " ", " ", " ", "\n- ", "\n{}. "]) if len(claims) > 1 else " "
    segments = []
    for number, claim in enumerate(claims, start=1):
        mark = style.format(number)
        segments += [Segment(mark if number > 1 else mark.lstrip()), *claim]
    return segments


def with_stop(text: str) -> str:
    return text + "." * text[-1].isalnum()


def changed_span(premise: str, hypothesis: str) -> tuple[int, int] | None:
    """The characters that the hypothesis brings, if it is one edit from the premise."""
    old, new = (list(re.finditer(r"\w+", text)) for text in (premise, hypothesis))
    matcher = SequenceMatcher(
        None, *([w[0].lower() for w in x] for x in (old, new)), autojunk=False
    )
    edits = [edit[3:] for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if len(edits) != 1:
        return None
    ((start, stop),) = edits
    return (new[start].start(), new[stop - 1].end()) if start < stop else None


def is_aside(source: object, one_in: int = 12) -> bool:
    """Whether all that is written about a source stays out of training."""
    return zlib.crc32(str(source).encode()) % one_in == 0
