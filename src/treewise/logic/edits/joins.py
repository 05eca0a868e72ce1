"""Edits that make sense only together, and are made in one step."""

from collections.abc import Iterator
from dataclasses import replace

from treewise.english import words
from treewise.english.wordnet import ADJECTIVE, NOUN
from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.operators import OperatorKind
from treewise.logic.analysis.sentence import MarkedSentence
from treewise.logic.edits.edit import Edit, EditKind
from treewise.logic.edits.scales import compare
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.relations import Relation

_ORDERS = ("than", "before", "after")
_OVER_A_VERB = (OperatorKind.MODAL, OperatorKind.ADVERB)


def with_swaps(alignment: Alignment, edits: list[Edit], lexicon: Lexicon) -> list[Edit]:
    """Words that trade places change their roles, whatever the words' own relation."""
    kinds = (EditKind.WORD, EditKind.IDENTIFIER)
    pairs = {e: alignment.words(e.runs) for e in edits if all(e.runs) and e.kind in kinds}
    swapped = [
        edit
        for edit, (old, new) in pairs.items()
        if not old.same_as(new)
        and any(old.same_as(b) and new.same_as(a) for a, b in pairs.values())
    ]
    if not swapped:
        return edits
    first, *others = swapped
    joint = Edit(alignment.texts, EditKind.ROLES, first.runs, first.top, also=tuple(others))
    premise = alignment.texts[0]
    between = [word.spelling for word in premise.words[swapped[0].top + 1 : swapped[-1].top]]
    is_listed = premise[swapped[-1].top].has_pause
    if is_listed or not (words.COORDINATORS | words.SYMMETRIC).isdisjoint(between):
        joint = replace(joint, kind=EditKind.STRUCTURE)
    if len(between) == 1 and between[0] in words.COORDINATORS and _are_equals(premise, swapped):
        joint = replace(joint, kind=EditKind.CONJUNCT, relation=Relation.EQUIVALENCE)
    return _with(_as_comparison(alignment, joint, edits, lexicon), edits)


def _are_equals(text: MarkedSentence, swapped: list[Edit]) -> bool:
    """As in "apples and pears", but not "ripe apples and pears" or "apples and pear juice"."""
    around = (text.get(swapped[0].top - 1), text.get(swapped[-1].top + 1))
    is_shared = any(
        word and word.term.pos in (NOUN, ADJECTIVE) and word.role != "nsubj" for word in around
    )
    return not is_shared and words.COLLECTIVES.isdisjoint(text.tree.words)


def _with(joint: Edit, edits: list[Edit]) -> list[Edit]:
    absorbed = [part.runs for part in joint.parts]
    return [joint, *(edit for edit in edits if edit.runs not in absorbed)]


def with_duals(alignment: Alignment, edits: list[Edit]) -> Iterator[list[Edit]]:
    """Ways to join a quantifier with a "not" right under it: "some ... not" is "not all"."""
    for edit in edits:
        context = edit.word.context
        is_negation = edit.kind is EditKind.NEGATION and edit.relation is Relation.NEGATION
        for pair in alignment.pairs if is_negation and context else ():
            a, b = (word.scoped for word in alignment.words(pair))
            if a and b and context[0] == ((a, b)[edit.side], "scope") and a.operator.scale:
                relation = compare(a.match, b.match, negated=(edit.side == 0, edit.side == 1))
                joint = Edit(edit.texts, EditKind.QUANTIFIER, pair, pair.premise[-1], relation)
                yield _with(replace(joint, also=(edit,)), edits)


def _as_comparison(alignment: Alignment, swap: Edit, edits: list[Edit], lexicon: Lexicon) -> Edit:
    """If A is taller than B, then B is shorter than A and is not taller."""
    premise = alignment.texts[0]
    than = next((i for i, word in enumerate(premise.words) if word.spelling in _ORDERS), None)
    places = [part.top for part in swap.parts]
    if than is None or not (premise.is_in_subject(swap.top) and swap.top < than < max(places)):
        return swap
    degrees = [e for e in edits if all(e.runs) and swap.top < e.top <= than and e.top not in places]
    if not degrees:
        # The subject stands outside a "not" or a "may" that the comparison is under.
        inner = (
            text[run[-1]] for p in swap.also for text, run in zip(p.texts, p.runs, strict=True)
        )
        if any(above.operator.kind in _OVER_A_VERB for word in inner for above in word.context):
            return replace(swap, kind=EditKind.STRUCTURE)
        return replace(swap, kind=EditKind.COMPARISON, relation=Relation.ALTERNATION)
    old, new = alignment.words(degrees[0].runs)
    if len(degrees) > 1 or not lexicon.are_opposite_degrees(old.spelling, new.spelling):
        return replace(swap, kind=EditKind.STRUCTURE)
    also = (*swap.also, *degrees)
    return replace(swap, kind=EditKind.COMPARISON, relation=Relation.EQUIVALENCE, also=also)
