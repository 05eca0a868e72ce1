"""Pair the words of a premise with those of a hypothesis.

It goes by their order, which survives a wrong parse.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from treewise.logic.alignment.moves import find_moves
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.sentence import MarkedSentence, SentencePair, Word
from treewise.logic.lexicon.facts import MAX_TERM_WORDS
from treewise.logic.lexicon.lexicon import Lexicon

# Alignment compares every two words that may differ, so this bounds its time.
MAX_WORD_PAIRS = 4000

_SAME_CONTENT, _RELATED, _SAME_FUNCTION, _SAME_KIND, _UNRELATED = 20, 13, 8, 6, 2
_SAME_ROLE, _SAME_HEAD, _GAP = 1, 1, -3
_COUNTERPARTS = {"if": "when", "with": "without"}
_COUNTERPARTS |= {second: first for first, second in _COUNTERPARTS.items()}


class Pair(NamedTuple):
    """A run of the premise's words and a run of the hypothesis's. Most runs are one word."""

    premise: range
    hypothesis: range


class Alignment:
    """`partners[side]` leads from each paired word to the last word of its partner."""

    def __init__(self, texts: SentencePair, pairs: list[Pair]) -> None:
        self.texts, self.pairs = texts, pairs
        self.partners = [
            {index: pair[1 - side][-1] for pair in pairs for index in pair[side]} for side in (0, 1)
        ]

    def words(self, pair: Pair) -> tuple[Word, Word]:
        """The last word of each run."""
        return self.texts[0][pair.premise[-1]], self.texts[1][pair.hypothesis[-1]]


def align(texts: SentencePair, lexicon: Lexicon) -> Alignment | None:
    if not (pairs := _align_by_order(texts, lexicon)):
        return None
    moved = find_moves(texts, Alignment(texts, pairs).partners)
    return Alignment(texts, pairs + [_single(i, j) for i, j in moved])


def _align_by_order(texts: SentencePair, lexicon: Lexicon) -> list[Pair]:
    """The best alignment that keeps the order, with a penalty for opening a gap."""
    rows, columns = _unshared_middle(*texts)
    if len(rows) * len(columns) > MAX_WORD_PAIRS:
        return []
    # A word that stands once in each text has no use for a relative, which saves most look-ups.
    old_counts, new_counts = (Counter(word.spelling for word in text.words) for text in texts)
    is_placed = [old_counts[w.spelling] == new_counts[w.spelling] == 1 for w in texts[1].words]
    row_runs, column_runs = _runs(texts[0], rows, lexicon), _runs(texts[1], columns, lexicon)

    # For each cell, the best alignment, and the best once it has paid for a gap to follow.
    # These are plain tuples, and ties are settled by hand, because most of a proof's time is here.
    impossible: tuple[int, tuple[Pair, ...]] = (-(10**9), ())
    best = {(rows.start, columns.start): (0, impossible[1])}
    before_a_gap = {(rows.start, columns.start): (_GAP, impossible[1])}
    cells = product(range(rows.start, rows.stop + 1), range(columns.start, columns.stop + 1))
    for i, j in islice(cells, 1, None):
        above, beside = (
            before_a_gap.get((i - 1, j), impossible),
            before_a_gap.get((i, j - 1), impossible),
        )
        gapped, ended = above if above[0] >= beside[0] else beside, impossible
        for old in row_runs.get(i, ()):
            for new in column_runs.get(j, ()):
                if gain := _similarity(texts, old, new, lexicon, is_placed[j - 1]):
                    score, pairs = best[old.start, new.start]
                    if score + gain > ended[0]:
                        ended = score + gain, (*pairs, Pair(old, new))
        best[i, j] = ended if ended[0] >= gapped[0] else gapped
        before_a_gap[i, j] = gapped if gapped[0] >= ended[0] + _GAP else (ended[0] + _GAP, ended[1])

    head = (_single(i, i) for i in range(rows.start))
    tail = map(_single, range(rows.stop, len(texts[0])), range(columns.stop, len(texts[1])))
    return [*head, *best[rows.stop, columns.stop][1], *tail]


def _single(i: int, j: int) -> Pair:
    return Pair(range(i, i + 1), range(j, j + 1))


def _unshared_middle(premise: MarkedSentence, hypothesis: MarkedSentence) -> tuple[range, range]:
    """Only long texts lose their shared ends, since a gap may be better placed inside one."""
    n, m = len(premise), len(hypothesis)
    start = end = 0
    if n * m > MAX_WORD_PAIRS:
        while start < min(n, m) and premise[start].same_as(hypothesis[start]):
            start += 1
        while start + end < min(n, m) and premise[n - end - 1].same_as(hypothesis[m - end - 1]):
            end += 1
    return range(start, n - end), range(start, m - end)


def _runs(text: MarkedSentence, span: range, lexicon: Lexicon) -> dict[int, list[range]]:
    """By where they stop: each word, and each longer term that the lexicon knows."""

    def ending_at(stop: int) -> Iterator[range]:
        yield range(stop - 1, stop)
        for start in range(stop - 2, max(span.start, stop - MAX_TERM_WORDS) - 1, -1):
            if "operator" in (text[start].upos, text[stop - 1].upos):
                return
            if lexicon.knows(text.term(range(start, stop))):
                yield range(start, stop)

    return {index + 1: list(ending_at(index + 1)) for index in span}


def _similarity(
    texts: SentencePair, old: range, new: range, lexicon: Lexicon, is_placed: bool = False
) -> int:
    """0 if the two runs cannot be paired."""
    premise, hypothesis = texts[0].words, texts[1].words
    a, b = premise[old[-1]], hypothesis[new[-1]]
    if (n_words := len(old) + len(new)) > 2:
        if a.same_as(b) and premise[old[0]].same_as(hypothesis[new[0]]):
            return 0
        terms = texts[0].term(old), texts[1].term(new)
        if not lexicon.relate(*terms):
            return 0
        # A user's terms stay whole, though they share a word: "free plan" and "paid plan".
        is_own = lexicon.needs_a_fact(*terms)
        return (
            _SAME_CONTENT * max(len(old), len(new))
            if is_own and a.same_as(b)
            else _RELATED + n_words
        )
    if not (gain := _word_similarity(a, b, None if is_placed else lexicon)):
        return 0
    if a.head is not None and b.head is not None and premise[a.head].same_as(hypothesis[b.head]):
        gain += _SAME_HEAD
    return gain + _SAME_ROLE * (a.role == b.role)


def _word_similarity(a: Word, b: Word, lexicon: Lexicon | None) -> int:
    if a.same_as(b):
        return _SAME_CONTENT if a.is_content or b.is_content else _SAME_FUNCTION
    if a.upos == b.upos == "operator" and a.scoped and b.scoped:
        first, second = a.scoped.match, b.scoped.match
        if a.kind is not b.kind or first.operator.scale != second.operator.scale:
            return 0
        if first.operator.kind is OperatorKind.ADVERB and not first.operator.scale:
            return 0  # "no longer" to "not" is two steps
        return _RELATED if first.amounts and second.amounts else _SAME_KIND
    if lexicon and "operator" not in (a.upos, b.upos) and lexicon.relate(a.term, b.term):
        return _RELATED if a.is_content else _SAME_KIND
    if (a.is_identifier and b.is_identifier) or _COUNTERPARTS.get(a.name) == b.name:
        return _SAME_KIND
    is_alike = a.term.pos == b.term.pos and (a.term.pos or a.upos == b.upos or a.role == b.role)
    return _UNRELATED if is_alike else 0
