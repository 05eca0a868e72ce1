"""New pairs made of a corpus's sentences. They have no label, so a teacher must give one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from recipes.default.sets import Record
from treewise.documents.index import Index
from treewise.documents.words import content_stems

_N_NEIGHBOURS = 3
_SHORTEST_CONTENT_WORD = 4


def reversed_pairs(rows: Sequence[Record], rng: Random) -> Iterator[Record]:
    while True:
        row = rng.choice(rows)
        yield _pair(row["hypothesis"], row["premise"])


def neighbours(rows: Sequence[Record], rng: Random) -> Iterator[Record]:
    """A sentence, and the hypothesis of another row that shares rare words with it."""
    texts = sorted({row["hypothesis"] for row in rows})
    index = Index(list(map(content_stems, texts)))
    while True:
        row = rng.choice(rows)
        premise = row[rng.choice(["premise", "premise", "hypothesis"])]
        found = (texts[n] for n in index.search(content_stems(premise), _N_NEIGHBOURS + 1))
        if others := [text for text in found if text not in row.values()]:
            yield _pair(premise, rng.choice(others))


def replaced(rows: Sequence[Record], rng: Random) -> Iterator[Record]:
    """One word of a hypothesis gives way to another that follows the same word in the corpus."""
    followers: dict[str, list[str]] = {}
    for words in (row["hypothesis"].rstrip(". ").split() for row in rows):
        for before, word in pairwise(words):
            followers.setdefault(before, []).append(word)
    # Most hypotheses that do not follow would still not, which teaches little.
    rows = [row for row in rows if row["label"] == "entailment" or rng.random() < 0.2]
    while True:
        row = rng.choice(rows)
        words = row["hypothesis"].rstrip(". ").split()
        if len(words) > 2:
            place = rng.randrange(1, len(words))
            words[place] = rng.choice(followers[words[place - 1]])
            yield _pair(row["premise"], " ".join(words) + ".")


def scrambled(rows: Sequence[Record], rng: Random) -> Iterator[Record]:
    """A sentence with two of its words exchanged, or with a stretch left out."""
    while True:
        text = rng.choice(rows)[rng.choice(["premise", "hypothesis"])]
        words = text.rstrip(". ").split()
        places = [n for n, word in enumerate(words) if n and len(word) >= _SHORTEST_CONTENT_WORD]
        if len(places) >= 3:
            first, second = sorted(rng.sample(places, 2))
            if rng.random() < 0.5:
                words[first], words[second] = words[second], words[first]
            else:
                del words[first + 1 : second + 1 if rng.random() < 0.5 else None]
            yield _pair(text, " ".join(words) + ".")


def _pair(premise: str, hypothesis: str) -> Record:
    return {"premise": premise, "hypothesis": hypothesis}
