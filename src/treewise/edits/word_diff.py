"""Which terms differ between two texts, and what kind of difference each is."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise, product
from typing import NamedTuple

from treewise.edits.terms import Kind, Term, terms_of
from treewise.english import dictionary, words
from treewise.results import Phrase
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

OLD, NEW = 0, 1

_FEWEST_WORDS_IN_A_STYLE = 3
# In a standard, these bind only in capitals (RFC 8174).
_NORMATIVE = words.MODAL_VERBS | {"required", "recommended", "optional"}


class Edit(NamedTuple):
    """`old` and `new` are places among each text's terms. One is empty if terms come or go."""

    kind: Kind
    old: range
    new: range


class WordDiff:
    """The edits that lead from one text to another. It describes them and judges nothing."""

    def __init__(self, old: Sentence | str, new: Sentence | str) -> None:
        sentences = [
            Sentence(text, tuple(tokenise(text))) if isinstance(text, str) else text
            for text in (old, new)
        ]
        self.texts = [sentence.text for sentence in sentences]
        self.terms = list(map(terms_of, sentences))
        old_keys, new_keys = ([term.key for term in terms] for terms in self.terms)
        self._matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)

    @cached_property
    def edits(self) -> list[Edit]:
        edits: list[Edit] = []
        for action, *bounds in self._matcher.get_opcodes():
            old, new = range(*bounds[:2]), range(*bounds[2:])
            if action == "equal":
                edits += self._respellings(old, new)
            else:
                edits.append(Edit(self._kind(old, new), old, new))
        return edits

    @property
    def kinds(self) -> set[Kind]:
        return {edit.kind for edit in self.edits}

    @property
    def content_edits(self) -> list[Edit]:
        """Without those of function words and notation."""
        return [edit for edit in self.edits if edit.kind not in (Kind.OTHER, Kind.NOTATION)]

    @property
    def share_kept(self) -> float:
        return self._matcher.ratio()

    def sides(self, edit: Edit) -> tuple[list[Term], list[Term]]:
        return [self.terms[OLD][n] for n in edit.old], [self.terms[NEW][n] for n in edit.new]

    def phrase(self, side: int, places: range) -> Phrase | None:
        if not places:
            return None
        start, end = self.terms[side][places[0]].start, self.terms[side][places[-1]].end
        return Phrase(text=self.texts[side][start:end], start=start, end=end)

    def phrases(self, edit: Edit) -> tuple[Phrase | None, Phrase | None]:
        return self.phrase(OLD, edit.old), self.phrase(NEW, edit.new)

    def _kind(self, old: range, new: range) -> Kind:
        """The first kind whose terms, in order, mean one thing before and another after."""
        sides = before, after = self.sides(Edit(Kind.OTHER, old, new))
        present = {term.kind for term in before + after}
        changed = {kind for kind in present if _meanings(before, kind) != _meanings(after, kind)}
        if Kind.TERM in changed and _has_opposites(*sides):
            return Kind.NEGATION
        if Kind.MODAL in changed and _is_negated(before) != _is_negated(after):
            return Kind.NEGATION
        if {term.key for term in before + after} == {".", "?"}:
            return Kind.PUNCTUATION
        if _moves_an_apostrophe(before, after) or _moves_an_apostrophe(after, before):
            return Kind.NUMBER
        # Commas come and go with the words that they set off, so those are not counted.
        has_words = any(term.key[0].isalnum() for term in before + after)
        if has_words and self._n_meaningful_pauses(OLD, old) == self._n_meaningful_pauses(NEW, new):
            changed.discard(Kind.PUNCTUATION)
        changed.discard(Kind.NOTATION)
        return next((kind for kind in Kind if kind in changed), Kind.OTHER)

    def _n_meaningful_pauses(self, side: int, places: range) -> int:
        """As in "No, refunds ..." and "Staff, who drive, ..."."""
        nearby = self.terms[side][max(places.start - 1, 0) : places.stop + 1]
        return sum(
            (first.kind is Kind.NEGATION and second.kind is Kind.PUNCTUATION)
            or (first.kind is Kind.PUNCTUATION and second.key in words.RELATIVE_PRONOUNS)
            for first, second in pairwise(nearby)
        )

    def _respellings(self, old: range, new: range) -> Iterator[Edit]:
        """Capitals alone can make another unit or name: Mb and MB, services and Services."""
        for i, j in zip(old, new, strict=True):
            before, after = self.terms[OLD][i], self.terms[NEW][j]
            if before.text != after.text:
                kind = Kind.NOTATION if before.kind in (Kind.NUMBER, Kind.NOTATION) else Kind.OTHER
                if before.text.lower() == after.text.lower() and self._has_mixed_case:
                    kind = _kind_of_recasing(before, after, 0 in (i, j))
                yield Edit(kind, range(i, i + 1), range(j, j + 1))

    @cached_property
    def _has_mixed_case(self) -> bool:
        """Not if a text is typed all in capitals, or with none."""
        return not any(
            (text.isupper() or text.islower())
            and sum(map(str.isalpha, text.split())) >= _FEWEST_WORDS_IN_A_STYLE
            for text in self.texts
        )


def _kind_of_recasing(old: Term, new: Term, opens_a_text: bool) -> Kind:
    if opens_a_text and old.text[1:] == new.text[1:]:
        return Kind.OTHER
    if old.text.isupper() != new.text.isupper() and _NORMATIVE.intersection(old.key.split()):
        return Kind.MODAL
    return next(
        (kind for kind in (Kind.UNIT, Kind.NAME) if kind in (old.kind, new.kind)), Kind.OTHER
    )


def _moves_an_apostrophe(one: Sequence[Term], many: Sequence[Term]) -> bool:
    """As from "employee's" to "employees'"."""
    is_plural = any(a.key.endswith("s") and b.key == "'" for a, b in pairwise(many))
    return is_plural and any(term.key == "'s" for term in one)


def _meanings(terms: Sequence[Term], kind: Kind) -> list[str]:
    return [term.meaning for term in terms if term.kind is kind]


def _is_negated(terms: Sequence[Term]) -> bool:
    return any(words.NEGATIONS.intersection(term.meaning.split()) for term in terms)


def _has_opposites(old: Sequence[Term], new: Sequence[Term]) -> bool:
    pairs = product(*(set(_meanings(terms, Kind.TERM)) for terms in (old, new)))
    return any(dictionary.are_opposites(*pair) for pair in pairs)
