"""Where logic is a better judge than a network, short of a proof."""

from collections.abc import Sequence

from treewise.logic.alignment.align import Alignment
from treewise.logic.edits.edit import Edit, EditKind
from treewise.logic.proof.search import ProofStep
from treewise.logic.relations import Relation

_LOGICAL = frozenset(
    [
        *(EditKind.QUANTIFIER, EditKind.AMOUNT, EditKind.MODAL, EditKind.NEGATION, EditKind.FOCUS),
        *(EditKind.DISJUNCT, EditKind.CONDITION, EditKind.EMBEDDING, EditKind.COMPARISON),
        *(EditKind.MOOD, EditKind.SPELLING),
    ]
)
_KEEPING_TRUTH = (Relation.FORWARD, Relation.EQUIVALENCE)
_MAX_UNKNOWN = 3


def is_close(alignment: Alignment, edits: list[Edit]) -> bool:
    """Whether the edits describe the pair, as they do not describe a loose paraphrase."""
    n_paired = sum(old.is_content for old, _ in map(alignment.words, alignment.pairs))
    n_fewest = min(sum(word.is_content for word in text.words) for text in alignment.texts)
    return sum(not edit.relation for edit in edits) <= _MAX_UNKNOWN and 2 * n_paired >= n_fewest


def is_under_an_operator(alignment: Alignment, edit: Edit) -> bool:
    """One that is known not to be upward."""
    context = alignment.texts[edit.side][edit.top].context
    acting = [each.operator for each in context if each.usual_signature.direction != 1]
    return any(not operator.is_doubtful for operator in acting)


def is_logical(alignment: Alignment, edit: Edit) -> bool:
    """Whether it is a change that networks misjudge. One article for another is not."""
    own = (text[run[-1]] for text, run in zip(alignment.texts, edit.runs, strict=True) if run)
    if edit.kind is EditKind.QUANTIFIER and all(
        w.scoped and w.scoped.operator.is_article for w in own
    ):
        return False
    return edit.kind in _LOGICAL or is_under_an_operator(alignment, edit)


def is_reliable_neutral(alignment: Alignment, steps: Sequence[ProofStep]) -> bool:
    """The truth is lost at a logical step, and not among phrases that may restate each other."""
    failing = [step.edit for step in steps if step.projection.projected not in _KEEPING_TRUTH]
    phrases = [step.edit for step in steps if step.edit.kind not in _LOGICAL]
    n_lost, n_added = (
        sum(text[i].is_content for edit in phrases if not all(edit.runs) for i in edit.runs[side])
        for side, text in enumerate(alignment.texts)
    )
    is_rewrite = n_lost and n_added and n_lost + n_added > 3
    return not is_rewrite and any(
        is_logical(alignment, edit)
        or (edit.kind is EditKind.CONJUNCT and edit.relation is Relation.INDEPENDENCE)
        for edit in failing
    )
