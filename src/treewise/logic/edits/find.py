"""Turn an alignment into edits: one for each pair of words that differ, and one for each gap."""

from collections.abc import Iterator
from dataclasses import replace

from treewise.english import words
from treewise.logic.alignment.align import Alignment, Pair
from treewise.logic.analysis.constructions import RULE
from treewise.logic.analysis.operators import (
    OperatorKind,
    OperatorMatch,
    ScopedOperator,
    operator_named,
)
from treewise.logic.analysis.sentence import Word
from treewise.logic.edits.edit import Edit, EditKind
from treewise.logic.edits.gaps import Gaps
from treewise.logic.edits.joins import with_swaps
from treewise.logic.edits.replacements import on_a_scale, replacement
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.relations import Relation


def find_edits(alignment: Alignment, lexicon: Lexicon) -> list[Edit]:
    edits = [edit for pair in alignment.pairs if (edit := replacement(alignment, pair, lexicon))]
    edits += [*_gaps(alignment, 0, lexicon), *_gaps(alignment, 1, lexicon)]
    edits = with_swaps(alignment, list(map(_as_allowance, edits)), lexicon)
    moved = _moved_negations(alignment, edits) + [e for e in edits if _changes_noun(alignment, e)]
    return [_unproved(edit) if edit in moved or _is_unclear(edit) else edit for edit in edits]


def _is_unclear(edit: Edit) -> bool:
    """Whether it touches or lies under an operator whose scope is not recognised."""
    return any(
        text[index].start in text.unclear
        for text, run in zip(edit.texts, edit.runs, strict=True)
        for index in run
    )


def _moved_negations(alignment: Alignment, edits: list[Edit]) -> list[Edit]:
    """A negation that goes and one that comes cancel out only in the very same place."""
    negations = [edit for edit in edits if edit.kind is EditKind.NEGATION]
    places = {sum(index < e.top for index in alignment.partners[e.side]) for e in negations}
    return negations if len(places) > 1 and len({edit.side for edit in negations}) > 1 else []


def _changes_noun(alignment: Alignment, edit: Edit) -> bool:
    """Whether it pairs the determiners of two phrases: "no lift and a stair", "a stair"."""
    if edit.kind is not EditKind.QUANTIFIER or not all(edit.runs):
        return False
    own = [word.scoped for word in alignment.words(edit.runs)]
    for side, (here, there) in enumerate((own, own[::-1])):
        text, other = alignment.texts[side], alignment.texts[1 - side]
        noun = alignment.partners[side].get(text.word_at.get(here.head, -1)) if here else None
        if noun is not None and there and there.restrictor:
            between = other.words[other.word_after(there.match.stop) : noun]
            if any(word.kind is OperatorKind.DETERMINER for word in between):
                return True
    return False


def _unproved(edit: Edit) -> Edit:
    """No scope changes what an equivalence does, or makes unrelated words follow.

    Nor does a rule follow with another bound, unless it is known which way that bound points.
    """
    own = (text[run[-1]].scoped for text, run in zip(edit.texts, edit.runs, strict=True) if run)
    are_bounds = edit.kind is EditKind.AMOUNT and all(
        scoped and scoped.operator.bounds not in (None, "bare") for scoped in own
    )
    if edit.relation in (Relation.EQUIVALENCE, Relation.INDEPENDENCE):
        return replace(edit, granted=None)
    if are_bounds and edit.relation in (Relation.FORWARD, Relation.REVERSE):
        return replace(edit, relation=Relation.INDEPENDENCE)
    return replace(edit, relation=None, likely=None, granted=None)


def _gaps(alignment: Alignment, side: int, lexicon: Lexicon) -> Iterator[Edit]:
    text = alignment.texts[side]
    for drop in Gaps(text, alignment.partners[side], lexicon).drops():
        runs = Pair(range(0), drop.words) if side else Pair(drop.words, range(0))
        relation, likely = (r.converse if side and r else r for r in (drop.relation, drop.likely))
        edit = Edit(alignment.texts, drop.kind, runs, drop.top, relation, drop.basis, likely)
        scoped = text[drop.top].scoped if drop.kind is EditKind.QUANTIFIER else None
        if scoped and (bare := _bare_noun(alignment, side, scoped)):
            edit = on_a_scale(edit, *((bare, scoped.match) if side else (scoped.match, bare)))
        yield edit


def _bare_noun(alignment: Alignment, side: int, determiner: ScopedOperator) -> OperatorMatch | None:
    """What the other text means by leaving the determiner out. None if it has a name there."""
    text, other = alignment.texts[side], alignment.texts[1 - side]
    noun = alignment.partners[side].get(text.word_at.get(determiner.head, -1))
    context = () if noun is None else other[noun].context
    if noun is not None and text.tree.words[determiner.match.start] in words.INDEFINITE_ARTICLES:
        own = text.tree.parse.tokens[determiner.head].text
        is_name = own.islower() and other.phrase(range(noun, noun + 1)) == own.title()
        if is_name and not text.tree.is_plural(determiner.head):
            return None  # "Cook" is not "a cook"
    is_rule = any(argument.operator is RULE for argument in context)
    is_universal = is_rule and determiner.operator.scope.direction > 0
    return OperatorMatch(operator_named("every" if is_universal else "some"), 0, 0)


def _as_allowance(edit: Edit) -> Edit:
    """Leave to take tea or coffee is leave to take tea, and "up to 3" allows "up to 2"."""
    if edit.kind not in (EditKind.DISJUNCT, EditKind.AMOUNT) or not edit.relation:
        return edit
    own = [text[run[-1]] for text, run in zip(edit.texts, edit.runs, strict=True) if run]
    operators = [word.scoped.operator for word in own if word.scoped]
    is_range = edit.kind is EditKind.DISJUNCT or all(o.bounds != "bare" for o in operators)
    if is_range and all(map(_is_permitted, own)):
        is_ceiling = all(o.bounds in (None, "below", "between") or o.is_limit for o in operators)
        return replace(edit, relation=edit.relation.converse if is_ceiling else None)
    # "You have up to 30 days" sets the limit, where "it took at most 30 days" only respects it.
    is_limit = is_range and any(operator.is_limit for operator in operators)
    if is_limit and edit.relation in (Relation.FORWARD, Relation.REVERSE):
        return replace(edit, relation=Relation.INDEPENDENCE)
    return edit


def _is_permitted(word: Word) -> bool:
    acting = (
        argument.operator
        for argument in word.context
        if argument.operator.kind is OperatorKind.MODAL or argument.signature.direction < 0
    )
    innermost = next(acting, None)
    return innermost is not None and innermost.free_choice
