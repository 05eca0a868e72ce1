"""Premises of several sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from recipes.teaching import structure, working
from recipes.teaching.corpus import Corpus, is_clean
from recipes.teaching.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, Kind, Pair
from recipes.teaching.templates import frames

_MAX_WORDS = 70


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w{4,}", text.lower())}


def _topic(claim: str) -> str:
    """The name that a claim starts with."""
    return (
        match[0].strip()
        if (match := re.match(r"(?!On |In )(?:[A-Z]\w+ )+(?=[a-z]+(?:s|ed) )", claim))
        else ""
    )


class Passages:
    def __init__(self, corpus: Corpus, rng: Random) -> None:
        self.rng = rng
        self.mnli = [Pair(*p) for p in corpus.mnli if is_clean(p[0], 24) and is_clean(p[1], 16)]
        self.fever = [Pair(*p) for p in corpus.fever if len(p[0].split()) <= _MAX_WORDS]
        self.prose = [s.text for s in corpus.prose if len(s.words) <= 16]
        self.notes = [kind.draw for kind in working.written_kinds(rng) if kind.name != "queries"]
        self.notes += [frames("neutrality", "facts", rng)]
        self.by_topic: dict[str, list[Pair]] = defaultdict(list)
        for pair in self.fever:
            if topic := _topic(pair.hypothesis):
                self.by_topic[topic].append(pair)
        self.topics = [topic for topic, pairs in self.by_topic.items() if len(pairs) > 3]

    def _note(self) -> Pair:
        return self.rng.choice(list(self.rng.choice(self.notes)()))

    def surrounded(self, is_note: bool) -> Iterator[Pair]:
        """Other sentences change nothing; without the premise itself, nothing follows."""
        rng = self.rng
        pair = self._note() if is_note else rng.choice(self.mnli)
        count = rng.choice([1, 1, 2, 2, 3, 4])
        others = [self._note().premise if is_note else rng.choice(self.prose) for _ in range(count)]
        others = [text for text in others if len(_stems(text) & _stems(pair.hypothesis)) <= 1]
        if len(others) > 1 and rng.random() < 0.15:
            yield Pair(" ".join(others), pair.hypothesis, NEUTRAL, "absent")
        others.insert(rng.randint(0, len(others)), pair.premise)
        if len(others) > 1 and len(" ".join(others).split()) <= _MAX_WORDS:
            yield Pair(" ".join(others), pair.hypothesis, pair.label)

    def joined(self) -> Iterator[Pair]:
        """A hypothesis of two parts is as well supported as the weaker part."""
        rng = self.rng
        pairs = [rng.choice(self.mnli) for _ in range(2)]
        labels = {pair.label for pair in pairs}
        if ENTAILMENT not in labels or (len(labels) > 1 and rng.random() < 0.6):
            return
        label = next(label for label in (CONTRADICTION, NEUTRAL, ENTAILMENT) if label in labels)
        first, second = (pair.hypothesis for pair in rng.sample(pairs, 2))
        if second.split()[0] in {"The", "A", "There", "It", "They", "He", "She", "We", "You"}:
            hypothesis = f"{first[:-1]}, and {second[0].lower()}{second[1:]}"
            yield Pair(" ".join(pair.premise for pair in pairs), hypothesis, label)

    def same_topic(self) -> Iterator[Pair]:
        """A true claim against evidence on its subject that shares none of its other words."""
        rng = self.rng
        topic = rng.choice(self.topics)
        known, other = rng.sample(self.by_topic[topic], 2)
        rest = other.hypothesis.removeprefix(topic)
        unseen = _stems(rest) - _stems(known.premise)
        details = re.findall(r"\b[A-Z\d]\w+", rest)
        is_specific = details and all(
            d in other.premise and d not in known.premise for d in details
        )
        if (
            other.label != ENTAILMENT
            or not is_specific
            or len(unseen) < max(2, len(_stems(rest)) - 1)
        ):
            return
        if topic.split()[-1] not in known.premise or not rest.startswith(" "):
            return
        yield Pair(known.premise, other.hypothesis, NEUTRAL, "unsettled")
        both = " ".join(rng.sample([known.premise, other.premise], 2))
        if known.label == ENTAILMENT and len(both.split()) <= _MAX_WORDS + 20:
            joined = f"{known.hypothesis.rstrip('.')} and{rest}"
            yield Pair(both, joined, ENTAILMENT, "both")
            yield Pair(known.premise, joined, NOT_ENTAILMENT, "half")
        else:
            yield other._replace(kind="settled")


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    family, clauses = Passages(corpus, rng), structure.short_clauses(corpus)
    sources = {"clause": lambda: rng.choice(clauses)}
    return [
        Kind("prose", 5_000, lambda: family.surrounded(is_note=False)),
        Kind("notes", 4_000, lambda: family.surrounded(is_note=True)),
        Kind("joined", 3_000, family.joined),
        Kind("same_topic", 5_000, family.same_topic),
        Kind("discourse", 3_500, frames("passages", "discourse", rng, sources)),
    ]
