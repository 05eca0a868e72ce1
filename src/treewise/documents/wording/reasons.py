"""Say in plain words what an edit does."""

import re
from collections.abc import Sequence

from treewise.documents.wording.edits import NEW, OLD, Edit, Wording
from treewise.documents.wording.risk import changes_a_term
from treewise.english.word_classes import FUNCTION_WORDS, MODALS, NEGATIONS
from treewise.logic.quantities.numerals import is_numeral

_MOST_DESCRIBED, _LONGEST_QUOTE = 3, 70
_CURRENCIES = frozenset("$€£¥₹")
# What words that come or go amount to. The first pattern that they fit names them.
_CLAUSES = {
    "an exception": r"^(except|unless|excluding|other than) ",
    "a condition": r"^((only )?(if|when)|provided that|subject to|(as|so) long as) ",
}
_RULES = {
    "a ban": r"\b((must|shall) (not|never)|you (may not|cannot|(\w+ )?agree not to)"
    r"|(do|does) not (allow|permit)"
    r"|(is|are) (prohibited|forbidden|banned|not (allowed|permitted)))\b",
    "a duty": r"\b(must|you (shall|agree to|are required to))\b",
}


def harmless_difference(wording: Wording) -> str | None:
    """Says what differs, if the words alone show that the meaning is the same."""
    if not wording.edits:
        return "Only punctuation, capitals, contractions or numbering changed."
    if not wording.real_edits:
        return f"Only the wording changed: {_listed(wording, wording.edits)}."
    return "Only the order of a list changed." if wording.is_reordered_list else None


def summary(wording: Wording) -> str:
    listed = _listed(wording, wording.real_edits or wording.edits)
    return f"{listed[:1].upper()}{listed[1:]}." if listed else "Only the layout changed."


def contrast(wording: Wording) -> str | None:
    """The words in which two statements differ, if they are few."""
    quotes = [_quotes(wording, edit) for edit in wording.real_edits]
    if not 0 < len(quotes) < _MOST_DESCRIBED:
        return None
    return "; ".join(
        f"one says {quoted(old)}, the other {quoted(new)}"
        if old and new
        else f"only one says {quoted(old or new)}"
        for old, new in quotes
    )


def rule_in(text: str) -> str | None:
    return _kind_of(text, _RULES)


def _kind_of(text: str, kinds: dict[str, str]) -> str | None:
    return next((kind for kind, sign in kinds.items() if re.search(sign, text.lower())), None)


def quoted(text: str) -> str:
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
    return f"“{text}”"


def _listed(wording: Wording, edits: Sequence[Edit]) -> str:
    """The most telling edits, in the text's order."""

    def weight(edit: Edit) -> tuple[bool, int]:
        norms = {term.norm for side in wording.sides(edit) for term in side}
        return changes_a_term(wording, edit), len(norms - FUNCTION_WORDS)

    weighty = [edit for edit in edits if any(weight(edit))] or edits
    distinct = {_described(wording, edit): weight(edit) for edit in weighty}
    telling = sorted(distinct, key=distinct.__getitem__, reverse=True)[:_MOST_DESCRIBED]
    rest = len(distinct) - len(telling)
    return "; ".join([*filter(telling.__contains__, distinct), *[f"and {rest} more"] * bool(rest)])


def _described(wording: Wording, edit: Edit) -> str:
    old, new = _quotes(wording, edit)
    if not (old and new):
        kind = _kind_of(old or new, _CLAUSES | _RULES)
        return f"{'adds' if new else 'drops'} {f'{kind}, ' if kind else ''}{quoted(old or new)}"
    forces = [MODALS.get(side.lower()) for side in (old, new)]
    is_negated = any(term.norm in NEGATIONS for side in wording.terms for term in side)
    if all(forces) and forces[OLD] != forces[NEW] and not is_negated:
        return f"now {forces[NEW]} ({quoted(new)}), was {forces[OLD]} ({quoted(old)})"
    return f"now {quoted(new)}, was {quoted(old)}"


def _quotes(wording: Wording, edit: Edit) -> tuple[str, str]:
    """A number is quoted with its unit or else the word before it, and "n't" with its verb."""
    old, new = wording.sides(edit)
    terms, text = wording.terms[OLD], wording.texts[OLD]
    before = "".join(term.norm for term in terms[: edit.old.start][-1:])
    after = "".join(term.norm for term in terms[edit.old.stop :][:1])
    back, ahead = bool(before) and (old + new)[0].norm in ("not", "'s"), False
    if old and new and all(is_numeral(side[-1].norm.split()[0]) for side in (old, new)):
        is_joined = text[old[-1].end :].lstrip(")")[:1] not in ",.;:"
        ahead = is_joined and bool(after) and after not in FUNCTION_WORDS
        is_bare = len(old) == 1 and not ahead and before not in {"", *FUNCTION_WORDS}
        back |= before in _CURRENCIES or is_bare
    # The neighbours may be of another edit, and so missing from the new text.
    back &= edit.new.start > 0
    ahead &= edit.new.stop < len(wording.terms[NEW])
    phrases = (
        wording.phrase(side, range(places.start - back, places.stop + ahead))
        for side, places in enumerate((edit.old, edit.new))
    )
    first, second = (phrase.text if phrase else "" for phrase in phrases)
    return first, second
