"""Find the statements that share the rarest words with another, without trying them all."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from treewise.stopping import stop_if_asked

Stems = frozenset[str]

# A search follows its rarest words to about this many entries, so its cost does not grow.
MOST_VISITS = 1000
_SHORTLIST = 30


class Index:
    """An inverted index, in which a word weighs more the rarer it is."""

    def __init__(self, entries: Sequence[Stems]) -> None:
        self.entries = entries
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, stems in enumerate(entries):
            for stem in stems:
                self._postings[stem].append(number)
        # Smoothed, so that in a text of a few sentences no word is weightless.
        self._unseen = math.log(len(entries) + 10)
        self._weights = {
            stem: self._unseen - math.log(len(found)) for stem, found in self._postings.items()
        }
        self._totals = list(map(self.weight, entries))

    def weight(self, stems: Iterable[str]) -> float:
        return math.fsum(self._weights.get(stem, self._unseen) for stem in stems)

    def similarity(self, first: Stems, second: Stems) -> float:
        """The share of their weight that two sets have in common, from 0 to 1."""
        stop_if_asked()
        total = self.weight(first) + self.weight(second)
        return 2 * self.weight(first & second) / total if total else 0.0

    def search(self, query: Stems, n_best: int, *, brevity: float = 1) -> list[int]:
        """The best entries first. `brevity`, from 0 to 1, is how much their other words cost."""
        stop_if_asked()
        shared: dict[int, float] = defaultdict(float)
        visits = 0
        for stem in sorted(query & self._postings.keys(), key=lambda s: (-self._weights[s], s)):
            if visits and visits + len(self._postings[stem]) > MOST_VISITS:
                break
            visits += len(self._postings[stem])
            for number in self._postings[stem][:MOST_VISITS]:
                shared[number] += self._weights[stem]
        total = self.weight(query)

        def score(number: int, common: float) -> tuple[float, int]:
            return common / (total + brevity * self._totals[number]), -number

        shortlist = heapq.nlargest(n_best + _SHORTLIST, shared, key=lambda n: score(n, shared[n]))
        return heapq.nlargest(
            n_best, shortlist, key=lambda n: score(n, self.weight(query & self.entries[n]))
        )
