"""Which words differ between two texts, and which of those edits cannot change the meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

from treewise.documents.wording.terms import adds_an_s, are_alike, terms_of
from treewise.english import word_classes
from treewise.findings import WordChange
from treewise.results import Phrase
from treewise.syntax.tokeniser import Token

OLD, NEW = 0, 1

_FILLERS = word_classes.ARTICLES | {"that", "which", "'s", "of", "please", "hereby"}
_SEPARATOR = re.compile(r"[,;]|\b(?:and|or)\b")
_ORDER_MATTERS = frozenset("respectively order then first last finally priority sequence".split())
_CLAUSE_WORDS = word_classes.NEGATIONS.union(word_classes.MODALS, ("i", "we", "you"))
_MOST_SHARED_WORDS = 3  # at the start or the end of two items that change places


class Edit(NamedTuple):
    """Places among the two texts' terms."""

    old: range
    new: range
    is_slight: bool = False


class Wording:
    """Two texts, term against term. Case and punctuation are no difference.

    `author` is the name, in lower case, for which "we" stands.
    """

    def __init__(self, old: str, new: str, author: str | None = None) -> None:
        self.texts = old, new
        self.terms = terms_of(old), terms_of(new)
        self.author = author
        self._norms = [[term.norm for term in side] for side in self.terms]

    @cached_property
    def edits(self) -> list[Edit]:
        return self._with_phrases_whole([part for each in self._raw for part in self._split(each)])

    @cached_property
    def real_edits(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.is_slight]

    def sides(self, edit: Edit) -> tuple[list[Token], list[Token]]:
        return [self.terms[OLD][n] for n in edit.old], [self.terms[NEW][n] for n in edit.new]

    def phrase(self, side: int, places: range) -> Phrase | None:
        if not places:
            return None
        start, end = self.terms[side][places[0]].start, self.terms[side][places[-1]].end
        return Phrase(text=self.texts[side][start:end], start=start, end=end)

    def changes(self) -> list[WordChange]:
        return [
            WordChange(old=self.phrase(OLD, edit.old), new=self.phrase(NEW, edit.new))
            for edit in self.edits
        ]

    def old_with_slight_edits(self) -> str:
        """To be judged against the new text, so that only the real edits are in question."""
        text = self.texts[OLD]
        for edit, change in reversed(list(zip(self.edits, self.changes(), strict=True))):
            if edit.is_slight and change.old and change.new:
                text = text[: change.old.start] + change.new.text + text[change.old.end :]
        return text

    @cached_property
    def is_reordered_list(self) -> bool:
        """Whether the items of one list in the sentence changed places, and nothing else."""
        old, new = self._norms
        if Counter(old) != Counter(new) or old == new or _ORDER_MATTERS.intersection(old):
            return False
        differing = [n for n, pair in enumerate(zip(old, new, strict=True)) if pair[0] != pair[1]]
        stretches = (
            range(max(differing[0] - before, 0), min(differing[-1] + after + 1, len(old)))
            for before, after in product(range(_MOST_SHARED_WORDS + 1), repeat=2)
        )
        return any(map(self._holds_the_same_items, stretches))

    def _holds_the_same_items(self, places: range) -> bool:
        """Two items must end their clause: in "free for cats and dogs pay" they are no list."""
        stretches = (
            text[terms[places[0]].start : terms[places[-1]].end].lower()
            for text, terms in zip(self.texts, self.terms, strict=True)
        )
        old, new = (sorted(filter(None, map(str.split, _SEPARATOR.split(s)))) for s in stretches)
        rest = self._norms[OLD][places.start :]
        is_closed = len(old) > 2 or self.texts[OLD][self.terms[OLD][places[-1]].end :][:1] != " "
        has_one_link = len({"and", "or"}.intersection(rest)) == 1
        has_clauses = not _CLAUSE_WORDS.isdisjoint(rest[: len(places)])
        return old == new and is_closed and has_one_link and not has_clauses

    @cached_property
    def _raw(self) -> list[Edit]:
        old, new = self._norms
        opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        edits = [Edit(range(*op[1:3]), range(*op[3:])) for op in opcodes if op[0] != "equal"]
        limits = [edit.old.start for edit in edits[1:]] + [len(old)]
        return [self._slid(edit, limit) for edit, limit in zip(edits, limits, strict=False)]

    def _slid(self, edit: Edit, limit: int) -> Edit:
        """Of "A [or B A]" and "[A or B] A", the one that comes later reads better."""
        side = OLD if edit.old else NEW
        norms = self._norms[side]
        while not (edit.old and edit.new) and edit.old.stop < limit:
            places = (edit.old, edit.new)[side]
            if (
                norms[places.start] != norms[places.stop]
                or norms[places.start] in word_classes.LINKS
            ):
                break
            old, new = (range(each.start + 1, each.stop + 1) for each in (edit.old, edit.new))
            edit = Edit(old, new)
        return edit

    def _split(self, edit: Edit) -> Iterator[Edit]:
        """The slight edits at either end are set apart from the real one between them."""
        if self._is_respaced(edit):
            yield edit._replace(is_slight=True)
            return
        old, new = (self._weighty(side, each) for side, each in enumerate((edit.old, edit.new)))
        head = list(takewhile(self._say_the_same, zip(old, new, strict=False)))
        rests = (reversed(each[len(head) :]) for each in (old, new))
        tail = list(takewhile(self._say_the_same, zip(*rests, strict=False)))
        if len(old) == len(new) == len(head):
            yield edit._replace(is_slight=True)
            return
        starts, stops = (edit.old.start, edit.new.start), (edit.old.stop, edit.new.stop)
        after_head = (head[-1][OLD] + 1, head[-1][NEW] + 1) if head else starts
        cuts = starts, after_head, tail[-1] if tail else stops, stops
        for part in range(3):
            (old_start, new_start), (old_stop, new_stop) = cuts[part : part + 2]
            if cuts[part] != cuts[part + 1]:
                yield Edit(range(old_start, old_stop), range(new_start, new_stop), part != 1)

    def _is_respaced(self, edit: Edit) -> bool:
        old, new = ("".join(term.norm for term in side) for side in self.sides(edit))
        is_one_each = len(edit.old) == len(edit.new) == 1
        is_same = old.replace("-", "") == new.replace("-", "")
        return is_same and not is_one_each and old[:1].isalpha()

    def _weighty(self, side: int, places: range) -> list[int]:
        """Without articles and the like, or the author's name in front of a name of its own."""

        def is_filler(term: Token, following: Sequence[Token]) -> bool:
            if term.norm == "a":  # as in "Schedule A", or in "a few" beside "few"
                is_letter = term.text == "A" and term.start > 0
                return not is_letter and not any(t.norm in ("few", "little") for t in following)
            is_brand = term.norm in (self.author, "our") and self.texts[side][term.end :][:1] == " "
            return term.norm in _FILLERS or (is_brand and any(t.text.istitle() for t in following))

        terms = self.terms[side]
        return [n for n in places if not is_filler(terms[n], terms[n + 1 : n + 2])]

    def _say_the_same(self, places: tuple[int, int]) -> bool:
        pair = old, new = self.terms[OLD][places[OLD]], self.terms[NEW][places[NEW]]
        for side in (OLD, NEW):
            is_one = self._norms[side][: places[side]][-1:] in (["a"], ["an"])
            if is_one and adds_an_s(pair[side], pair[1 - side]):  # "a guest" is not "guests"
                return False
        return are_alike(old, new) or (old.norm, new.norm) in self._renamings

    @cached_property
    def _renamings(self) -> set[tuple[str, str]]:
        """A party's pronouns and its names, unless the two change places or stand side by side."""
        found: set[tuple[str, str]] = set()
        for pronouns, names in (
            (word_classes.WE, {self.author, "company"}),
            (word_classes.YOU, word_classes.READERS),
        ):
            n_pronouns, n_names = (
                [sum(norm in group for norm in side) for side in self._norms]
                for group in (pronouns, names)
            )
            is_mixed = pronouns is word_classes.YOU and any(map(min, n_pronouns, n_names))
            is_swap = n_pronouns[OLD] == n_pronouns[NEW]
            if not (is_mixed or is_swap):
                pairs = set(product(pronouns, filter(None, names)))
                is_named = n_pronouns[NEW] < n_pronouns[OLD]
                found |= pairs if is_named else {(name, pronoun) for pronoun, name in pairs}
        return found

    def _with_phrases_whole(self, edits: list[Edit]) -> list[Edit]:
        """Edits that only a function word keeps apart read better as one."""
        joined = edits[:1]
        for edit in edits[1:]:
            last = joined[-1]
            between = self._norms[OLD][last.old.stop : edit.old.start]
            is_one = len(between) == 1 and between[0] in word_classes.LINKS | word_classes.ARTICLES
            if is_one and not (edit.is_slight or last.is_slight):
                old, new = (
                    range(last.old.start, edit.old.stop),
                    range(last.new.start, edit.new.stop),
                )
                joined[-1] = Edit(old, new)
            else:
                joined.append(edit)
        return joined
