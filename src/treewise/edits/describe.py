"""Say in plain words how two texts differ."""

import re
from collections.abc import Sequence

from treewise.edits.terms import Kind, force_of
from treewise.edits.word_diff import NEW, OLD, Edit, WordDiff
from treewise.english import read_table
from treewise.results import Phrase

_MOST_DESCRIBED, _LONGEST_QUOTE = 3, 70
_CLAUSES = read_table("clauses")


def summary(diff: WordDiff) -> str:
    """For two versions of a statement: the weightiest edits, in the text's order."""
    ranks = {
        _described(diff, edit): list(Kind).index(edit.kind)
        for edit in diff.content_edits or diff.edits
    }
    chosen = sorted(ranks, key=ranks.__getitem__)[:_MOST_DESCRIBED]
    text = listed(sorted(ranks, key=lambda clause: clause not in chosen))
    return f"{text[:1].upper()}{text[1:]}." if text else "Only the layout changed."


def contrast(diff: WordDiff) -> str | None:
    """For two statements side by side: the words in which they differ, if those are few."""
    quotes = [_quotes(diff, edit) for edit in diff.content_edits or diff.edits]
    if not 0 < len(quotes) < _MOST_DESCRIBED:
        return None
    return "; ".join(
        f"one says {quoted(old)}, the other {quoted(new)}"
        if old and new
        else f"only one says {quoted(old or new)}"
        for old, new in quotes
    )


def rule_in(text: str) -> str | None:
    """Whether the text states "a ban" or "a duty"."""
    return _first_fitting(text, _CLAUSES["rules"])


def listed(clauses: Sequence[str], separator: str = "; ") -> str:
    n_more = len(clauses) - _MOST_DESCRIBED
    return separator.join([*clauses[:_MOST_DESCRIBED], *[f"and {n_more} more"] * (n_more > 0)])


def quoted(text: str) -> str:
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
    return f"“{text}”"


def _first_fitting(text: str, patterns: dict[str, str]) -> str | None:
    return next((name for name, each in patterns.items() if re.search(each, text.lower())), None)


def _described(diff: WordDiff, edit: Edit) -> str:
    old, new = _quotes(diff, edit)
    if not (old and new):
        clause = _first_fitting(old or new, _CLAUSES["qualifications"] | _CLAUSES["rules"])
        return f"{'adds' if new else 'drops'} {f'{clause}, ' if clause else ''}{quoted(old or new)}"
    was, now = (force_of(terms[0]) if len(terms) == 1 else None for terms in diff.sides(edit))
    if was and now and was != now:
        return f"now {now} ({quoted(new)}), was {was} ({quoted(old)})"
    return f"now {quoted(new)}, was {quoted(old)}"


def _trimmed(phrase: Phrase | None) -> str:
    return phrase.text.strip(" ,;").removeprefix(". ") or phrase.text if phrase else ""


def _quotes(diff: WordDiff, edit: Edit) -> tuple[str, str]:
    """Each side's words, with the unchanged neighbours that they need to be understood."""
    old, new = diff.sides(edit)
    before, after = (
        [term for term in terms[OLD] if [term.key] == [each.key for each in terms[NEW]]]
        for terms in (
            (diff.terms[OLD][: edit.old.start][-1:], diff.terms[NEW][: edit.new.start][-1:]),
            (diff.terms[OLD][edit.old.stop :][:1], diff.terms[NEW][edit.new.stop :][:1]),
        )
    )
    back = ahead = False
    if old and new and old[-1].kind is new[-1].kind is Kind.NUMBER:  # "$5", "5 days" or "Room 5"
        ahead = any(
            t.kind is Kind.UNIT or (t.kind is Kind.TERM and t.key[-1] == "s") for t in after
        )
        back = any(t.kind is Kind.UNIT or (t.kind is Kind.NAME and not ahead) for t in before)
    elif not any(term.key[0].isalnum() for term in old + new):
        back, ahead = bool(before), bool(after)
    elif (old + new)[0].key in ("not", "'s"):
        back = bool(before)
    first, second = (
        diff.phrase(side, range(places.start - back, places.stop + ahead))
        for side, places in ((OLD, edit.old), (NEW, edit.new))
    )
    return _trimmed(first), _trimmed(second)
