"""Which differences between two texts are known to be of wording alone."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from treewise.edits.terms import Kind, Term
from treewise.edits.word_diff import NEW, OLD, Edit, WordDiff
from treewise.english import equivalents, words
from treewise.english.wordnet import NOUN, bundled_wordnet
from treewise.judging.word_order import is_rearranged
from treewise.logic.amounts import Amount, read_amount, read_moment, value_in

_LONGEST_PHRASE, _LONGEST_INITIALS = 7, 4
_PAUSES = frozenset(". , ; : ( ) [ ] --".split())
_PERIODS = frozenset("hour day week month year".split())
_CURRENCY_CODES = ("usd", "eur", "gbp")
# What may come or go in mending the grammar.
_GRAMMAR = words.ARTICLES | words.BE | {"that", "of", "as", "-", '"', "'"}
_OPENS_A_SUBJECT = words.ARTICLES | words.DEFINITES - {"that"} | {"there"}
_QUALIFYING = (
    words.SUBORDINATORS | words.FRONTED | words.FUNCTION_WORDS - words.BE - words.HAVE
) | {"only", "except", "including", "other than", "without", "provided that", "subject to"}
_INTERCHANGEABLE = (
    _PAUSES,
    {"fewer", "less"},
    {"the", "this", "these"},
    {"which", "that"},
    {"who", "whom", "that"},
)


class Item(NamedTuple):
    """A word, a set phrase or an amount, at `text[start:end]`. `key` is its plainest spelling."""

    key: str
    start: int
    end: int
    kind: Kind
    meaning: str
    amount: Amount | None = None


class Difference(NamedTuple):
    """Places among each text's items. One is empty if items come or go."""

    old: range
    new: range


class Wording:
    """Two texts in their plainest spelling, and what still differs between them."""

    def __init__(self, diff: WordDiff) -> None:
        self.diff = diff
        self.items = [_items(_terms(diff, side)) for side in (OLD, NEW)]
        self._keys = [[item.key for item in items] for items in self.items]
        matcher = SequenceMatcher(None, self._keys[OLD], self._keys[NEW], autojunk=False)
        self._edits = [
            Difference(range(*bounds[:2]), range(*bounds[2:]))
            for action, *bounds in matcher.get_opcodes()
            if action != "equal"
        ]

    @cached_property
    def is_same(self) -> bool:
        """They differ only in notation, or in phrases that the table lists as equivalent."""
        return all(
            len(edit.old) == len(edit.new) and all(map(_is_same_amount, *self.sides(edit)))
            for edit in self._edits
        )

    @cached_property
    def differences(self) -> list[Difference]:
        """Those that spelling, grammar and word order do not account for."""
        return [] if self.is_rearranged else self._beyond_grammar

    @cached_property
    def is_rearranged(self) -> bool:
        return bool(self._beyond_grammar) and is_rearranged(*self._keys)

    @property
    def edits_that_matter(self) -> list[Edit]:
        """The edits of `diff` that make up the `differences`."""
        changed = [
            {
                character
                for difference in self.differences
                for item in self.sides(difference)[side]
                for character in range(item.start, item.end)
            }
            for side in (OLD, NEW)
        ]
        return [
            edit
            for edit in self.diff.edits
            if any(t.start in changed[s] for s in (OLD, NEW) for t in self.diff.sides(edit)[s])
        ]

    @cached_property
    def _beyond_grammar(self) -> list[Difference]:
        return [edit for edit in self._edits if not self._is_grammar(edit)]

    @property
    def changes_tense(self) -> bool:
        """The logic reads past a tense, but "is insured" is not "was insured"."""
        return any(
            equivalents.base_forms(old.key) & equivalents.base_forms(new.key)
            and equivalents.is_past(old.key) != equivalents.is_past(new.key)
            for olds, news in map(self.sides, self.differences)
            if len(olds) == len(news)
            for old, new in zip(olds, news, strict=True)
        )

    @property
    def changes_an_amount(self) -> bool:
        """One amount for another, with no word beside it changed that could make up for that."""
        return any(
            old and new and all(item.kind is Kind.NUMBER for item in old + new)
            for old, new in map(self.sides, self.differences)
        )

    def sides(self, edit: Difference) -> tuple[list[Item], list[Item]]:
        return [self.items[OLD][n] for n in edit.old], [self.items[NEW][n] for n in edit.new]

    def _is_grammar(self, edit: Difference) -> bool:
        old, new = self.sides(edit)
        is_owner = self._keys[OLD][edit.old.stop :][:1] == ["'s"]  # "employee's" and "employees'"
        if len(old) == len(new):
            if all(self._is_same_word(a, b, is_owner) for a, b in zip(old, new, strict=True)):
                return True
            if words.BE.issuperset(item.key for item in old + new):
                return False
        if _is_one_compound(old, new):
            return True
        old, new = (list(self._needed(side, edit[side])) for side in (OLD, NEW))
        is_after_a_modal = all(len(side) == 2 and side[0].kind is Kind.MODAL for side in (old, new))
        if is_after_a_modal and equivalents.base_forms(old[1].key) & equivalents.base_forms(
            new[1].key
        ):
            old, new = old[:1], new[:1]  # "shall not sell" and "is prohibited from selling"
        return len(old) == len(new) and all(
            self._is_same_word(a, b, is_owner) for a, b in zip(old, new, strict=True)
        )

    def _needed(self, side: int, places: range) -> Iterator[Item]:
        keys = self._keys[side]
        for place in places:
            item = self.items[side][place]
            is_spare = item.key in _GRAMMAR or _is_spare_comma(
                keys, place, is_strict=self._has_a_modal
            )
            if not is_spare or item.kind is Kind.SIGN:
                yield item

    def _is_same_word(self, old: Item, new: Item, is_owner: bool) -> bool:
        first, second = old.key, new.key
        if first == second or _is_same_amount(old, new):
            return True
        if old.kind is new.kind is Kind.MODAL:
            return old.meaning == new.meaning and (first + second).islower()
        if Kind.SIGN in (old.kind, new.kind):
            return False
        if old.kind is new.kind is Kind.NAME and first.lower() == second.lower():
            return len(first) > _LONGEST_INITIALS and first[0] == second[0]  # "GitHub", "Github"
        if any({first, second} <= group for group in _INTERCHANGEABLE):
            return True
        if equivalents.is_past(first) != equivalents.is_past(second) or old.kind is not new.kind:
            return False
        if old.kind is Kind.OTHER:
            return any({first, second} <= verb for verb in (words.BE, words.HAVE, words.DO))
        if old.kind is not Kind.TERM:
            return False
        if equivalents.are_inflections(first, second):
            is_noun = bundled_wordnet().common_senses(min(first, second, key=len), NOUN)
            is_plural = first.endswith("s") != second.endswith("s")
            return not (is_noun and is_plural and (is_owner or self._counts_its_nouns))
        tests = equivalents.are_synonyms, equivalents.are_spellings, equivalents.mends_a_typo
        return any(test(first, second) for test in tests)

    @cached_property
    def _counts_its_nouns(self) -> bool:
        """Singular and plural differ in a rule, and where "a" comes or goes with them."""
        old, new = (sum(key in words.INDEFINITE_ARTICLES for key in keys) for keys in self._keys)
        return old != new or self._has_a_modal

    @cached_property
    def _has_a_modal(self) -> bool:
        return any(each.kind is Kind.MODAL or each.key == "will" for each in self.items[NEW])


def _terms(diff: WordDiff, side: int) -> list[Term]:
    """A word keeps its capitals where those change its meaning, as in "MB" and "Mb"."""
    terms = list(diff.terms[side])
    for edit in diff.content_edits:
        old, new = ([term.key for term in each] for each in diff.sides(edit))
        for place in (edit.old, edit.new)[side] if old == new else ():
            terms[place] = terms[place]._replace(key=terms[place].text)
    return terms[:-1] if terms and terms[-1].key in (".", "!") else terms


def _items(terms: Sequence[Term]) -> list[Item]:
    plain = list(_in_plain_phrases(terms))
    keys = [item.key for item in plain]
    for place, key in enumerate(keys[:-1]):
        if key in _CURRENCY_CODES and plain[place + 1].kind is Kind.NUMBER:
            keys[place : place + 2] = keys[place + 1], key
    items: list[Item] = []
    place = 0
    while place < len(plain):
        if keys[place] in words.INDEFINITE_ARTICLES and _PERIODS.intersection(
            keys[place + 1 :][:1]
        ):
            keys[place] = "1"
        item, moment = plain[place], read_moment(keys, place)
        is_moment = moment and (moment.stop > place + 1 or not item.key.isalnum())
        amount = moment if is_moment else read_amount(keys, place)
        if amount and not amount.is_count:
            key = f"{amount.value} {amount.unit} {amount.tag} {amount.days}"
            item = Item(key, item.start, plain[amount.stop - 1].end, Kind.NUMBER, key, amount)
            place = amount.stop
        else:
            item, place = item._replace(amount=amount), place + 1
        items.append(item)
        # As contracts write "five percent (5%)".
        if len(items) > 3 and [each.key for each in items[-3:]] == ["(", items[-4].key, ")"]:
            items[-4:] = [items[-4]._replace(end=item.end)]
    return items


def _in_plain_phrases(terms: Sequence[Term]) -> Iterator[Item]:
    keys, start = [term.key for term in terms], 0
    while start < len(terms):
        term, key, stop = terms[start], keys[start], start + 1
        for end in range(min(start + _LONGEST_PHRASE, len(keys)), start, -1):
            if plain := equivalents.PLAIN_PHRASES.get(" ".join(keys[start:end])):
                key, stop = plain, end
                break
        if key == "'" and term.kind is Kind.OTHER and keys[start - 1].endswith("s"):
            key = "'s"
        # The reader of amounts takes "per year" as two words, and the table may give two.
        for part in key.split() if key.startswith(("per ", "the ")) else [key]:
            yield Item(part, term.start, terms[stop - 1].end, term.kind, term.meaning)
        start = stop


def _is_same_amount(old: Item, new: Item) -> bool:
    first, second = old.amount, new.amount
    if not (first and second and first.unit and first.days == second.days):
        return False
    # A "b" may be a bit or a byte, and a kilobyte 1000 or 1024 of them.
    return "byte" not in first.unit and value_in(first, second) == second.value


def _is_spare_comma(keys: Sequence[str], place: int, *, is_strict: bool) -> bool:
    """Not one that may part a list's items, or say how far back a qualifier reaches.

    If `is_strict`, only one after an opening phrase or before the last of a list of single words.
    """
    if keys[place] not in (",", ":") or not 0 < place < len(keys) - 1:
        return False
    previous, following = keys[place - 1], keys[place + 1]
    if following in ("and", "or"):
        return place > 1 and keys[place - 2] == ","
    if previous in words.NEGATIONS or following in _OPENS_A_SUBJECT:
        return previous not in words.NEGATIONS
    is_in_a_list = not {"and", "or", ","}.isdisjoint(keys[place + 1 : place + 4])
    may_qualify = following in _QUALIFYING or equivalents.is_past(following)
    return not (is_strict or is_in_a_list or may_qualify or previous[-1].isdigit())


def _is_one_compound(old: Sequence[Item], new: Sequence[Item]) -> bool:
    """As "data base" and "database". But "re-sign" is not "resign", nor "any one" "anyone"."""
    keys = [item.key for item in (*old, *new)]
    is_plain = all(item.kind in (Kind.TERM, Kind.NAME) for item in (*old, *new)) or (
        "-" in keys and all(item.kind not in (Kind.SIGN, Kind.NUMBER) for item in (*old, *new))
    )
    first, second = ("".join(item.key for item in side).replace("-", "") for side in (old, new))
    return is_plain and first == second and not any(key.startswith("re-") for key in keys)
