"""The model-written answers and edits in `written/`.

An answer holds its faithful version and its wrong twins at once:

| Markup | Meaning |
|---|---|
| `{{faithful!!wrong}}` | the second contradicts the source |
| `{{faithful??wrong}}` | the second is not in the source |
| `<<words>>` | they claim nothing |

A row names a real `passage`, or else has a model-written `source`. A row of `edits.jsonl` has a
sentence, a rewording, a change, and the `relation` of the sentence to the change. A row of
`conflicts.jsonl` has a statement, one in conflict with it, and one that only looks so.
"""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random
from typing import Any

from recipes.grounding.passages import passage
from recipes.grounding.phrasing import phrasing
from recipes.grounding.rows import (
    CONTRADICTED,
    NO_CLAIM,
    SUPPORTED,
    UNSUPPORTED,
    Row,
    Segment,
    is_aside,
    make_row,
)
from recipes.teaching.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, Pair
from recipes.teaching.words import entries

FOLDER = Path(__file__).with_name("written")

_ERROR = re.compile(r"\{\{(.*?)(!!|\?\?)(.+?)\}\}", re.DOTALL)
_NO_CLAIM = re.compile(r"<<(.+?)>>", re.DOTALL)
_KINDS_OF_ERROR = {"!!": CONTRADICTED, "??": UNSUPPORTED}
# Whether the change follows from the sentence, and the sentence from the change.
_DIRECTIONS = {
    "conflicting": (CONTRADICTION, CONTRADICTION),
    "more specific": (ENTAILMENT, NEUTRAL),
    "less specific": (NEUTRAL, ENTAILMENT),
    "independent": (NOT_ENTAILMENT, NOT_ENTAILMENT),
}


def read(pattern: str) -> list[dict[str, Any]]:
    texts = (file.read_text("utf-8") for file in sorted(FOLDER.glob(f"{pattern}.jsonl")))
    return [json.loads(line) for text in texts for line in text.split("\n") if line]


def version(answer: str, errors: Collection[int]) -> Iterator[Segment]:
    """With the errors of these numbers, and faithful elsewhere."""
    first, *rest = _ERROR.split(answer)
    yield from _faithful(first)
    for number in range(len(rest) // 4):
        faithful, kind, wrong, after = rest[4 * number : 4 * number + 4]
        if number in errors:
            yield Segment(wrong.replace("<<", "").replace(">>", ""), _KINDS_OF_ERROR[kind])
        else:
            yield from _faithful(faithful)
        yield from _faithful(after)


def _faithful(text: str) -> Iterator[Segment]:
    for index, part in enumerate(_NO_CLAIM.split(text)):
        yield Segment(part, NO_CLAIM if index % 2 else SUPPORTED)


def answers(data: Path, pattern: str, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Two versions of each: one with some errors, and one with the others or with none."""
    for item in read(pattern):
        source = passage(data, item["passage"]) if "passage" in item else item["source"]
        if is_aside(source) != aside:
            continue
        numbers = range(len(_ERROR.findall(item["answer"])))
        some = rng.sample(numbers, rng.randint(1, max(1, (len(numbers) + 1) // 2)))
        others = set(numbers) - set(some) if not aside and rng.random() < 0.5 else ()
        for errors in (some, others):
            segments = list(version(item["answer"], errors))
            if any(segment.text.strip() for segment in segments):
                yield make_row(
                    source if isinstance(source, list) else [source], segments, item["question"]
                )


def edits(rng: Random, *, aside: bool) -> Iterator[Pair]:
    for item in read("edits*"):
        if is_aside(item["old"]) == aside:
            old, same, changed = item["old"], item["same"], item["changed"]
            forward, backward = _DIRECTIONS[item["relation"]]
            yield Pair(*rng.sample([old, same], 2), ENTAILMENT)
            yield Pair(rng.choice([old, old, same]), changed, forward)
            yield Pair(changed, rng.choice([old, old, same]), backward)


def conflicts(rng: Random, *, aside: bool) -> Iterator[Pair]:
    """Some stand under two headings: topics, which change nothing, or cases, which part them."""
    for item in read("conflicts*"):
        if is_aside(statement := item["statement"]) != aside:
            continue
        for key, label in (("conflict", CONTRADICTION), ("compatible", NEUTRAL)):
            yield Pair(statement, item[key], label)
            yield Pair(item[key], statement, label)
        if ": " not in statement:
            kind, label = rng.choice([("topics", CONTRADICTION), ("cases", NEUTRAL)])
            family = rng.choice(phrasing()["headings"][kind].strip().split("\n"))
            headings, texts = rng.sample(entries(family), 2), [statement, item["conflict"]]
            if rng.random() < 0.15:
                headings, label = headings[:1] * 2, CONTRADICTION
            first, second = map(": ".join, zip(headings, rng.sample(texts, 2), strict=True))
            yield Pair(first, second, label)
