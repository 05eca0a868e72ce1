"""Real sentences with one detail changed, beside twins that are only reworded."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from recipes.grounding.passages import read_set
from recipes.grounding.phrasing import chatty
from recipes.grounding.rows import WRONG, Row, Segment, is_aside, joined, make_row
from recipes.teaching.corpus import split_sentences
from recipes.teaching.pairs import ENTAILMENT, NOT_ENTAILMENT, Pair
from recipes.teaching.words import reword

_NUMBER = r"(?<![\w.,:/-])\d[\d,]*(?:\.\d+)?(?![\w:/-])(?<!,)"
_NAME = r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)+(?![\w-])"
_WEEKDAY = r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b"
_PARTY = re.compile("Party|Information")  # a contract's terms, which have other names too
# Any phrase of a row changes the meaning in another's place.
_RIVALS = [
    row.split("|")
    for row in (
        "hours|days|weeks|months|years",
        "hour|week|month|year",
        "million|billion|thousand",
        "miles|feet|meters|inches",
        "pounds|tons|ounces",
        "at least|at most",
        "more than|less than",
        "prior to|after",
        "shall not|may",
        "written|oral",
        "Receiving Party|Disclosing Party",
        "Recipient|Discloser",
        "without|with",
        "unless|even if",
        "including|excluding",
        "promptly|within a year",
        "one (1)|two (2)|three (3)|five (5)|ten (10)|thirty (30)|sixty (60)",
    )
]


def _two_of(texts: list[str], rng: Random) -> list[str]:
    return rng.sample(texts, min(2, len(texts)))


def changed(sentence: str, context: str, rng: Random) -> list[Segment]:
    """With a number or name from elsewhere in its context, or with another unit, bound or party."""
    options = [
        (found, other)
        for pattern in (_NUMBER, _NAME, _WEEKDAY)
        for found in re.finditer(pattern, sentence)
        for other in _two_of(re.findall(pattern, context), rng)
        if set(other.split()).isdisjoint(found[0].split()) and not _PARTY.search(found[0] + other)
    ]
    options += [
        (found, rng.choice([other for other in row if other != found[0]]))
        for row in _RIVALS
        for found in re.finditer(rf"\b(?:{'|'.join(map(re.escape, row))})(?!\w)", sentence)
        if found[0] != "with" and "limitation" not in sentence[found.end() : found.end() + 20]
    ]
    if not options:
        return []
    found, other = rng.choice(options)
    before, after = (reword(x, rng) for x in (sentence[: found.start()], sentence[found.end() :]))
    return [Segment(before), Segment(other, WRONG), Segment(after)]


def extracts(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Answers that all but quote the news, where overlap of words says nothing."""
    for source in dict.fromkeys(row["source"] for row in read_set(data, "factcg")):
        sentences = [
            s for s in split_sentences(source) if 8 < len(s.split()) < 45 and "\n" not in s
        ]
        twins = [(s, wrong) for s in sentences if (wrong := changed(s, source, rng))][:3]
        if twins and is_aside(source) == aside and len(source.split()) < 150:
            claims = [rng.choice([wrong, [Segment(reword(s, rng, 3))]]) for s, wrong in twins]
            yield make_row([source], chatty(joined(claims, rng), rng))


def clauses(data: Path, rng: Random, *, aside: bool) -> Iterator[Pair]:
    """Sentences of 40 to 80 words from real contracts."""
    for contract in dict.fromkeys(row["premise"] for row in read_set(data, "contractnli_part")):
        lines = contract.split("\n") if is_aside(contract) == aside else []
        for sentence in (s for line in lines for s in split_sentences(line)):
            if 40 <= len(sentence.split()) <= 80 and (wrong := changed(sentence, sentence, rng)):
                yield Pair(sentence, "".join(part.text for part in wrong), NOT_ENTAILMENT)
                yield Pair(sentence, reword(sentence, rng, 3), ENTAILMENT)
