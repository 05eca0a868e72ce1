"""Choose the few short passages of the sources that bear on a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from treewise.documents.index import Index, Stems
from treewise.documents.statement import Document, Statement
from treewise.documents.words import POINTERS, words_of

_N_RETRIEVED, _N_ALONE = 8, 3
_MOST_SENTENCES, _MOST_CHARACTERS = 4, 1200
_BREVITY = 0.1
_OPENING_WORDS = 4


@dataclass(frozen=True)
class Passage:
    """Sentences in the sources' order. One that `stands_alone` is a sentence with its context."""

    statements: tuple[Statement, ...]
    stands_alone: bool

    @property
    def text(self) -> str:
        return " ".join(map(_as_sentence, self.statements))

    @property
    def stems(self) -> Stems:
        return Stems().union(*(statement.stems for statement in self.statements))


class Sources:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._statements = [each for document in documents for each in document.statements]
        self.index = Index([statement.stems for statement in self._statements])

    def passages(self, claim: Stems) -> list[Passage]:
        """In the order to try: the best sentence, those that cover the claim, and then others."""
        found = self.index.search(claim, _N_RETRIEVED, brevity=_BREVITY)
        if len(self._statements) <= _N_RETRIEVED:  # a paraphrase may share no word with its source
            found += [n for n in range(len(self._statements)) if n not in found]
        if not found:
            return []
        alone = [self._passage(self._with_context(n), True) for n in found[:_N_ALONE]]
        joint = [self._passage(each, False) for each in (self._covering(claim, found), found)]
        passages: dict[tuple[Statement, ...], Passage] = {}
        for passage in (alone[0], joint[0], *alone[1:], joint[1]):
            if passage.statements not in passages or passage.stands_alone:
                passages[passage.statements] = passage
        return list(passages.values())

    def _with_context(self, number: int) -> list[int]:
        """A sentence that opens with "it" or "these" needs the one before."""
        statement, before = self._statements[number], self._statements[number - 1]
        is_next = number > 0 and before.span.file == statement.span.file
        return [number, number - 1] if is_next and leans_back(statement) else [number]

    def _covering(self, claim: Stems, found: list[int]) -> list[int]:
        """The best sentence, then each that brings the most of the claim's other words."""
        chosen, missing = self._with_context(found[0]), claim
        while len(chosen) < _MOST_SENTENCES:
            missing = missing.difference(*(self._statements[number].stems for number in chosen))
            if not (more := self.index.search(missing, _N_RETRIEVED, brevity=0)):
                break
            chosen.append(max(more, key=lambda n: self._gain(n, missing, claim, chosen[0])))
        return chosen

    def _gain(self, number: int, missing: Stems, claim: Stems, best: int) -> tuple[float, ...]:
        stems, weight = self._statements[number].stems, self.index.weight
        return weight(missing & stems), weight(claim & stems), -abs(number - best)

    def _passage(self, numbers: list[int], stands_alone: bool) -> Passage:
        kept: list[int] = []
        length = 0
        for number in numbers[:_MOST_SENTENCES]:
            length += len(self._statements[number].reading)
            if not kept or length <= _MOST_CHARACTERS:
                kept.append(number)
        return Passage(tuple(self._statements[number] for number in sorted(kept)), stands_alone)


def leans_back(statement: Statement) -> bool:
    opening = words_of(statement.span.plain[:60])[:_OPENING_WORDS]
    return any(word.norm in POINTERS for word in opening)


def _as_sentence(statement: Statement) -> str:
    return statement.reading + "." * statement.reading[-1].isalnum()
