"""The wordings in `phrasing.toml`, and the manners of chat models that go round an answer."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from recipes.grounding.rows import NO_CLAIM, Row, Segment
from recipes.teaching.templates import Filling
from recipes.teaching.words import entries


@cache
def phrasing() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def pick(name: str, rng: Random) -> str:
    return Filling(rng).fill(rng.choice(entries(phrasing()[name])))


def chatty(segments: Sequence[Segment], rng: Random) -> list[Segment]:
    """Now and then with a greeting, a citation mark or an offer of help."""
    mark = rng.choice(["[{}]", "(Passage {})", "[doc{}]", "【{}†source】", "[^{}]"])
    before, citation, after = (
        [Segment(text, NO_CLAIM)] * (rng.random() < 0.15)
        for text in (
            pick("openers", rng) + "\n\n",
            " " + mark.format(rng.randint(1, 3)),
            "\n\n" + pick("closers", rng),
        )
    )
    return [*before, *segments, *citation, *after]


def as_retrieved(row: Row, strangers: Sequence[str], share: float, rng: Random) -> Row:
    """This share of rows get other passages too. A few come in capitals, or with other script."""
    sources, chance = list(row["sources"]), rng.random()
    if not isinstance(sources[0], str):
        return row
    if rng.random() < share:
        for stranger in rng.sample(strangers, rng.choice([1, 1, 2, 2, 3])):
            sources.insert(rng.randint(0, len(sources)), stranger)
        if row["question"] and rng.random() < 0.5:
            sources = ["\n\n".join(f"passage {n}:{text}" for n, text in enumerate(sources, 1))]
    if chance < 0.015:
        sources = [text.upper() for text in sources]
    elif chance < 0.025 and row["answer"].isascii():
        row = row | {"answer": row["answer"].upper()}
    elif chance < 0.05:
        line = pick("other_scripts", rng)
        sources[0] = re.sub(r"\n|$", f"\n\n{line}\n\n", sources[0], count=1)
    return row | {"sources": sources}
