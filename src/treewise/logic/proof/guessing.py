"""Put forward a relation for the edits that have none, for a network to confirm.

This pays where an operator would mislead a network that read the pair whole.
"""

from dataclasses import replace

from treewise.logic.alignment.align import Alignment, Pair
from treewise.logic.edits.edit import LOGICAL_KINDS, Basis, Edit, EditKind
from treewise.logic.relations import Relation

_MAX_GUESSES, _MAX_PHRASE = 3, 10
# For each polarity, what keeps a text true.
_NEEDED = {1: Relation.FORWARD, -1: Relation.REVERSE, 0: Relation.EQUIVALENCE}


def with_guesses(alignment: Alignment, edits: list[Edit]) -> list[Edit] | None:
    unknown = [edit for edit in edits if not edit.relation]
    plain = [edit for edit in edits if edit.kind not in LOGICAL_KINDS]
    is_one_way = len({edit.relation or edit.likely for edit in plain}) == 1
    is_likely = len(unknown) <= _MAX_GUESSES and all(edit.likely for edit in unknown)
    if not (is_likely and is_one_way) and (phrase := _as_one_phrase(alignment, plain)):
        edits = [phrase, *(edit for edit in edits if edit not in plain)]
    guessed = [_guessed(edit, edit.likely) for edit in edits]
    n_guesses = sum(edit.is_a_guess for edit in guessed)
    return guessed if n_guesses <= _MAX_GUESSES and all(e.relation for e in guessed) else None


def _guessed(edit: Edit, relation: Relation | None) -> Edit:
    return edit if edit.relation else replace(edit, relation=relation, is_a_guess=True)


def _as_one_phrase(alignment: Alignment, edits: list[Edit]) -> Edit | None:
    """One edit for all of these, if they lie in one stretch under the same operators."""
    runs = [
        [part.runs[side] for e in edits for part in e.parts if part.runs[side]] for side in (0, 1)
    ]
    if not all(runs) or any(edit.kind is EditKind.PUNCTUATION for edit in edits):
        return None
    spans = [{i for run in own for i in run} for own in runs]
    for side in (0, 1, 0):  # with the paired words in between
        spans[side] = set(range(min(spans[side]), max(spans[side]) + 1))
        spans[1 - side] |= {j for i, j in alignment.partners[side].items() if i in spans[side]}
    pair = Pair(*(range(min(span), max(span) + 1) for span in spans))
    words = [text[index] for text, run in zip(alignment.texts, pair, strict=True) for index in run]
    directions = {word.direction for word in words if word.is_content}
    has_an_operator = any(w.scoped and not w.scoped.operator.is_article for w in words)
    if len(directions) != 1 or has_an_operator or max(map(len, pair)) > _MAX_PHRASE:
        return None
    top = max(pair.premise, key=lambda index: alignment.texts[0][index].is_content)
    kind = edits[0].kind if len(edits) == 1 else EditKind.PHRASE
    needed = _NEEDED[directions.pop()]
    phrase = Edit(alignment.texts, kind, pair, top, basis=Basis.ASSUMPTION, likely=needed)
    return phrase if phrase.is_under_an_operator else None
