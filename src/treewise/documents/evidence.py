"""Find the statements of the sources that bear on a claim, to quote and to read closely."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from treewise.documents.cells import named_cells, table_rows
from treewise.documents.index import Index, Stems
from treewise.documents.words import content_stems, starts_with_pronoun
from treewise.reading.serialising import running_texts
from treewise.reading.statement import Document, Statement

_N_NEAREST, _MOST_COVERING = 3, 4
_BREVITY = 0.1
_MOST_STEMS_OF_A_FRAGMENT = 2  # such as "30 days", whose evidence the question finds
_WORDS_READ_CLOSELY = 250
_LEAST_OVERLAP_OF_A_RIVAL = 0.35


class Passage(NamedTuple):
    """`text` is the statements as a premise."""

    statements: tuple[Statement, ...]
    text: str

    @property
    def headings(self) -> frozenset[str | None]:
        return frozenset(each.span.section for each in self.statements)


class Bearing(NamedTuple):
    """What the sources have on one claim.

    Attributes:
        passages: First the statements that together cover it, and then each of the nearest.
        rivals: The numbers of the nearest passage and of another, which may undo it.
        cells: The rows of tables that it names, with only the cells that it names.
    """

    passages: list[Passage]
    rivals: list[tuple[int, int]]
    cells: list[Statement]


class Sources:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.statements = [
            s for document in documents for s in document.statements if s.is_evidence
        ]
        self._texts = dict(zip(self.statements, running_texts(self.statements), strict=True))
        self._owners = [n for n, d in enumerate(documents) for s in d.statements if s.is_evidence]
        self._index = Index([content_stems(s.reading) | _heading(s) for s in self.statements])
        self._rows = table_rows(self.statements)
        self._subsets: dict[tuple[int, ...], Sources] = {}

    def of(self, documents: Sequence[Document]) -> "Sources":
        """Only some of them."""
        if (key := tuple(map(id, documents))) not in self._subsets:
            self._subsets[key] = Sources(documents)
        return self._subsets[key]

    @cached_property
    def exact_text(self) -> str:
        """All the sources' words on one line, in which to look for code or another language."""
        kept = (
            s
            for d in self.documents
            for s in d.statements
            if s.is_evidence or s.literal == "foreign"
        )
        return " ".join(word for statement in kept for word in statement.span.plain.split())

    def look_up(self, claim: str, question: str | None, answer: Stems) -> Bearing:
        """`answer` is the stems of the whole text that the claim is in."""
        stems = content_stems(claim)
        topic = stems | content_stems(question or "")
        groups = self._groups(claim, question, _N_NEAREST)
        found = [self._passage(topic, group) for group in groups]
        passages = list(dict.fromkeys(found))
        rivals = [
            (passages.index(found[1]), passages.index(passage))
            for group, passage in zip(groups[2:], found[2:], strict=True)
            if set(group).isdisjoint(groups[1])
            and self._is_a_rival(groups[1][0], group[0], stems, topic | answer)
        ]
        near = (self.statements[number] for number in sorted({*chain(*groups)}))
        cells = named_cells((each for each in near if each in self._rows), topic)
        return Bearing(passages, rivals, list(cells))

    def _is_a_rival(self, nearest: int, other: int, claim: Stems, context: Stems) -> bool:
        """Prose like the claim or its nearest, and not about another case, such as another plan.

        Within one document it must come later, since an update or a fact undoes what went before.
        """
        statement, entries = self.statements[other], self._index.entries
        ours, theirs = _heading(self.statements[nearest]), _heading(statement)
        subject = (entries[nearest] & context) - (claim - ours)
        own, known = (content_stems(self.statements[n].reading) for n in (other, nearest))
        overlap = max(self._index.similarity(each, own) for each in (claim, known))
        return (
            (other > nearest or self._owners[other] != self._owners[nearest])
            and statement.is_assertion
            and statement.kind != "row"
            and overlap >= _LEAST_OVERLAP_OF_A_RIVAL
            and subject <= entries[other]
            and (ours == theirs or ours.isdisjoint(theirs))
        )

    def nearest(
        self, claim: str, question: str | None = None, n_words: int = _WORDS_READ_CLOSELY
    ) -> list[Statement]:
        """Enough of them to hold `n_words`, in the sources' order."""
        chosen: set[int] = set()
        for group in self._groups(claim, question, n_words // 8):
            chosen.update(group)
            if sum(len(self.statements[n].reading.split()) for n in chosen) >= n_words:
                break
        found = (self.statements[number] for number in sorted(chosen))
        return list(dict.fromkeys(x for s in found for x in (s.lead, s) if x and x.is_evidence))

    def _groups(self, claim: str, question: str | None, most: int) -> list[list[int]]:
        stems = content_stems(claim)
        if len(stems) <= _MOST_STEMS_OF_A_FRAGMENT:
            stems |= content_stems(question or "")
        found = self._index.search(stems, 2 * most, brevity=_BREVITY)
        if len(self.statements) <= most:  # a paraphrase may share no word with its source
            found += [n for n in range(len(self.statements)) if n not in found]
        found.sort(key=lambda number: self.statements[number].kind == "heading")
        groups = list(map(self._in_context, found[:most]))
        return [self._covering(stems, groups[0]), *groups] if groups else []

    def _in_context(self, number: int) -> list[int]:
        """With the statement that it points back to, and one that points back to it."""
        group = [number]
        for later, other in ((number, number - 1), (number + 1, number + 1)):
            is_next = (
                0 < later < len(self._owners) and len({*self._owners[later - 1 : later + 1]}) == 1
            )
            if is_next and starts_with_pronoun(self.statements[later].span.plain):
                group.append(other)
        return group

    def _covering(self, claim: Stems, best: list[int]) -> list[int]:
        """The best statement, then each that brings the most of the claim's other words."""
        chosen, entries, weight = list(best), self._index.entries, self._index.weight

        def gain(number: int) -> tuple[float, float, int]:
            stems = entries[number]
            return weight(missing & stems), weight(claim & stems), -abs(number - chosen[0])

        while len(chosen) < _MOST_COVERING:
            missing = claim.difference(*(entries[number] for number in chosen))
            if not (more := self._index.search(missing, 2 * _N_NEAREST, brevity=0)):
                break
            chosen.append(max(more, key=gain))
        return chosen

    def _passage(self, topic: Stems, numbers: list[int]) -> Passage:
        """If the claim names one heading, all are given: "Free plan" is not "Team plan"."""
        statements = tuple(self.statements[number] for number in sorted(numbers))
        has_headings = any(topic & _heading(each) for each in statements)
        sentences, last = [], None
        for each in statements:
            if has_headings and each.span.section not in (None, last) and each.kind != "heading":
                sentences.append(f"{each.span.section}:")
            sentences.append(each.as_read(self._texts[each]))
            last = each.span.section
        return Passage(statements, " ".join(sentences))


def _heading(statement: Statement) -> Stems:
    return content_stems(statement.span.section or "")
