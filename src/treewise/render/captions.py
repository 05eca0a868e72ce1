"""What an explanation says and in which order, and how sure a finding is.

A proof is the reason for an answer and attention is not, so the two never share a section.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from treewise.findings import Change, CheckedClaim, Conflict
from treewise.results import Explanation, Phrase, Polarity, Proof, Step, TextTrees
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree

_SIGNS = {
    "equivalence": "≡",
    "forward": "⊑",
    "reverse": "⊒",
    "negation": "^",
    "alternation": "|",
    "cover": "⌣",
    "independence": "#",
    None: "?",
}
_MEANINGS = {
    "equivalence": "means the same as",
    "forward": "is more specific than, so implies",
    "reverse": "is more general than, so is implied by",
    "negation": "is the exact opposite of",
    "alternation": "rules out",
    "cover": "may overlap with, and one of the two must hold",
    "independence": "is unrelated to",
    None: "has no known relation to",
}
_MARK_MEANINGS = {
    "↑": "this word can be made more general, and the text stays true",
    "↓": "this word can be made more specific, and the text stays true",
    "=": "neither change is safe here",
}
NO_EDIT = "The two say the same, so no edit is needed."
_SIDES = {"premise": "first", "hypothesis": "second"}
_TRUTHS = {True: "true", False: "false", None: "open"}
_MARKS = "A word marked ↑ can be made more general, ↓ more specific, and = neither."
_NO_REASON = "Attention shows where the network looked. It is not a reason for the answer."
_SURE = 0.8  # below it, one such finding in five is wrong

Finding = Change | CheckedClaim | Conflict


class MarkedTree(NamedTuple):
    tree: DependencyTree
    marking: dict[str, Any]  # the keywords for drawing it


class Section(NamedTuple):
    heading: str
    note: str
    figures: list[tuple[str, LatentTree | MarkedTree]]


def chance(probability: float) -> str:
    """An estimate never rounds to a certainty."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"


def is_in_doubt(finding: Finding) -> bool:
    return finding.confidence < _SURE or _is_unknown(finding)


def sureness(finding: Finding) -> str:
    """Nothing for what the words alone show, or where the label itself says "may"."""
    if finding.source == "text" or _is_unknown(finding):
        return ""
    if is_in_doubt(finding) and isinstance(finding, Change) and finding.changes_meaning:
        # Its confidence is that of the relation, and most other relations are changes too.
        return f"unsure in what way ({chance(finding.confidence)})"
    if is_in_doubt(finding):
        return f"in doubt: only {chance(finding.confidence)} sure"
    return "shown by logic" if finding.source == "logic" else f"{chance(finding.confidence)} sure"


def doubts(findings: Iterable[Finding]) -> str:
    number = sum(map(is_in_doubt, findings))
    return f"{number:,} {'is' if number == 1 else 'are'} in doubt." if number else ""


def _is_unknown(finding: Finding) -> bool:
    return isinstance(finding, Change) and finding.relation == "unknown"


def of_proof(explanation: Explanation) -> tuple[str, str]:
    """A heading and a note."""
    verdict = explanation.proof and explanation.proof.verdict
    if verdict == "neutral":
        return (
            "Why it does not follow",
            "Every edit is known, and no order of them proves anything.",
        )
    if verdict != "cannot tell":
        return "Proof", "These steps are the reason for the answer."
    is_left_open = explanation.prediction.source == "logic"
    return "No proof", "Logic could not decide" + (
        "." if is_left_open else ", so the answer is a judgement."
    )


def in_words(step: Step) -> str:
    outcome = "" if step.relation is None else f", so the result is {_TRUTHS[step.truth]}"
    return f"{step.description[:1].upper()}{step.description[1:]}{outcome}."


def in_signs(step: Step) -> str:
    cause = f" under {', '.join(step.operators)}" if step.operators else ""
    return (
        f"{step.kind}: {bracketed(step.old)} {_SIGNS[step.relation]} {bracketed(step.new)}, "
        f"at {step.polarity}{cause}, gives {_SIGNS[step.projected]}"
    )


def bracketed(phrase: Phrase | None) -> str:
    return f"[{' '.join(phrase.text.split())}]" if phrase else "[]"


def readings(proof: Proof) -> list[str]:
    return [f'It reads the {_SIDES[r.side]} text as saying "{r.text}"' for r in proof.restated]


def assumptions(proof: Proof | None) -> list[str]:
    return [f"Assumes that {assumption}." for assumption in proof.assumptions] if proof else []


def legend(proof: Proof) -> list[tuple[str, str]]:
    """The marks, and the signs that these steps use."""
    used = {relation for step in proof.steps for relation in (step.relation, step.projected)}
    signs = [(_SIGNS[name], meaning) for name, meaning in _MEANINGS.items() if name in used]
    how = "how the old words stand to the new, then how the whole text before stands to that after"
    return [*_MARK_MEANINGS.items(), *signs, *[("[ ] … gives", how)] * bool(signs)]


def tree_sections(explanation: Explanation) -> Iterator[Section]:
    names = ("First", "Second") if explanation.hypothesis else ("Text",)
    polarities = filter(None, (explanation.premise, explanation.hypothesis))
    texts = list(zip(names, explanation.trees, polarities, strict=False))
    if not texts:
        return
    first = explanation.trees[0]
    marked: list[Any] = [(name, _marked(trees, polarity)) for name, trees, polarity in texts]
    caveat = _NO_REASON
    if explanation.prediction.source == "logic":
        caveat = "Logic gave this answer alone. Attention only shows where the network looks."
    if first.child_attention or first.hops:
        arcs = "Each percentage is the attention that a word gets from its head. "
        heat = "The shades are the attention of each hop on each word. "
        legend = arcs * bool(first.child_attention) + heat * bool(first.hops)
        yield Section("Where the network looked", f"{caveat} {legend}{_MARKS}", marked)
    else:
        yield Section("Grammar and polarity", _MARKS, marked)
    if first.latent:
        latent: list[Any] = [(name, trees.latent) for name, trees, _ in texts]
        if first.latent.attention:
            legend = "The network builds these trees itself, and gives each node a share."
            yield Section("Where the network looked", f"{caveat} {legend}", latent)
        else:
            yield Section("The network's trees", "It builds these itself.", latent)


def _marked(trees: TextTrees, polarity: Polarity) -> MarkedTree:
    marks = [token.mark for token in polarity.tokens]
    marking = {"marks": marks, "child_attention": trees.child_attention, "hops": trees.hops}
    return MarkedTree(trees.dependency, marking)
