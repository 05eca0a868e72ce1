"""How two words are related, by WordNet, the everyday facts and the user's own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from treewise.english import read_table
from treewise.english.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, WordNet, bundled_wordnet
from treewise.logic.lexicon.facts import EXCLUDES, KIND_OF, SAME_AS, Fact
from treewise.logic.relations import Relation

MAX_REMEMBERED = 50_000
_UNDOING = ("un", "dis", "non", "non-")
_EVERYTHING = "thing"
_OPEN_CLASSES = (NOUN, VERB, ADJECTIVE)

Node = int | str  # a WordNet sense, or a term as the facts spell it


class Term(NamedTuple):
    """A word or phrase: its spellings, the best first, and its part of speech if WordNet has it."""

    forms: tuple[str, ...]
    pos: str
    is_name: bool = False


class _Meaning(NamedTuple):
    own: frozenset[Node]
    above: frozenset[Node]  # with `own`
    opposites: frozenset[Node]
    # For each exclusive group that it falls under, the members that it falls under.
    groups: dict[int, frozenset[Node]]


class Lexicon:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.wordnet: WordNet = bundled_wordnet()
        self._parents: dict[Node, list[Node]] = defaultdict(list)
        self._groups: dict[Node, list[int]] = defaultdict(list)
        self._terms: set[str] = set()
        self._n_groups = 0
        everyday = read_table("everyday")
        for members in everyday["exclusive"]:
            self._add_group(members)
        facts = [each for fact in facts for each in fact.in_both_numbers()]
        self.fact_words = {word for fact in facts for word in f"{fact[0]} {fact[2]}".split()}
        self._without_facts = Lexicon() if facts else self
        for fact in (*_everyday_facts(everyday), *facts):
            self._add(fact)
        self._meaning = lru_cache(MAX_REMEMBERED)(self._look_up)
        self.relate = lru_cache(MAX_REMEMBERED)(self._relate_terms)

    def knows(self, term: Term) -> bool:
        return any(f in self._terms or self.wordnet.common_senses(f, term.pos) for f in term.forms)

    def is_common_word(self, word: str) -> bool:
        """Whether it means something in lower case, as "polish" does and "paris" does not."""
        senses = (s for pos in _OPEN_CLASSES for s in self.wordnet.common_senses(word, pos))
        return not self.wordnet.capitalised.issuperset(senses)

    def is_agent(self, term: Term) -> bool:
        return any(self.is_mainly(term, kind) for kind in ("person", "people", "social group"))

    def is_of_a_place(self, adjective: Term) -> bool:
        return any(sense in self.wordnet.homelands for sense in self._senses(adjective))

    def needs_a_fact(self, first: Term, second: Term, *, as_places: bool = False) -> bool:
        """Whether their relation comes from one of the user's facts."""
        without = self._without_facts.relate(first, second, as_places=as_places)
        return self.relate(first, second, as_places=as_places) is not without

    def holds_in_every_sense(
        self, first: Term, second: Term, *, as_places: bool, is_literal: bool
    ) -> bool:
        """Whether one is a kind of the other, whichever of its senses is meant.

        Unless it `is_literal`, the first may have a rare one: to run a shop is not to move it.
        """
        rare = [] if is_literal else self.wordnet.rare_senses(first.forms[0], first.pos)
        rare = [sense for sense in rare if sense not in self.wordnet.capitalised]
        return any(
            all(
                self._above([sense], specific.pos, as_places=as_places)
                & self._meaning(general, general.pos, as_places).own
                for sense in (*self._senses(specific), *rare * self.is_kind(first, second))
            )
            for specific, general in ((first, second), (second, first))
        )

    def are_opposite_degrees(self, first: str, second: str) -> bool:
        """As "taller" and "shorter" are."""
        if {first, second} in ({"more", "less"}, {"more", "fewer"}):
            return True
        a, b = (
            Term((*self.wordnet.base_forms(w, ADJECTIVE), w), ADJECTIVE) for w in (first, second)
        )
        return self.relate(a, b) is Relation.ALTERNATION

    def is_kind(self, specific: Term, general: Term) -> bool:
        return self.relate(specific, general) in (Relation.FORWARD, Relation.EQUIVALENCE)

    def is_mainly(self, term: Term, kind: str) -> bool:
        """By first senses alone: a user is a person, though a cat may be one too."""
        above = self._above(self._senses(term._replace(pos=NOUN))[:1], NOUN)
        return not above.isdisjoint(self.wordnet.common_senses(kind, NOUN)[:1])

    def _relate_terms(
        self, first: Term, second: Term, *, as_places: bool = False
    ) -> Relation | None:
        """None if nothing is known. After "in", as places, Lyon is a kind of France."""

        def related_as(pos: str) -> Relation | None:
            return _relate(
                self._meaning(first, pos, as_places), self._meaning(second, pos, as_places)
            )

        # A tagger's mistake about one of the two should not hide their relation.
        for pos in dict.fromkeys([first.pos, second.pos]):
            if relation := related_as(pos):
                # WordNet lumps shades together as adjectives, but ranks them as nouns.
                is_lumped = pos == ADJECTIVE and relation is Relation.EQUIVALENCE
                return (is_lumped and related_as(NOUN)) or relation
        if first.pos in (VERB, ADJECTIVE) and (_undoes(first, second) or _undoes(second, first)):
            return Relation.ALTERNATION
        if first.pos == second.pos == NOUN and _EVERYTHING in (first.forms[0], second.forms[0]):
            return Relation.FORWARD if second.forms[0] == _EVERYTHING else Relation.REVERSE
        return None

    def _add(self, fact: Fact) -> None:
        first, second = self._register(fact.first), self._register(fact.second)
        if fact.link == EXCLUDES:
            self._add_group([first, second])
        else:
            self._parents[first].append(second)
            self._parents[second] += [first] * (fact.link == SAME_AS)

    def _add_group(self, members: Sequence[str]) -> None:
        self._n_groups += 1
        for member in members:
            self._groups[self._register(member)].append(self._n_groups)

    def _register(self, term: str) -> str:
        """Tie a term to its main senses, so that a fact about dogs reaches poodles."""
        if term not in self._terms:
            self._terms.add(term)
            for pos in (NOUN, VERB, ADJECTIVE, ADVERB):
                for sense in self.wordnet.common_senses(term, pos)[: None if pos == VERB else 1]:
                    self._parents[sense].append(term)
        return term

    def _senses(self, term: Term) -> list[int]:
        """The common ones. For a name, those with a capital: Turkey is no bird."""
        wordnet = self.wordnet
        common = [sense for form in term.forms for sense in wordnet.common_senses(form, term.pos)]
        if not term.is_name:
            return common
        rare = [sense for form in term.forms for sense in wordnet.rare_senses(form, term.pos)]
        return [sense for sense in (*common, *rare) if sense in wordnet.capitalised][:1]

    def _look_up(self, term: Term, pos: str, as_places: bool) -> _Meaning:
        wordnet, term = self.wordnet, term._replace(pos=pos)
        # "Taller" is not "tall", so only nouns and verbs stand for their base forms.
        if term.pos != ADJECTIVE and not self.knows(term):
            bases = (base for form in term.forms for base in wordnet.base_forms(form, term.pos))
            term = term._replace(forms=(*term.forms, *bases))
        senses = self._senses(term)
        homelands = [place for sense in senses for place in wordnet.homelands.get(sense, ())]
        own = frozenset[Node]([*term.forms, *senses, *(f"of {place}" for place in homelands)])
        above = self._above(own, term.pos, as_places=as_places)
        above |= {f"of {place}" for place in self._above(homelands, NOUN, as_places=True)}

        groups: dict[int, frozenset[Node]] = defaultdict(frozenset)
        for node in above:
            for group in self._groups.get(node, ()):
                groups[group] |= {node}
        opposed = (s for s in (senses if term.pos == VERB else above) if isinstance(s, int))
        opposites = frozenset(o for sense in opposed for o in wordnet.antonyms.get(sense, ()))
        return _Meaning(own, above, opposites, groups)

    def _above(
        self, start: Iterable[Node], pos: str, *, as_places: bool = False
    ) -> frozenset[Node]:
        spelled = seen = frontier = frozenset(start)
        while frontier:
            parents: set[Node] = set()
            for node in frontier:
                parents.update(self._parents.get(node, ()))
                if isinstance(node, int):
                    parents.update(self.wordnet.parents[node])
                    parents.update(self.wordnet.regions.get(node, ()) if as_places else ())
                elif node not in spelled:
                    parents.update(self.wordnet.common_senses(node, pos)[:1])
            frontier = frozenset(parents) - seen
            seen |= frontier
        return seen


def _relate(a: _Meaning, b: _Meaning) -> Relation | None:
    within, contains = not a.above.isdisjoint(b.own), not b.above.isdisjoint(a.own)
    if within:
        return Relation.EQUIVALENCE if contains else Relation.FORWARD
    if contains:
        return Relation.REVERSE
    are_opposed = a.opposites & b.own or b.opposites & a.own or _in_one_group(a, b)
    return Relation.ALTERNATION if are_opposed else None


def _undoes(first: Term, second: Term) -> bool:
    return any(prefix + form in second.forms for prefix in _UNDOING for form in first.forms)


def _in_one_group(a: _Meaning, b: _Meaning) -> bool:
    shared = a.groups.keys() & b.groups.keys()
    return bool(shared) and any(a.groups[group].isdisjoint(b.groups[group]) for group in shared)


def _everyday_facts(table: dict[str, Any]) -> Iterator[Fact]:
    for words in table["same"]:
        yield from (Fact(first, SAME_AS, second) for first, second in pairwise(words))
    for general, kinds in table["kinds"].items():
        yield from (Fact(kind, KIND_OF, general) for kind in kinds)
