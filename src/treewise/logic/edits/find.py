"""Turn an alignment into edits: one for each pair of words that differ, and one for each gap."""

from collections.abc import Iterator
from dataclasses import replace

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
    return with_swaps(alignment, list(map(_as_allowance, edits)), lexicon)


def _gaps(alignment: Alignment, side: int, lexicon: Lexicon) -> Iterator[Edit]:
    text = alignment.texts[side]
    for drop in Gaps(text, alignment.partners[side], lexicon).drops():
        runs = Pair(range(0), drop.words) if side else Pair(drop.words, range(0))
        relation, likely = (r.converse if side and r else r for r in (drop.relation, drop.likely))
        edit = Edit(alignment.texts, drop.kind, runs, drop.top, relation, drop.basis, likely)
        if drop.kind is EditKind.QUANTIFIER and (scoped := text[drop.top].scoped):
            bare = _bare_noun(alignment, side, scoped)
            edit = on_a_scale(edit, *((bare, scoped.match) if side else (scoped.match, bare)))
        yield edit


def _bare_noun(alignment: Alignment, side: int, determiner: ScopedOperator) -> OperatorMatch:
    """What the other text means by leaving the determiner out."""
    noun = alignment.partners[side].get(alignment.texts[side].word_at.get(determiner.head, -1))
    context = () if noun is None else alignment.texts[1 - side][noun].context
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
