"""Choose the few short passages of the sources that bear on a claim."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from treewise.documents.index import Index, Stems
from treewise.documents.words import content_stems, starts_with_pronoun
from treewise.reading.statement import Document, Statement

_N_RETRIEVED, _N_ALONE = 8, 3
_MOST_COVERING, _MOST_CHARACTERS = 4, 1000
_LONGEST_HEADING = 100
_BREVITY = 0.1
_SPEAKER = re.compile(r"[A-Z][\w.'’-]*(?: [A-Z\d]\w*){0,2}(?=: )")


@dataclass(frozen=True)
class Passage:
    """Sentences in the sources' order.

    Attributes:
        text: What is judged: the sentences with their headings and speakers.
        quoted: Those to show, without the ones that are there only as context.
        stands_alone: It is one sentence, with the one before if it needs that.
    """

    text: str
    quoted: tuple[Statement, ...]
    stands_alone: bool

    @cached_property
    def stems(self) -> Stems:
        return content_stems(self.text)


class Sources:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._statements = [each for document in documents for each in document.statements]
        self._speakers = list(_speakers(self._statements))
        labels = {*self._speakers, *map(_heading, self._statements)}
        self._label_stems = {label: content_stems(label) for label in labels}
        self.index = Index(
            [
                content_stems(each.reading)
                | self._label_stems[speaker]
                | self._label_stems[_heading(each)]
                for each, speaker in zip(self._statements, self._speakers, strict=True)
            ]
        )

    def passages(self, claim: Statement) -> list[Passage]:
        return self._passages(content_stems(claim.reading))

    def _passages(self, claim: Stems) -> list[Passage]:
        """In the order to try: the best sentence, those that cover the claim, and then others."""
        found = self.index.search(claim, _N_RETRIEVED, brevity=_BREVITY)
        if len(self._statements) <= _N_RETRIEVED:  # a paraphrase may share no word with its source
            found += [n for n in range(len(self._statements)) if n not in found]
        found.sort(key=lambda number: self._statements[number].kind == "heading")
        if not found:
            return []
        best, *others = (self._with_context(number) for number in found[:_N_ALONE])
        covering = self._covering(claim, best)
        passages: dict[str, Passage] = {}
        for passage in (
            self._passage(claim, best, stands_alone=True),
            self._passage(claim, covering),
            *(self._passage(claim, each, stands_alone=True) for each in others),
            self._passage(claim, covering, context=self._surroundings(covering, found)),
        ):
            if passage.text not in passages or passage.stands_alone:
                passages[passage.text] = passage
        return list(passages.values())

    def _with_context(self, number: int) -> list[int]:
        statement, before = self._statements[number], self._statements[number - 1]
        is_next = number > 0 and before.span.file == statement.span.file
        return (
            [number, number - 1]
            if is_next and starts_with_pronoun(statement.span.plain)
            else [number]
        )

    def _covering(self, claim: Stems, best: list[int]) -> list[int]:
        """The best sentence, then each that brings the most of the claim's other words."""
        chosen, missing = list(best), claim
        while len(chosen) < _MOST_COVERING:
            missing = missing.difference(*(self.index.entries[number] for number in chosen))
            if not (more := self.index.search(missing, _N_RETRIEVED, brevity=0)):
                break
            chosen.append(max(more, key=lambda n: self._gain(n, missing, claim, chosen[0])))
        return chosen

    def _gain(self, number: int, missing: Stems, claim: Stems, best: int) -> tuple[float, ...]:
        stems, weight = self.index.entries[number], self.index.weight
        return weight(missing & stems), weight(claim & stems), -abs(number - best)

    def _surroundings(self, chosen: list[int], found: list[int]) -> list[int]:
        """The most useful first."""
        near, further = (
            [number + step for number in chosen for step in (distance, -distance)]
            for distance in (1, 2)
        )
        numbers = [*found[:_N_ALONE], *near, *found[_N_ALONE:], *further]
        return [number for number in numbers if 0 <= number < len(self._statements)]

    def _passage(
        self,
        claim: Stems,
        numbers: list[int],
        *,
        context: Sequence[int] = (),
        stands_alone: bool = False,
    ) -> Passage:
        kept: list[int] = []
        room = _MOST_CHARACTERS
        for number in dict.fromkeys([*numbers, *context]):
            length = len(self._statements[number].reading)
            if not kept or length <= room:
                kept.append(number)
                room -= length
        kept.sort()
        quoted = tuple(self._statements[number] for number in kept if number in numbers)
        return Passage(" ".join(self._sentences(claim, kept)), quoted, stands_alone)

    def _sentences(self, claim: Stems, numbers: list[int]) -> Iterator[str]:
        """If the claim names one heading, all are given: "Free plan" is not "Team plan"."""
        statements = [self._statements[number] for number in numbers]
        has_headings = any(claim & self._label_stems[_heading(each)] for each in statements)
        last_heading = last_speaker = ""
        for number, statement in zip(numbers, statements, strict=True):
            heading, speaker = _heading(statement), self._speakers[number]
            if has_headings and heading and heading != last_heading and statement.kind != "heading":
                yield f"{heading}:"
            if speaker and speaker != last_speaker and not statement.reading.startswith(speaker):
                yield f"{speaker}:"
            yield statement.reading + "." * statement.reading[-1].isalnum()
            last_heading, last_speaker = heading, speaker


def _heading(statement: Statement) -> str:
    heading = statement.span.section or ""
    return heading if len(heading) <= _LONGEST_HEADING else ""


def _speakers(statements: Sequence[Statement]) -> Iterator[str]:
    """In a transcript, who says each sentence. A speaker's label comes more than once."""
    labels = [
        _SPEAKER.match(each.span.plain) if each.kind != "row" else None for each in statements
    ]
    counts = Counter(label[0] for label in labels if label)
    speaker, group = "", None
    for statement, label in zip(statements, labels, strict=True):
        if label or statement.group != group:
            speaker, group = label[0] if label and counts[label[0]] > 1 else "", statement.group
        yield speaker
