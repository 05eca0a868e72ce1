"""Find the statements of the sources that bear on a claim, to quote and to put to the logic."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from treewise.documents.index import Index, Stems
from treewise.documents.words import content_stems, starts_with_pronoun
from treewise.reading.serialising import running_text
from treewise.reading.statement import Document, Statement

_N_NEAREST, _MOST_COVERING = 3, 4
_BREVITY = 0.1


class Passage(NamedTuple):
    """`text` is the statements as a premise."""

    statements: tuple[Statement, ...]
    text: str


class Sources:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.statements = [
            s for document in documents for s in document.statements if s.is_evidence
        ]
        self._index = Index([content_stems(s.reading) | _heading(s) for s in self.statements])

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

    def passages(self, claim: str) -> list[Passage]:
        """First the statements that together cover the claim, and then each of the nearest."""
        stems = content_stems(claim)
        found = self._index.search(stems, 2 * _N_NEAREST, brevity=_BREVITY)
        if len(self.statements) <= _N_NEAREST:  # a paraphrase may share no word with its source
            found += [n for n in range(len(self.statements)) if n not in found]
        found.sort(key=lambda number: self.statements[number].kind == "heading")
        groups = list(map(self._with_antecedent, found[:_N_NEAREST]))
        groups = [self._covering(stems, groups[0]), *groups] if groups else []
        return list(dict.fromkeys(self._passage(stems, group) for group in groups))

    def _with_antecedent(self, number: int) -> list[int]:
        statement, before = self.statements[number], self.statements[number - 1]
        is_next = number > 0 and before.span.file == statement.span.file
        has_pronoun = starts_with_pronoun(statement.span.plain)
        return [number, number - 1] if is_next and has_pronoun else [number]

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

    def _passage(self, claim: Stems, numbers: list[int]) -> Passage:
        """If the claim names one heading, all are given: "Free plan" is not "Team plan"."""
        statements = tuple(self.statements[number] for number in sorted(numbers))
        has_headings = any(claim & _heading(each) for each in statements)
        sentences, last = [], None
        for each in statements:
            if has_headings and each.span.section not in (None, last) and each.kind != "heading":
                sentences.append(f"{each.span.section}:")
            sentences.append(each.as_read(running_text(each)))
            last = each.span.section
        return Passage(statements, " ".join(sentences))


def _heading(statement: Statement) -> Stems:
    return content_stems(statement.span.section or "")
