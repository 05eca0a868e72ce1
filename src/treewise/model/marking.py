"""Run the phrase head over answers, in every window on their sources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treewise.model.answers import AnswerLayout, Unit
from treewise.model.inputs import Words
from treewise.model.predictor import Predictor
from treewise.reading.statement import Statement
from treewise.syntax.sentence import Sentence

# Of a longer source, a part of the answer is read against what is nearest to it.
_MOST_WINDOWS = 4


class Passage(NamedTuple):
    """A text to label, with what it is judged against."""

    source: Sequence[Statement]
    question: str | None
    text: str


class Reading(NamedTuple):
    """Some words of an answer, as they stand to some statements of the source."""

    start: int  # among the answer's tokens
    labels: NDArray[np.float64]  # (n_words, n_phrase_labels) probabilities
    statements: tuple[int, ...]


def label_words(
    predictor: Predictor, passages: Sequence[Passage], *, window: int | None = None
) -> list[tuple[Sentence, list[Reading]]]:
    """With `window`, each is read once, against as much of the source as so many pieces hold."""
    assert predictor.cutter
    layout = AnswerLayout(predictor.cutter, window or predictor.config.network.answer_window)
    sources: dict[int, list[Unit]] = {}
    sentences, places = [], []
    texts: list[Words] = []
    for source, question, text in passages:
        if id(source) not in sources:
            sources[id(source)] = layout.read_source(source)
        sentence, words = layout.read_answer(text)
        own, start = [], 0
        for part in layout.parts(words):
            most = 1 if window else _MOST_WINDOWS
            for shown in layout.windows(sources[id(source)], question, part, most=most):
                own.append((start, shown.statements))
                texts += (shown.words, part)
            start += len(part.norms)
        sentences.append(sentence)
        places.append(own)
    encodings = predictor.encode(texts, 2)[1::2]
    labels = (each.word_labels.numpy() for each in encodings if each.word_labels is not None)
    return [
        (sentence, [Reading(start, next(labels), statements) for start, statements in own])
        for sentence, own in zip(sentences, places, strict=True)
    ]
