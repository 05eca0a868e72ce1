"""Turn what a proof takes on trust into questions that a network can answer.

A network knows that a poodle is a dog, but not what "no" makes of that. So a step is asked about
in its own sentence, with the operators above it taken away.
"""

from collections.abc import Iterator, Sequence

from treewise.english import words
from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.operators import OperatorKind, ScopedOperator
from treewise.logic.analysis.sentence import MarkedSentence
from treewise.logic.edits.edit import Edit
from treewise.logic.evidence import Question
from treewise.logic.proof.search import ProofStep
from treewise.logic.relations import Relation
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

_REMOVABLE = (OperatorKind.DETERMINER, OperatorKind.ADVERB, OperatorKind.MODAL, OperatorKind.FOCUS)


def questions_for(alignment: Alignment, steps: Sequence[ProofStep]) -> Iterator[Question]:
    for step in steps:
        if not step.edit.basis.needs_asking:
            continue
        old, new = _without_operators(alignment, step.edit)
        relation, direction = step.projection.relation, step.projection.direction
        is_a_guess = step.edit.is_a_guess
        if relation.excludes:
            yield Question(old, new, "contradiction", is_a_guess)
            continue
        # Of two synonyms, only the way that the proof goes is asked.
        is_either = relation is Relation.EQUIVALENCE
        if relation is Relation.FORWARD or (is_either and direction >= 0):
            yield Question(old, new, is_a_guess=is_a_guess)
        if relation is Relation.REVERSE or (is_either and direction <= 0):
            yield Question(new, old, is_a_guess=is_a_guess)


def _without_operators(alignment: Alignment, edit: Edit) -> tuple[Sentence, Sentence]:
    """The edit's sentence before it and after it."""
    side = edit.side
    text, other, run = alignment.texts[side], alignment.texts[1 - side], edit.runs[side]
    own = range(
        text[run[0]].start - len(text[run[0]].lead) * (not all(edit.runs)), text[run[-1]].stop
    )
    tokens = set(text.tree.sentence(own.start))
    for argument in text[edit.top].context:
        if argument.usual_signature.direction != 1 and argument.operator.kind not in _REMOVABLE:
            tokens &= argument.tokens  # only the phrase under "if", "without" or "refuse"
    spelled = {token: _spelling(text, token) for token in sorted(tokens.union(own))}
    for scoped in text.operators:
        if scoped.match.start in tokens and scoped.match.start not in own:
            spelled |= _made_plain(text, scoped)
    changed = (
        spelled | dict.fromkeys(own, "") | {own.start: f" {other.phrase(edit.runs[1 - side])}"}
    )
    here, there = (
        _sentence(" ".join("".join(each.values()).split())) for each in (spelled, changed)
    )
    return (there, here) if side else (here, there)


def _made_plain(text: MarkedSentence, scoped: ScopedOperator) -> dict[int, str]:
    """New spellings for an operator's tokens: "no" becomes "some", and "not" goes."""
    operator, match = scoped.operator, scoped.match
    is_upward = operator.scope.direction == operator.restrictor.direction == 1
    is_plain = operator.definite or (is_upward and not operator.unlicensed)
    if operator.kind not in _REMOVABLE or is_plain:
        return {}
    if fused := words.FUSED_PRONOUNS.get(text.tree.words[match.stop - 1]):
        plain = {"person": " someone", "thing": " something", "place": " somewhere"}[fused[1]]
    elif operator.kind is OperatorKind.DETERMINER and scoped.restrictor:
        plain = " some"
    else:
        plain = ""
    return dict.fromkeys(range(match.start, match.stop), "") | {match.start: plain}


def _spelling(text: MarkedSentence, index: int) -> str:
    """With the space before it. The halves of "won't" are spelled out, as one may go."""
    tokens = text.tree.parse.tokens
    token = tokens[index]
    if token.norm != token.text.lower():
        return f" {token.norm}"
    return token.text if index and tokens[index - 1].end == token.start else f" {token.text}"


def _sentence(text: str) -> Sentence:
    text = text[:1].upper() + text[1:] or "."
    return Sentence(text, tuple(tokenise(text)))
