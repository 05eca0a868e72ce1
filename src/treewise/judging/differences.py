"""The words in which two texts differ, for an answer that has no proof to show."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from treewise.logic.proof.reasons import quote
from treewise.results import Phrase, Step
from treewise.syntax.sentence import Sentence

_MOST_QUOTED = 3
# With more in common, the second text is an edit of the first. With less, it is another text.
_SHARE_KEPT_BY_AN_EDIT = 0.6


def changed_words(first: Sentence, second: Sentence) -> list[Step]:
    """Each run of words that goes, comes or is replaced, as a step whose effect is not known."""
    return list(_steps(first, second, _matcher(first, second)))


def describe_difference(first: Sentence, second: Sentence) -> str:
    """One sentence, or nothing if the words are the same."""
    matcher = _matcher(first, second)
    if matcher.ratio() >= _SHARE_KEPT_BY_AN_EDIT:
        return _listed("The second text", [s.description for s in _steps(first, second, matcher)])
    return _listed("The first text does not have", list(map(quote, _new_phrases(first, second))))


def _matcher(first: Sentence, second: Sentence) -> SequenceMatcher[str]:
    return SequenceMatcher(None, first.norms, second.norms, autojunk=False)


def _steps(first: Sentence, second: Sentence, matcher: SequenceMatcher[str]) -> Iterator[Step]:
    for action, *bounds in matcher.get_opcodes():
        if action == "equal":
            continue
        old, new = _phrase(first, *bounds[:2]), _phrase(second, *bounds[2:])
        quotes = [quote(phrase.text) for phrase in (new, old) if phrase]
        wording = "has {} for {}" if old and new else "adds {}" if new else "drops {}"
        yield Step(
            kind="wording",
            old=old,
            new=new,
            relation=None,
            polarity="=",
            operators=[],
            fact=None,
            projected=None,
            truth=None,
            description=wording.format(*quotes),
        )


def _phrase(text: Sentence, start: int, stop: int) -> Phrase | None:
    if start == stop:
        return None
    first, last = text.tokens[start], text.tokens[stop - 1]
    return Phrase(text=text.phrase(start, stop), start=first.start, end=last.end)


def _new_phrases(first: Sentence, second: Sentence) -> Iterator[str]:
    known = set(first.norms)

    def is_new(position: int) -> bool:
        return second.norms[position] not in known and any(map(str.isalnum, second.norms[position]))

    for are_new, (*positions,) in groupby(range(len(second.norms)), is_new):
        if are_new:
            yield second.phrase(positions[0], positions[-1] + 1)


def _listed(opening: str, items: list[str]) -> str:
    n_more = len(items) - _MOST_QUOTED
    shown = items[:_MOST_QUOTED] + [f"and {n_more} more"] * (n_more > 0)
    return f"{opening} {', '.join(shown)}." if shown else ""
