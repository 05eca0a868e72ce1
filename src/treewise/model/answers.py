"""Lay out a question, its sources and an answer as pairs for the phrase head.

The first text of a pair is a window on the sources, then the question. The second is a part of the
answer, as it was written.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from treewise.model.inputs import Words
from treewise.model.pieces import PieceCutter, n_pieces
from treewise.model.windows import parts_of
from treewise.reading.serialising import running_texts
from treewise.reading.statement import Statement
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

_DECORATION = re.compile(r"\*{2,}|_{2,}|`+")
# The most of a row that each may take.
_ANSWER_SHARE, _QUESTION_SHARE, _UNIT_SHARE = 0.35, 0.15, 0.25
_SHORT_STATEMENT = 5  # pieces


class Unit(NamedTuple):
    """A statement, or a stretch of a very long one."""

    pieces: tuple[int, ...]
    heading: tuple[int, ...]


class AnswerLayout:
    def __init__(self, cutter: PieceCutter, max_pieces: int) -> None:
        self._cutter = cutter
        self.room = max_pieces - cutter.n_marks(2)

    def read_answer(self, text: str | Sentence) -> tuple[Sentence, Words]:
        sentence = text if isinstance(text, Sentence) else _undecorated(text)
        pieces = self._cutter.cut_as_written(sentence) if sentence.tokens else ()
        return sentence, Words(sentence.norms, pieces=pieces)

    def parts(self, answer: Words) -> list[Words]:
        return list(parts_of(answer, int(_ANSWER_SHARE * self.room), overlap=False))

    def _pieces(self, text: str) -> tuple[int, ...]:
        return tuple(chain.from_iterable(self.read_answer(text)[1].pieces))

    def read_source(self, statements: Sequence[Statement]) -> list[Unit]:
        size = int(_UNIT_SHARE * self.room)
        sections = {statement.span.section for statement in statements}
        headings = {s: self._pieces(f"{s}:")[-size // 2 :] if s else () for s in sections}
        return [
            Unit(pieces[start : start + size], heading)
            for statement, text in zip(statements, running_texts(statements), strict=True)
            for pieces in [self._pieces(text)]
            for heading in [() if statement.kind == "heading" else headings[statement.span.section]]
            for start in range(0, len(pieces), size)
        ]

    def windows(
        self, source: Sequence[Unit], question: str | None, part: Words, *, most: int
    ) -> list[Words]:
        """All of the source if about `most` windows hold it, or else what is nearest to `part`."""
        asked = self._pieces(f"Question: {question}") if question else ()
        asked = asked[-int(_QUESTION_SHARE * self.room) :]
        room = self.room - n_pieces(part.pieces) - len(asked)
        if sum(len(unit.pieces) for unit in source) > most * room:
            source = _most_relevant(source, {*chain(*part.pieces), *asked}, most * room)
        return [_window(units, asked) for units in _packed(source, room)]


def _undecorated(text: str) -> Sentence:
    return Sentence(text, tuple(t for t in tokenise(text) if not _DECORATION.fullmatch(t.text)))


def _most_relevant(source: Sequence[Unit], wanted: set[int], room: int) -> list[Unit]:
    """By the rare pieces that they share. A piece counts for less each time that it is covered."""
    shared = [wanted.intersection(unit.pieces + unit.heading) for unit in source]
    counts = Counter(chain(*shared))
    weights = {piece: math.log(1 + len(source) / count) for piece, count in counts.items()}

    def gain(number: int) -> float:
        return sum(map(weights.__getitem__, shared[number]))

    waiting = sorted(range(len(source)), key=gain, reverse=True)[: room // _SHORT_STATEMENT]
    chosen: list[int] = []
    while waiting and room > 0:
        waiting.remove(best := max(waiting, key=gain))
        if (room := room - len(source[best].pieces) - len(source[best].heading)) >= 0:
            chosen.append(best)
        weights |= {piece: weights[piece] / 2 for piece in shared[best]}
    return [source[number] for number in sorted(chosen)]


def _packed(source: Sequence[Unit], room: int) -> Iterator[list[Unit]]:
    """A statement that is parted from its heading gets the heading again."""
    window: list[Unit] = []
    size = 0
    for unit in source:
        follows = window and unit.heading in (window[-1].heading, window[-1].pieces)
        if size + len(unit.pieces) + (0 if follows else len(unit.heading)) > room:
            yield window
            window, size, follows = [], 0, False
        window.append(unit if follows else unit._replace(pieces=unit.heading + unit.pieces))
        size += len(window[-1].pieces)
    yield window


def _window(units: Sequence[Unit], question: tuple[int, ...]) -> Words:
    """No word of it is labelled, so it counts as one word, and no tree is built over it."""
    pieces = (*chain.from_iterable(unit.pieces for unit in units), *question)
    return Words(("",), pieces=(pieces,))
