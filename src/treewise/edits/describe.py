"""Say in plain words how two texts differ."""

from collections.abc import Sequence

from treewise.edits.terms import Kind, Term, force_of
from treewise.edits.word_diff import NEW, OLD, Edit, WordDiff
from treewise.english import clauses, words

_MOST_DESCRIBED, _LONGEST_QUOTE = 3, 70
_WIDEST_GAP = 2  # words between two edits that are quoted as one
_QUALIFIERS = {"condition": "a condition, ", "exception": "an exception, "}
_OPEN_ENDED = words.FUNCTION_WORDS - words.PERSONAL_PRONOUNS - {"not", "us", "them"}
_MARKS = frozenset(". , ; : ! ? ( ) [ ] \" ' --".split())


def summary(diff: WordDiff, edits: Sequence[Edit] = ()) -> str:
    """A sentence, for two versions of a statement."""
    text = edits_in_words(diff, edits)
    return f"{text[:1].upper()}{text[1:]}." if text else "Only the layout changed."


def edits_in_words(diff: WordDiff, edits: Sequence[Edit] = (), start: int | None = None) -> str:
    """The weightiest of the `edits`, or else of them all, in the text's order.

    A lone replacement is quoted from the character `start` of the new text, if that is near.
    """
    edits = _joined(diff, edits or diff.edits)
    if start is not None and len(edits) == 1 and edits[0].old and edits[0].new:
        old, new = _whole_phrases(diff, edits[0])
        first, end = diff.terms[NEW][new.start].start, diff.terms[NEW][new[-1]].end
        if start < first and end - start <= _LONGEST_QUOTE:
            return f"{quoted(diff.texts[NEW][start:end])}, was {quoted(_text(diff, OLD, old))}"
    ranks = {_described(diff, edit): _rank(edit.kind) for edit in edits}
    chosen = sorted(ranks, key=ranks.__getitem__)[:_MOST_DESCRIBED]
    return listed(sorted(ranks, key=lambda clause: clause not in chosen))


def contrast(diff: WordDiff) -> str | None:
    """For two statements side by side: the words in which they differ, if those are few."""
    pairs = [_quotes(diff, edit) for edit in _joined(diff, diff.edits)]
    if not 0 < len(pairs) < _MOST_DESCRIBED:
        return None
    return "; ".join(
        f"one says {quoted(old)}, the other {quoted(new)}"
        if old and new
        else f"only one says {quoted(old or new)}"
        for old, new in pairs
    )


def listed(clauses: Sequence[str], separator: str = "; ") -> str:
    n_more = len(clauses) - _MOST_DESCRIBED
    return separator.join([*clauses[:_MOST_DESCRIBED], *[f"and {n_more} more"] * (n_more > 0)])


def quoted(text: str) -> str:
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
    return f"“{text}”"


def _rank(kind: Kind) -> tuple[bool, int]:
    return kind is Kind.PUNCTUATION, list(Kind).index(kind)


def _joined(diff: WordDiff, given: Sequence[Edit]) -> list[Edit]:
    """Edits with only a word or two between them are one, and slight ones are left out."""
    edits: list[Edit] = []
    for edit in [each for each in given if not _is_respelling(diff, each)] or given:
        gap = diff.terms[OLD][edits[-1].old.stop : edit.old.start] if edits else []
        if edits and len(gap) <= _WIDEST_GAP and Kind.NUMBER not in (edit.kind, edits[-1].kind):
            last = edits.pop()
            old, new = range(last.old.start, edit.old.stop), range(last.new.start, edit.new.stop)
            edit = Edit(min(last.kind, edit.kind, key=list(Kind).index), old, new)
        edits.append(edit)
    weighty = [edit for edit in edits if edit.kind not in (Kind.OTHER, Kind.NOTATION)]
    return weighty or edits


def _is_respelling(diff: WordDiff, edit: Edit) -> bool:
    old, new = ([term.key for term in side] for side in diff.sides(edit))
    return old == new and edit.kind in (Kind.OTHER, Kind.NOTATION)


def _described(diff: WordDiff, edit: Edit) -> str:
    old, new = _quotes(diff, edit)
    if {old, new} - _MARKS and {old, new} & {".", ",", ";"}:  # a stop alone is not worth quoting
        old, new = old.rstrip(" .,;"), new.rstrip(" .,;")
    if not (old and new):
        opener = clauses.find(clauses.QUALIFIERS, (old or new).lower().split()[:-1], 0)
        what = _QUALIFIERS[opener.name] if opener else ""
        return f"{'adds' if new else 'drops'} {what}{quoted(old or new)}"
    was, now = (force_of(terms[0]) if len(terms) == 1 else None for terms in diff.sides(edit))
    if was and now and was != now:
        return f"now {now} ({quoted(new)}), was {was} ({quoted(old)})"
    return f"now {quoted(new)}, was {quoted(old)}"


def _quotes(diff: WordDiff, edit: Edit) -> tuple[str, str]:
    old, new = _whole_phrases(diff, edit)
    return _text(diff, OLD, old), _text(diff, NEW, new)


def _text(diff: WordDiff, side: int, places: range) -> str:
    phrase = diff.phrase(side, places)
    text = phrase.text if phrase else ""
    return text.strip(" ,;").removeprefix(". ") or text


def _whole_phrases(diff: WordDiff, edit: Edit) -> tuple[range, range]:
    """An edit with the unchanged neighbours that it needs to be understood."""
    places = [edit.old, edit.new]

    def widen(back: int, ahead: int) -> bool:
        wider = [range(each.start - back, each.stop + ahead) for each in places]
        ends = (
            terms[run[0 if back else -1]].key if 0 <= run.start < run.stop <= len(terms) else side
            for side, (terms, run) in enumerate(zip(diff.terms, wider, strict=True))
        )
        if is_shared := len(set(ends)) == 1:
            places[:] = wider
        return is_shared

    def is_cut(offset: int) -> bool:
        """Whether either version's phrase goes on before it (0) or after it (-1)."""
        edges = (run[offset] - offset for run in places)
        return all(places) and any(map(_go_together, diff.terms, edges))

    def is_open() -> bool:
        """Whether either version's phrase ends in a word such as "the", "of" or "or"."""
        lasts = (terms[run[-1]] for terms, run in zip(diff.terms, places, strict=True))
        is_ended = any(t.key in _MARKS for t in diff.terms[NEW][places[NEW].stop :][:1])
        return not is_ended and any(t.key in _OPEN_ENDED for t in lasts)

    def is_idiom() -> bool:
        """As "in advance" for "in arrears"."""
        is_one_word = edit.kind is Kind.TERM and len(edit.old) == len(edit.new) == 1
        before = diff.terms[NEW][: edit.new.start][-1:]
        return is_one_word and any(term.key in ("in", "on", "at") for term in before)

    old, new = ([term.key for term in side if term.key not in _MARKS] for side in diff.sides(edit))
    if old == new and len(old) < max(len(edit.old), len(edit.new)):  # only punctuation differs
        widen(1, 0)
        widen(0, 1)
        return places[OLD], places[NEW]
    if (old + new)[:1] in (["not"], ["'s"]) or {*old, *new} <= {"and", "or", "/"} or is_idiom():
        widen(1, 0)
    is_slight = not any(_has_content(term) for side in diff.sides(edit) for term in side)
    if is_slight and not all(places):
        widen(0, 1)
    while all(places) and is_open() and widen(0, 1):
        pass
    while is_cut(0) and widen(1, 0):
        pass
    while is_cut(-1) and widen(0, 1):
        pass
    return places[OLD], places[NEW]


def _has_content(term: Term) -> bool:
    return term.kind not in (Kind.OTHER, Kind.PUNCTUATION)


def _go_together(terms: Sequence[Term], place: int) -> bool:
    """Whether a term is in one phrase with the one before: "£53 per month", "clause 6"."""
    if not 0 < place < len(terms):
        return False
    first, second = terms[place - 1], terms[place]
    if first.key in _MARKS or second.key in _MARKS:
        return False
    if first.end == second.start or "per" in (first.key, second.key):
        return True
    if second.kind is Kind.NUMBER:
        is_measure = any(term.kind is Kind.UNIT for term in terms[place + 1 : place + 2])
        return (_is_label(first) and not is_measure) or (
            first.kind is Kind.UNIT and first.text.isupper()
        )
    if first.kind is Kind.NUMBER:
        is_counted = second.kind is Kind.TERM and second.key.endswith("s")
        return second.kind is Kind.UNIT or (
            is_counted and not (place > 1 and _is_label(terms[place - 2]))
        )
    return _is_label(first) and _is_label(second) and first.kind is second.kind is Kind.NAME


def _is_label(term: Term) -> bool:
    is_name = term.kind is Kind.NAME and term.key not in words.STOP_WORDS
    return is_name or term.key.removesuffix("s") in words.DIVISIONS
