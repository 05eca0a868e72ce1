"""Whether two texts share enough to count as aligned."""

from treewise.logic.alignment.align import Alignment
from treewise.logic.analysis.polarity import direction
from treewise.logic.analysis.sentence import MarkedSentence, Word
from treewise.logic.edits.edits import Edit
from treewise.logic.relations import Relation

# Edits that a network would miss however much else changes.
_TELLING_KINDS = (
    "roles",
    "mood",
    "tense",
    "unit",
    "embedding",
    "condition",
    "amount",
    "identifier",
    "negation",
)
_MAX_UNKNOWN, _MAX_CHANGES = 2, 3
_SHORT_TEXT = 4  # content words; a text this short may lose two of them


def is_close(alignment: Alignment, edits: list[Edit]) -> bool:
    """Whether the edits say more about the pair than a network would.

    Several changes to a plain sentence are a paraphrase, which networks judge well. They fail on
    single changes, and on anything to do with quantifiers, modals or negation.
    """
    changes = [edit for edit in edits if not _is_slight(edit)]
    unknown = [edit for edit in changes if not edit.relation]
    tops = [alignment.texts[edit.side][edit.top] for edit in changes]
    is_under_negation = any(direction(f.usual_signature for f in top.context) != 1 for top in tops)
    is_telling = any(edit.kind in _TELLING_KINDS for edit in changes)
    is_plain_drop = unknown and not (unknown[0].runs.hypothesis or is_under_negation or is_telling)
    if len(changes) == 1 and not is_plain_drop:
        return True
    if len(unknown) > _MAX_UNKNOWN or not all(
        _shares_half(text, side, changes) for side, text in enumerate(alignment.texts)
    ):
        return False
    if len(changes) == 1 or (len(changes) == 2 and {edit.kind for edit in unknown} == {"word"}):
        return True
    is_logical = any(map(_is_logical, alignment.texts[1].words))
    if not unknown:
        return (is_under_negation or is_telling or is_logical) and not _is_rewrite(
            alignment, changes
        )
    return (is_under_negation or is_telling) and len(changes) <= _MAX_CHANGES


def _is_rewrite(alignment: Alignment, changes: list[Edit]) -> bool:
    """Phrases that go and phrases that come may well say the same in other words."""
    gaps = [edit for edit in changes if not all(edit.runs)]
    n_lost, n_added = (
        sum(text[index].is_content for edit in gaps for index in edit.runs[side])
        for side, text in enumerate(alignment.texts)
    )
    return n_lost > 0 and n_added > 0 and n_lost + n_added > _MAX_CHANGES


def _is_slight(edit: Edit) -> bool:
    """A synonym, or one article for another."""
    is_article = edit.kind == "quantifier" and Relation.FORWARD in (edit.relation, edit.granted)
    return is_article or Relation.EQUIVALENCE in (edit.relation, edit.granted)


def _shares_half(text: MarkedSentence, side: int, changes: list[Edit]) -> bool:
    """Words that only trade places, or that the lexicon relates, count as shared."""
    loose = (e for e in changes if e.kind != "roles" and not (e.kind == "word" and e.relation))
    n_loose = sum(text[index].is_content for edit in loose for index in edit.runs[side])
    return 2 * n_loose <= max(sum(word.is_content for word in text.words), _SHORT_TEXT)


def _is_logical(word: Word) -> bool:
    if not word.scoped:
        return False
    operator = word.scoped.operator
    is_article = operator.definite or operator.names_one or operator.bounds == "bare"
    return operator.scope.direction != 1 or (
        word.kind in ("determiner", "modal") and not is_article
    )
