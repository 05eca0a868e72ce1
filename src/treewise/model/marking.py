"""Run the phrase head over answers, in every window on their sources."""

from collections.abc import Sequence
from typing import NamedTuple

from treewise.model.answers import Unit
from treewise.model.inputs import Words
from treewise.model.phrases import WordLabels
from treewise.model.predictor import Predictor
from treewise.syntax.sentence import Sentence

# Of a longer source, a part of the answer is read against what is nearest to it.
_MOST_WINDOWS = 4


class GroundedText(NamedTuple):
    """A text to label, with the source and the question that it is read against."""

    source: Sequence[Unit]
    question: str | None
    text: str | Sentence


class Part(NamedTuple):
    """Words of a text from its token `start`, as they stand to each window on the source."""

    start: int
    windows: list[WordLabels]


def label_words(
    predictor: Predictor, texts: Sequence[GroundedText]
) -> list[tuple[Sentence, list[Part]]]:
    layout, results, waiting = predictor.answer_layout, [], []
    pairs: list[Words] = []
    for source, question, text in texts:
        sentence, words = layout.read_answer(text)
        parts, start = [], 0
        for part in layout.parts(words):
            parts.append(Part(start, []))
            start += len(part.norms)
            for window in layout.windows(source, question, part, most=_MOST_WINDOWS):
                pairs += (window, part)
                waiting.append(parts[-1])
        results.append((sentence, parts))
    for owner, labels in zip(waiting, predictor.word_labels(pairs), strict=True):
        owner.windows.append(labels.numpy())
    return results
