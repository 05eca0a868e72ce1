"""Edits that make sense only together, and are made in one step."""

from collections.abc import Iterator
from dataclasses import replace

from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.sentence import MarkedSentence
from treewise.logic.edits.edit import Basis, Edit, EditKind
from treewise.logic.edits.scales import compare
from treewise.logic.english import words
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN
from treewise.logic.relations import Relation

_ORDERS = ("than", "before", "after")


def joined_edits(alignment: Alignment, edits: list[Edit]) -> Iterator[list[Edit]]:
    """Other ways to group the edits."""
    for joint in (*_duals(alignment, edits), *_conditions(alignment, edits)):
        yield _with(joint, edits)


def with_swaps(alignment: Alignment, edits: list[Edit], lexicon: Lexicon) -> list[Edit]:
    """Words that trade places change their roles, whatever the words' own relation."""
    replacements = [
        edit
        for edit in edits
        if all(edit.runs) and edit.kind in (EditKind.WORD, EditKind.IDENTIFIER)
    ]
    pairs = {edit: alignment.words(edit.runs) for edit in replacements}
    swapped = [
        edit
        for edit, (old, new) in pairs.items()
        if not old.same_as(new)
        and any(old.same_as(b) and new.same_as(a) for a, b in pairs.values())
    ]
    if not swapped:
        return edits
    joint = replace(
        swapped[0],
        kind=EditKind.ROLES,
        relation=None,
        basis=Basis.TABLE,
        likely=None,
        granted=None,
        also=tuple(swapped[1:]),
    )
    premise = alignment.texts[0]
    between = [word.spelling for word in premise.words[swapped[0].top + 1 : swapped[-1].top]]
    if not (words.COORDINATORS | words.SYMMETRIC).isdisjoint(between):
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


def _negations(edits: list[Edit]) -> list[Edit]:
    return [
        edit
        for edit in edits
        if edit.kind is EditKind.NEGATION and edit.relation is Relation.NEGATION
    ]


def _duals(alignment: Alignment, edits: list[Edit]) -> Iterator[Edit]:
    """A quantifier with "not" right under it: "some ... not" is "not all"."""
    for negation in _negations(edits):
        context = alignment.texts[negation.side][negation.top].context
        for pair in alignment.pairs if context and context[0].slot == "scope" else ():
            a, b = (word.scoped for word in alignment.words(pair))
            if a and b and context[0].scoped is (a, b)[negation.side] and a.operator.scale:
                relation = compare(
                    a.match, b.match, negated=(negation.side == 0, negation.side == 1)
                )
                yield Edit(
                    kind=EditKind.QUANTIFIER,
                    runs=pair,
                    top=pair.premise[-1],
                    relation=relation,
                    also=(negation,),
                )


def _conditions(alignment: Alignment, edits: list[Edit]) -> Iterator[Edit]:
    """The word "unless" is "if not", and "not ... unless" is "only if"."""
    for marker in (edit for edit in edits if all(edit.runs)):
        markers = alignment.words(marker.runs)
        names = [word.name for word in markers]
        if "unless" not in names:
            continue
        side = names.index("unless")
        for other in edits:
            if other.relation is not Relation.NEGATION:
                continue
            above = [f.scoped for f in alignment.texts[other.side][other.top].context]
            is_inside = markers[other.side].scoped in above
            is_if_not = names[1 - side] == "if" and is_inside and not other.runs[side]
            is_only_if = (
                names[1 - side] == "only if" and not is_inside and _negates(alignment, other, side)
            )
            if is_if_not or is_only_if:
                joint = marker if is_if_not else replace(other, also=(marker,))
                also = (other,) if is_if_not else (marker,)
                yield replace(
                    joint, kind=EditKind.CONDITION, relation=Relation.EQUIVALENCE, also=also
                )


def _negates(alignment: Alignment, edit: Edit, side: int) -> bool:
    run = edit.runs[side]
    scoped = alignment.texts[side][run[-1]].scoped if run else None
    return scoped is not None and scoped.operator.scope.direction < 0


def _as_comparison(alignment: Alignment, swap: Edit, edits: list[Edit], lexicon: Lexicon) -> Edit:
    """If A is taller than B, then B is shorter than A and is not taller."""
    premise = alignment.texts[0]
    than = next((i for i, word in enumerate(premise.words) if word.spelling in _ORDERS), None)
    places = [part.top for part in swap.parts]
    if than is None or not (
        premise.is_in_subject(min(places)) and min(places) < than < max(places)
    ):
        return swap
    degrees = [
        e for e in edits if all(e.runs) and min(places) < e.top < than and e.top not in places
    ]
    if not degrees and not any(edit.top == than for edit in edits if edit.runs.premise):
        return replace(swap, kind=EditKind.COMPARISON, relation=Relation.ALTERNATION)
    if len(degrees) == 1 and lexicon.are_opposite_degrees(
        *(word.spelling for word in alignment.words(degrees[0].runs))
    ):
        return replace(
            swap,
            kind=EditKind.COMPARISON,
            relation=Relation.EQUIVALENCE,
            also=(*swap.also, *degrees),
        )
    return swap
