"""Match the statements of two versions, through moves, splits and merges."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from rapidfuzz.distance import Indel, LCSseq

from treewise.documents.context import Context
from treewise.documents.index import Index, Stems
from treewise.documents.words import content_stems
from treewise.reading.statement import Statement
from treewise.syntax.normalise import plain_characters

# Similarities, as `Index` gives them.
_SAME_SENTENCE = 0.4  # from which two sentences are versions of one, anywhere
_SAME_SENTENCE_IN_PLACE = 0.15  # the same, between the same unchanged neighbours
_JOINING_GAIN = 0.08  # that a neighbour must add to count as a split or a merge
_N_CANDIDATES = 4
_LONGEST_RUN = 4
_IN_PLACE_BONUS = 0.1
_MOST_PAIRS_IN_A_GAP = 100


@dataclass(frozen=True)
class Match:
    """Runs of statements, by their numbers. One is empty if a statement comes or goes."""

    old: range
    new: range
    is_verbatim: bool = False
    is_moved: bool = False
    is_guess: bool = False  # paired by their place, with few words in common


def align(
    old: Sequence[Statement], new: Sequence[Statement], contexts: Mapping[Statement, Context]
) -> list[Match]:
    """Every statement is in one match. They come in the new order, with removals in their place."""
    copies = _copies(old, new, contexts)
    anchors = _in_order(copies)
    edited = list(_EditMatcher(old, new, copies, anchors).matches())
    staying = set(anchors)
    matches = edited + [
        Match(range(i, i + 1), range(j, j + 1), is_verbatim=True, is_moved=(i, j) not in staying)
        for i, j in copies
    ]
    places = {i: m.new.start for m in matches if not m.is_moved for i in m.old}
    taken_old, taken_new = {i for m in matches for i in m.old}, {j for m in matches for j in m.new}
    place = -1
    placed = [((float(match.new.start), 0), match) for match in matches]
    for i in range(len(old)):
        place = places.get(i, place)
        if i not in taken_old:
            placed.append(((place + 0.5, i), Match(range(i, i + 1), range(0))))
    added = (j for j in range(len(new)) if j not in taken_new)
    placed += [((j, 0), Match(range(0), range(j, j + 1))) for j in added]
    return [match for _, match in sorted(placed, key=lambda each: each[0])]


def _copies(
    old: Sequence[Statement], new: Sequence[Statement], contexts: Mapping[Statement, Context]
) -> list[tuple[int, int]]:
    """Pairs with the same text. Of repeated texts, those in the same context are paired first."""

    def text(statement: Statement) -> Hashable:
        plain, is_literal = statement.span.plain, statement.kind == "literal"
        return is_literal, plain if is_literal else plain_characters(plain)

    def in_context(statement: Statement) -> Hashable:
        context = contexts[statement]
        above = (*context.headings, context.antecedent)
        governors = (each.span.plain for each in above if each)
        return text(statement), statement.code, statement.span.lead_in, *governors

    def fields(statement: Statement) -> Hashable:
        return statement.fields or statement

    pairs: dict[int, int] = {}
    keys: tuple[Callable[[Statement], Hashable], ...] = (in_context, text, fields)
    for key in keys:
        taken = set(pairs.values())
        olds = {i: key(each) for i, each in enumerate(old) if i not in pairs}
        news = {j: key(each) for j, each in enumerate(new) if j not in taken}
        pairs |= _equal_keys(olds, news)
    return sorted(pairs.items())


def _equal_keys(old: dict[int, Hashable], new: dict[int, Hashable]) -> dict[int, int]:
    """Pair equal keys: the longest common subsequence first, then the others in order."""
    codes = {key: code for code, key in enumerate({*old.values(), *new.values()})}
    blocks = LCSseq.editops(*([codes[key] for key in side.values()] for side in (old, new)))
    olds, news = list(old), list(new)
    pairs = {
        olds[block.a + step]: news[block.b + step]
        for block in blocks.as_matching_blocks()
        for step in range(block.size)
    }
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for j in sorted(new.keys() - pairs.values()):
        waiting[new[j]].append(j)
    return pairs | {
        i: waiting[old[i]].popleft() for i in olds if i not in pairs and waiting[old[i]]
    }


def _in_order(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs that keep their order on both sides."""
    order = [j for _, j in pairs]
    blocks = LCSseq.editops(order, sorted(order)).as_matching_blocks()
    return [pair for block in blocks for pair in pairs[block.a : block.a + block.size]]


class _EditMatcher:
    """Matches what has no copy, the most similar first."""

    def __init__(
        self,
        old: Sequence[Statement],
        new: Sequence[Statement],
        copies: list[tuple[int, int]],
        anchors: list[tuple[int, int]],
    ) -> None:
        self._sides, self._anchors = (old, new), anchors
        self._anchor_places = [[pair[side] for pair in anchors] for side in (0, 1)]
        copied = [{pair[side] for pair in copies} for side in (0, 1)]
        # For each side, the stems of each statement that has no match yet.
        self._free = [
            {n: content_stems(s.span.plain) for n, s in enumerate(side) if n not in taken}
            for side, taken in zip(self._sides, copied, strict=True)
        ]
        self._index = Index([*self._free[0].values(), *self._free[1].values()])
        self._best: list[dict[int, float]] = [defaultdict(float), defaultdict(float)]

    def matches(self) -> Iterator[Match]:
        scores = {pair: self._score(*pair) for pair in self._candidates()}
        for pair, score in scores.items():
            for side, number in enumerate(pair):
                self._best[side][number] = max(self._best[side][number], score)
        for i, j in sorted(scores, key=lambda pair: (-scores[pair], pair)):
            if i in self._free[0] and j in self._free[1]:
                runs, similarity = self._grown([range(i, i + 1), range(j, j + 1)])
                is_near = self._is_in_place(i, j) and similarity >= _SAME_SENTENCE_IN_PLACE
                if is_near or similarity >= _SAME_SENTENCE:
                    yield self._take(runs, similarity)
        for olds, news in self._gaps():
            for is_literal in (False, True):
                left = [
                    [n for n in numbers if (side[n].kind == "literal") == is_literal]
                    for side, numbers in zip(self._sides, (olds, news), strict=True)
                ]
                if len(left[0]) == len(left[1]) == 1:
                    yield self._take([range(n, n + 1) for (n,) in left], 0)

    def _candidates(self) -> set[tuple[int, int]]:
        numbers, index = list(self._free[1]), Index(list(self._free[1].values()))
        pairs = {
            (i, numbers[found])
            for i, stems in self._free[0].items()
            for found in index.search(stems, _N_CANDIDATES)
        }
        for olds, news in self._gaps():
            if len(olds) * len(news) <= _MOST_PAIRS_IN_A_GAP:
                pairs.update(product(olds, news))
        old, new = self._sides
        return {
            (i, j) for i, j in pairs if (old[i].kind == "literal") == (new[j].kind == "literal")
        }

    def _gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The unmatched statements between each two that stayed as they were."""
        ends = len(self._sides[0]), len(self._sides[1])
        for before, after in pairwise([(-1, -1), *self._anchors, ends]):
            olds, news = (
                [n for n in range(before[side] + 1, after[side]) if n in self._free[side]]
                for side in (0, 1)
            )
            yield olds, news

    def _is_in_place(self, i: int, j: int) -> bool:
        return bisect(self._anchor_places[0], i) == bisect(self._anchor_places[1], j)

    def _score(self, i: int, j: int) -> float:
        similarity = self._index.similarity(self._free[0][i], self._free[1][j])
        is_alike = (self._sides[0][i].kind == "heading") == (self._sides[1][j].kind == "heading")
        return similarity + _IN_PLACE_BONUS * (self._is_in_place(i, j) - (not is_alike))

    def _similarity(self, runs: Sequence[range]) -> float:
        old, new = (
            Stems().union(*(self._free[side][n] for n in run)) for side, run in enumerate(runs)
        )
        return self._index.similarity(old, new)

    def _grown(self, runs: list[range]) -> tuple[list[range], float]:
        """Take in neighbours for as long as that makes the two sides more alike."""
        similarity = self._similarity(runs)
        options = [
            (wider_similarity, wider)
            for side, number, wider in self._widenings(runs)
            if (wider_similarity := self._similarity(wider)) >= similarity + _JOINING_GAIN
            and self._best[side][number] < wider_similarity + _IN_PLACE_BONUS
        ]
        return self._grown(max(options, key=lambda x: x[0])[1]) if options else (runs, similarity)

    def _widenings(self, runs: list[range]) -> Iterator[tuple[int, int, list[range]]]:
        for side, run in enumerate(runs):
            for number in (run.start - 1, run.stop) if len(run) < _LONGEST_RUN else ():
                wider = range(min(run.start, number), max(run.stop, number + 1))
                if number in self._free[side] and all(
                    self._sides[side][n].kind in ("sentence", "item") for n in wider
                ):
                    yield side, number, [wider, runs[1]] if side == 0 else [runs[0], wider]

    def _take(self, runs: list[range], similarity: float) -> Match:
        old, new = (
            [word for n in run for word in side[n].span.plain.lower().split()]
            for side, run in zip(self._sides, runs, strict=True)
        )
        is_guess = max(similarity, Indel.normalized_similarity(old, new)) < _SAME_SENTENCE
        for free, run in zip(self._free, runs, strict=True):
            for number in run:
                del free[number]
        is_moved = not self._is_in_place(runs[0].start, runs[1].start)
        return Match(runs[0], runs[1], is_moved=is_moved, is_guess=is_guess)
