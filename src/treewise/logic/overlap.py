"""How much two texts share: whether they count as aligned, and cues for calibrating a network."""

from treewise.logic.alignment import Alignment
from treewise.logic.edits import Edit
from treewise.logic.lexicon import Lexicon
from treewise.logic.relations import Relation
from treewise.logic.words import Texts, Word

# Beyond this, two plain texts are a paraphrase, which a network judges better than a list of edits.
_MAX_LOOSE_WORDS = 2
_MAX_COUNTED = 4
_MAX_COMPARED = 60
_SUPPORTS = {Relation.EQUIVALENCE, Relation.FORWARD}


def is_close(alignment: Alignment, edits: list[Edit]) -> bool:
    """Texts with quantifiers or negation need share less, since networks fail on those."""
    changes = [edit for edit in edits if edit.relation is not Relation.EQUIVALENCE]
    loose = [edit for edit in changes if edit.kind != "word" or not edit.relation]
    n_loose, n_words = [], []
    for side, text in enumerate(alignment.texts):
        n_loose.append(sum(text[i].is_content for edit in loose for i in edit.runs[side]))
        n_words.append(sum(word.is_content for word in text.words))
    n_lost, n_added = n_loose
    is_extended = n_lost <= min(n_added, _MAX_LOOSE_WORDS, n_words[0] // 2)
    if n_lost + n_added <= _MAX_LOOSE_WORDS or is_extended or len(changes) == 1:
        return True
    is_logical = all(any(map(_is_logical, text.words)) for text in alignment.texts)
    shares_half = all(2 * n <= total for n, total in zip(n_loose, n_words, strict=True))
    return (is_logical and shares_half) or any(edit.kind == "roles" for edit in edits)


def find_cues(texts: Texts, lexicon: Lexicon) -> list[str]:
    """Coarse facts about the pair, whatever its alignment."""
    old, new = ([word for word in text.words if word.is_content][:_MAX_COMPARED] for text in texts)
    lost = [a for a in old if not any(a.same_as(b) for b in new)]
    added = [b for b in new if not any(a.same_as(b) for a in old)]
    relations = ({lexicon.relate(a.term, b.term) for a in old} for b in added)
    unsupported = [found for found in relations if not found & _SUPPORTS]
    cues = [
        f"new words: {min(len(unsupported), _MAX_COUNTED)}",
        f"lost words: {min(len(lost), _MAX_COUNTED)}",
    ]
    if any(Relation.ALTERNATION in found for found in unsupported):
        cues.append("opposite words")
    return cues


def _is_logical(word: Word) -> bool:
    if not word.use:
        return False
    operator = word.use.mention.operator
    is_article = operator.definite or operator.names_one or operator.bounds == "bare"
    return operator.scope.direction != 1 or (
        word.kind in ("determiner", "modal") and not is_article
    )
