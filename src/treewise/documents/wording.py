"""Which words differ between two texts, whether that could matter, and how to say it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from rapidfuzz.distance import OSA

from treewise.documents import words
from treewise.documents.words import ARTICLES, LIMITS, MODALS, NEGATIONS, numbers_in, words_of
from treewise.findings import WordChange
from treewise.logic.quantities.numerals import is_numeral
from treewise.results import Phrase
from treewise.syntax.tokeniser import Token

_ENUMERATOR = re.compile(r"(?<!\S)\((?:[a-h]|[ivx]{1,4}|\d)\)(?= )")
_AFTER_A_REFERENCE = re.compile(r"(?i)\b(?:section|clause|paragraph|item|in|under|see|of)s? $")
_UNIT = re.compile(r"(?:(?<=\d)|(?<=\d ))[kKmMG](?:[bB](?:ps)?|Wh?|V|Hz)\b")
_SHORTEST_TYPO = 5
_MOST_DESCRIBED, _LONGEST_QUOTE = 3, 70


@dataclass(frozen=True)
class Edit:
    """Slices of the two texts' words."""

    old: slice
    new: slice


class Wording:
    """Two texts, word against word. Case and punctuation are no difference."""

    def __init__(self, old: str, new: str) -> None:
        self._texts = old, new
        self._words = _compared_words(old), _compared_words(new)
        self._norms = tuple([word.norm for word in side] for side in self._words)

    @cached_property
    def edits(self) -> list[Edit]:
        """Edits that only a function word keeps apart read better as one."""
        edits: list[Edit] = []
        matcher = SequenceMatcher(None, self._norms[0], self._norms[1], autojunk=False)
        for tag, *bounds in matcher.get_opcodes():
            if tag == "equal":
                continue
            edit = Edit(slice(*bounds[:2]), slice(*bounds[2:]))
            between = self._norms[0][edits[-1].old.stop : edit.old.start] if edits else []
            is_one = len(between) == 1 and between[0] in words.LINKS | ARTICLES
            if is_one and not (self._is_slight(edit) or self._is_slight(edits[-1])):
                last = edits.pop()
                edit = Edit(slice(last.old.start, bounds[1]), slice(last.new.start, bounds[3]))
            edits.append(edit)
        return edits

    @cached_property
    def real_edits(self) -> list[Edit]:
        return [edit for edit in self.edits if not self._is_slight(edit)]

    def changes(self) -> list[WordChange]:
        return [
            WordChange(old=self._phrase(0, edit.old), new=self._phrase(1, edit.new))
            for edit in self.edits
        ]

    def harmless_difference(self) -> str | None:
        """Says what differs, if the words alone show that the meaning is the same."""
        if not self.edits:
            return "Only punctuation, capitals or numbering changed."
        if not self.real_edits:
            return f"Only spelling or grammar changed: {self._listed(self.edits)}."
        return None

    def is_risky(self) -> bool:
        """Whether a number, negation, modal or limit changed, which a network can overlook."""
        return Counter(_risky(self._norms[0])) != Counter(_risky(self._norms[1]))

    def summary(self) -> str:
        listed = self._listed(self.real_edits or self.edits)
        return f"{listed[:1].upper()}{listed[1:]}."

    def contrast(self) -> str | None:
        """The words in which two statements differ, if they are few."""
        quotes = [self._quotes(edit) for edit in self.real_edits]
        if not 0 < len(quotes) < _MOST_DESCRIBED:
            return None
        return "; ".join(
            f"one says {old}, the other {new}" if old and new else f"only one says {old or new}"
            for old, new in quotes
        )

    def _sides(self, edit: Edit) -> tuple[list[str], list[str]]:
        return self._norms[0][edit.old], self._norms[1][edit.new]

    def _is_slight(self, edit: Edit) -> bool:
        old, new = ([w for w in side if w not in ARTICLES] for side in self._sides(edit))
        if any(map(is_numeral, old + new)):
            are_numbers = all(map(is_numeral, old + new))
            return are_numbers and list(numbers_in(old)) == list(numbers_in(new))
        if "".join(old) == "".join(new):
            return True
        return len(old) == len(new) and all(map(_is_respelling, old, new))

    def _phrase(self, side: int, place: slice) -> Phrase | None:
        if not (found := self._words[side][place]):
            return None
        start, end = found[0].start, found[-1].end
        return Phrase(text=self._texts[side][start:end], start=start, end=end)

    def _quotes(self, edit: Edit) -> tuple[str, str]:
        """A number is quoted with its unit, and "n't" with its verb."""
        old, new = self._sides(edit)
        before = self._norms[0][: edit.old.start][-1:]
        after = self._norms[0][edit.old.stop :][:1]
        is_number = bool(old and new) and is_numeral(old[-1]) and is_numeral(new[-1])
        back = bool(before) and (old + new)[0] in ("not", "'s")
        back |= is_number and before in (["$"], ["€"], ["£"])
        ahead = is_number and bool(after) and after[0] not in words.FUNCTION_WORDS
        phrases = (
            self._phrase(side, slice(place.start - back, place.stop + ahead))
            for side, place in enumerate((edit.old, edit.new))
        )
        first, second = (_quoted(phrase.text) if phrase else "" for phrase in phrases)
        return first, second

    def _described(self, edit: Edit) -> str:
        old, new = self._quotes(edit)
        if not (old and new):
            return f"adds {new}" if new else f"drops {old}"
        forces = [MODALS.get(" ".join(side)) for side in self._sides(edit)]
        is_negated = NEGATIONS.intersection(self._norms[0] + self._norms[1])
        if all(forces) and forces[0] != forces[1] and not is_negated:
            return f"now {forces[1]} ({new}), was {forces[0]} ({old})"
        return f"now {new}, was {old}"

    def _listed(self, edits: Sequence[Edit]) -> str:
        """The most telling edits, in the text's order."""

        def weight(edit: Edit) -> tuple[bool, int]:
            old, new = self._sides(edit)
            return _risky(old) != _risky(new), len({*old, *new} - words.FUNCTION_WORDS)

        telling = sorted(edits, key=weight, reverse=True)[:_MOST_DESCRIBED]
        described = dict.fromkeys(self._described(edit) for edit in edits if edit in telling)
        rest = len(edits) - len(telling)
        return "; ".join([*described, *[f"and {rest} more"] * bool(rest)])


def _compared_words(text: str) -> list[Token]:
    """Without the "(a)" and "(b)" of a list. A unit keeps its case, as "mW" is not "MW"."""
    marks = [
        mark
        for mark in _ENUMERATOR.finditer(text)
        if not _AFTER_A_REFERENCE.search(text[: mark.start()])
    ]
    skipped = {mark.start() + 1 for mark in marks} if len(marks) > 1 else ()
    return [
        word._replace(norm=word.text) if _UNIT.match(text, word.start) else word
        for word in words_of(text)
        if word.start not in skipped
    ]


def _is_respelling(old: str, new: str) -> bool:
    """A typo is mended if a word that is not English becomes a very similar one that is."""
    is_close = min(len(old), len(new)) >= _SHORTEST_TYPO and OSA.distance(old, new) == 1
    return old == new or (is_close and words.is_english(new) and not words.is_english(old))


def _risky(norms: Sequence[str]) -> list[str]:
    classes = ("not" if w in NEGATIONS else MODALS.get(w) or LIMITS.get(w) for w in norms)
    return [*numbers_in(norms), *filter(None, classes)]


def _quoted(text: str) -> str:
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
    return f"“{text}”"
