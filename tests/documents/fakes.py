"""Judges that answer by a rule, so that no test hangs on a network's borderline answer."""

import re

from treewise.results import Prediction

LABELS = ("entailment", "neutral", "contradiction")


def answering(rule, source="network", confidence=0.99):
    """`rule(premise, hypothesis)` gives a label. The pairs that were asked are in `.asked`."""

    def ask(pairs):
        ask.asked += pairs
        return [(_prediction(rule(*pair), source, confidence), None) for pair in pairs]

    ask.asked = []
    return ask


def _prediction(label, source, confidence):
    probabilities = dict.fromkeys(LABELS, (1 - confidence) / 2) | {label: confidence}
    return Prediction(label=label, probabilities=probabilities, source=source, reason="By rule.")


def by_words(premise, hypothesis):
    """Entailment if the premise has all the words; contradiction if it lacks only a number."""
    given, wanted = (set(re.findall(r"\w+", text.lower())) for text in (premise, hypothesis))
    missing = wanted - given
    if missing <= {"not"} and ("not" in given) != ("not" in wanted):
        return "contradiction"
    if not missing:
        return "entailment"
    return "contradiction" if all(map(str.isdigit, missing)) else "neutral"
