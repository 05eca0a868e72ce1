"""An explanation or a comparison as lines for a terminal."""

from treewise.render.terminal import format_prediction, printable
from treewise.results import Comparison, Explanation, Phrase, Step

_SYMBOLS = {
    "equivalence": "≡",
    "forward": "⊑",
    "reverse": "⊒",
    "negation": "^",
    "alternation": "|",
    "cover": "⌣",
    "independence": "#",
    None: "?",
}
_TRUTHS = {True: "true", False: "false", None: "open"}


def format_explanation(explanation: Explanation) -> str:
    lines = ["", f"Premise     {explanation.premise}", f"Hypothesis  {explanation.hypothesis}"]
    if (proof := explanation.proof) and proof.steps:
        lines += ["", *(_step(number, step) for number, step in enumerate(proof.steps, start=1))]
        lines += [f"Assumes that {assumption}." for assumption in proof.assumptions]
    return "\n".join([format_prediction(explanation.prediction), *map(printable, lines)])


def format_comparison(comparison: Comparison) -> str:
    edits = [f"  {step.kind}: {_words(step.old)} → {_words(step.new)}" for step in comparison.edits]
    return "\n".join(map(printable, [f"{comparison.relation}  {comparison.reason}", *edits]))


def _step(number: int, step: Step) -> str:
    cause = f" under {', '.join(step.operators)}" if step.operators else ""
    fact = f" ({step.fact})" if step.fact else ""
    return (
        f"{number}. {step.kind}: {_words(step.old)} {_SYMBOLS[step.relation]} {_words(step.new)}"
        f"{fact}, at {step.polarity}{cause}, gives {_SYMBOLS[step.projected]}, "
        f"so the result is {_TRUTHS[step.truth]}"
    )


def _words(phrase: Phrase | None) -> str:
    return f"[{' '.join(phrase.text.split())}]" if phrase else "[]"
