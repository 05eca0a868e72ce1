"""An answer in the words of someone who has never heard of entailment."""

import re
from collections.abc import Iterator, Sequence

from treewise.results import Explanation, Phrase, Polarity, Prediction

_VERDICTS = {
    "entailment": "Follows",
    "contradiction": "Contradicts",
    "neutral": "Does not follow",
    "not_entailment": "Does not follow",
    "unknown": "Cannot tell",
}
_OPENING = re.compile(rf"^(?:{'|'.join(_VERDICTS.values())}): ")

Pieces = list[tuple[str, bool]]  # a text, each piece with whether it is marked


def verdict(label: str, *, is_pair: bool = True) -> str:
    """A single text's "neutral" is a sentiment, and keeps its name."""
    return _VERDICTS.get(label, label) if is_pair or label == "unknown" else label


def headline(explanation: Explanation) -> str:
    return verdict(explanation.prediction.label, is_pair=explanation.hypothesis is not None)


def standing(prediction: Prediction) -> str:
    """What kind of answer it is."""
    if prediction.label not in prediction.probabilities:
        return "no answer"
    if prediction.source == "logic":
        return "shown by logic"
    return f"a judgement, {min(prediction.confidence, 0.99):.0%} sure"


def why(prediction: Prediction) -> str:
    """The reason, without the verdict that may open it."""
    reason = _OPENING.sub("", prediction.reason)
    return reason[:1].upper() + reason[1:]


def with_verdict(prediction: Prediction) -> str:
    """The reason, opened by the verdict where the question is whether a text follows."""
    if "entailment" not in prediction.probabilities or _OPENING.match(prediction.reason):
        return prediction.reason
    return f"{verdict(prediction.label)}. {prediction.reason}"


def texts(explanation: Explanation) -> list[tuple[str, Pieces]]:
    """Each text's name, and the text with the words that the answer turns on."""
    first, second = explanation.premise, explanation.hypothesis
    if second is None:
        return [("Text", [(first.text, False)])]
    steps = explanation.proof.steps if explanation.proof else []
    in_second: Sequence[Phrase | None] = explanation.prediction.phrases or [
        step.new for step in steps
    ]
    return [
        ("First", list(_marked(first, [step.old for step in steps]))),
        ("Second", list(_marked(second, in_second))),
    ]


def _marked(text: Polarity, phrases: Sequence[Phrase | None]) -> Iterator[tuple[str, bool]]:
    done = 0
    for phrase in sorted(filter(None, phrases), key=lambda phrase: phrase.start):
        if phrase.end > done and text.text[phrase.start : phrase.end] == phrase.text:
            yield text.text[done : phrase.start], False
            yield text.text[max(done, phrase.start) : phrase.end], True
            done = phrase.end
    yield text.text[done:], False
