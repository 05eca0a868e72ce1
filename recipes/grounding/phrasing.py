"""The wordings in `phrasing.toml`, and the manners of chat models that go round an answer."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from recipes.grounding.rows import NO_CLAIM, UNSUPPORTED, Row, Segment, make_row
from recipes.teaching.corpus import split_sentences
from recipes.teaching.templates import Filling
from recipes.teaching.words import entries

_BRACKETS = str.maketrans("⟦⟧", "[]")


@cache
def phrasing() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def pick(name: str, rng: Random) -> str:
    return Filling(rng).fill(rng.choice(entries(phrasing()[name]))).translate(_BRACKETS)


def chatty(segments: Sequence[Segment], rng: Random) -> list[Segment]:
    """Now and then with a greeting, a citation mark or an offer of help."""
    before, citation, after = (
        [Segment(text, NO_CLAIM)] * (rng.random() < 0.15)
        for text in (
            pick("openers", rng) + rng.choice([" ", "\n\n"]),
            " " + pick("citations", rng).replace("NUMBER", str(rng.randint(1, 4))),
            "\n\n" + pick("closers", rng),
        )
    )
    *body, last = segments
    if citation and last.text.endswith(".") and rng.random() < 0.6:  # it goes before the stop
        citation, last = [*citation, Segment(".")], last._replace(text=last.text[:-1])
    return [*before, *body, last, *citation, *after]


def as_retrieved(row: Row, strangers: Sequence[str], share: float, rng: Random) -> Row:
    """This share of rows get other passages too.

    A few come in capitals, with another script, or with an answer about something else.
    """
    sources, chance = list(row["sources"]), rng.random()
    if chance > 0.97 and (unrelated := _short_sentence(rng.choice(strangers), rng)):
        return make_row(sources, [Segment(unrelated, UNSUPPORTED)], row["question"])
    if not (sources and isinstance(sources[0], str)):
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


def _short_sentence(text: str, rng: Random) -> str:
    return rng.choice([s for s in split_sentences(text) if 4 < len(s.split()) < 18] or [""])
