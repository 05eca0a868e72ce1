"""A labelled pair, and how a family gathers its pairs."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

TEACHING = Path("runs/data/teaching")  # where the generated pairs are kept
ENTAILMENT, NEUTRAL, CONTRADICTION = "entailment", "neutral", "contradiction"
NOT_ENTAILMENT = "not_entailment"  # neutral or contradiction
_TRIES_PER_PAIR = 40


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str
    kind: str = ""


class Kind(NamedTuple):
    """`draw` gives a few pairs from one random sentence or template, or none if it is unfit."""

    name: str
    count: int
    draw: Callable[[], Iterable[Pair]]


def one_way(stronger: str, weaker: str) -> list[Pair]:
    return [Pair(stronger, weaker, ENTAILMENT), Pair(weaker, stronger, NEUTRAL)]


def either_way(first: str, second: str, label: str, rng: Random) -> Pair:
    """A pair of a symmetric relation, so that the edited text is not always the hypothesis."""
    return Pair(first, second, label) if rng.random() < 0.5 else Pair(second, first, label)


def gather(kind: Kind, scale: float) -> Iterator[Pair]:
    """Distinct pairs, as many as the kind asks for or as its sources give."""
    count, seen = round(kind.count * scale), set()
    for _ in range(count * _TRIES_PER_PAIR):
        for pair in kind.draw():
            if pair.premise != pair.hypothesis and pair[:2] not in seen:
                seen.add(pair[:2])
                yield pair._replace(kind=f"{kind.name}/{pair.kind}".rstrip("/"))
        if len(seen) >= count:
            return


def roughen(pair: Pair, rng: Random) -> Pair:
    """Now and then type a pair as people do: with no final stop, or in lower case."""
    texts, chance = [pair.premise, pair.hypothesis], rng.random()
    sides = rng.choice([(0,), (1,), (0, 1), (0, 1)])
    for side in sides:
        if chance < 0.12:
            texts[side] = texts[side].rstrip(".?")
        if 0.09 < chance < 0.14:
            texts[side] = texts[side].lower()
    return Pair(*texts, pair.label, pair.kind)
