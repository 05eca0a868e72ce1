"""Sources in which several things have the same kinds of fact, so that only the pairing tells."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from recipes.grounding.phrasing import chatty, phrasing
from recipes.grounding.rows import CONTRADICTED, SUPPORTED, Row, Segment, joined, make_row
from recipes.teaching.templates import Filling
from recipes.teaching.trees import tidy
from recipes.teaching.words import entries


class Fact(NamedTuple):
    """Templates with KEY for the thing and VALUE for its value."""

    values: str
    label: str
    unnamed: str  # as it stands under the thing's heading
    named: str
    question: str


def sections(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. A wrong answer has the value or the name of a neighbour."""
    while True:
        topic = rng.choice(phrasing()["topics"])
        keys = list({Filling(rng).fill(x): None for x in rng.choices(entries(topic["keys"]), k=4)})
        keys = keys[: rng.choice([2, 2, 3, 3, 4])]
        facts = [Fact(*row.split(" // ")) for row in entries(topic["facts"])]
        facts = rng.sample(facts, rng.randint(1, 3))
        values = {(key, fact): Filling(rng).fill(fact.values) for key in keys for fact in facts}
        if len(keys) < 2 or len(set(values.values())) < len(values) or _has_twins(values.values()):
            continue
        source = _source(keys, facts, values, topic.get("speaks", False), rng)
        cells = rng.sample(sorted(values), min(len(values), rng.randint(1, 4)))
        if rng.random() < 0.35:
            key, fact = cells[0]
            question = _say(fact.question, key, "", rng)
            said = values[rng.choice([key, rng.choice(keys), rng.choice(keys)]), fact]
            label = SUPPORTED if said == values[key, fact] else CONTRADICTED
            if rng.random() < 0.3:
                question = f"{_say(fact.named, key, said, rng)[:-1]}, right?"
                says_yes = rng.random() < 0.5
                is_right = says_yes == (label == SUPPORTED)
                said, label = "Yes" if says_yes else "No", SUPPORTED if is_right else CONTRADICTED
            yield make_row(
                [source], [Segment(said, label), Segment(rng.choice(["", "."]))], question
            )
            continue
        claims = []
        for key, fact in cells:
            said = values[rng.choice([key, rng.choice(keys)]), fact]
            before, after = _say(fact.named, key, "VALUE", rng).split("VALUE")
            label = SUPPORTED if said == values[key, fact] else CONTRADICTED
            claims.append([Segment(before), Segment(said, label), Segment(after)])
        yield make_row([source], chatty(joined(claims, rng), rng))


def _has_twins(values: Collection[str]) -> bool:
    """A value that is part of another, as "5 days" is of "15 days", is unfit."""
    return any(a != b and a in b for a in values for b in values)


def _say(template: str, key: str, value: str, rng: Random) -> str:
    return tidy(Filling(rng).fill(template).replace("KEY", key).replace("VALUE", value))


def _source(
    keys: Sequence[str],
    facts: Sequence[Fact],
    values: dict[tuple[str, Fact], str],
    speaks: bool,
    rng: Random,
) -> str:
    """Under headings, as a talk, in a table, or in running prose."""
    style = rng.choice(["headings", "headings", "headings", "prose", "table"])
    names = [tidy(key.removeprefix("the ")) for key in keys]
    if style == "table":
        rows = [["Name", *(fact.label for fact in facts)], ["---"] * (len(facts) + 1)]
        rows += [[n, *(values[k, f] for f in facts)] for n, k in zip(names, keys, strict=True)]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    blocks = []
    for name, key in zip(names, keys, strict=True):
        shuffled = rng.sample(facts, len(facts))
        lines = [
            _say(f.named if style == "prose" else f.unnamed, key, values[key, f], rng)
            for f in shuffled
        ]
        opening = f"{name}: " if speaks else f"## {name}\n\n"
        blocks.append(opening * (style == "headings") + " ".join(lines))
    return "\n\n".join(blocks)
