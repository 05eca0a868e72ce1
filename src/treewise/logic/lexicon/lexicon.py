"""How two words are related, by WordNet, the everyday facts and the user's own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from treewise.logic.english import read_table
from treewise.logic.lexicon.facts import EXCLUDES, KIND_OF, SAME_AS, Fact
from treewise.logic.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, WordNet, bundled_wordnet
from treewise.logic.relations import Relation

# A rare sense counts only for a word this close above it, which shows that the sense was meant.
_RARE_SENSE_REACH = 2
_MAX_REMEMBERED = 50_000
_UNDOING = ("un", "dis", "non", "non-")
_EVERYTHING = "thing"

Node = int | str  # a WordNet sense, or a term as the facts spell it


class Term(NamedTuple):
    """A word or phrase: its spellings, the best first, and its part of speech if WordNet has it."""

    forms: tuple[str, ...]
    pos: str
    is_name: bool = False


class _Meaning(NamedTuple):
    own: frozenset[Node]
    rare: frozenset[Node]
    above: frozenset[Node]  # with `own`
    above_rare: frozenset[Node]
    opposites: frozenset[Node]
    classes: frozenset[Node]  # those above it whose kinds exclude one another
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
        for fact in (*_everyday_facts(everyday), *facts):
            self._add(fact)
        self._portions = frozenset[str](everyday["portions"])
        classes = everyday["exclusive_names"]
        self._name_classes = [set(self.wordnet.common_senses(name, NOUN)) for name in classes]
        self._exclusive_classes = {
            sense
            for name in everyday["exclusive_kinds"]
            for sense in self.wordnet.common_senses(name, NOUN)[:1]
        }
        self._meaning = lru_cache(_MAX_REMEMBERED)(self._look_up)
        self.relate = lru_cache(_MAX_REMEMBERED)(self._relate_terms)

    def knows(self, term: Term) -> bool:
        return any(f in self._terms or self.wordnet.common_senses(f, term.pos) for f in term.forms)

    def is_portion(self, term: Term) -> bool:
        """Whether "a ... of X" is still X."""
        return not self._portions.isdisjoint(term.forms)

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

    def is_mainly(self, specific: Term, general: Term) -> bool:
        """By its first sense alone: a user is a person, though a cat may be one too."""
        senses = self._senses(specific)[0][:1]
        return not self._above(senses, NOUN).isdisjoint(self._senses(general)[0])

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

    def _senses(self, term: Term) -> tuple[list[int], list[int]]:
        """The common senses and the rare ones. Turkey is no bird, nor Apple a fruit."""
        wordnet = self.wordnet
        common = [sense for form in term.forms for sense in wordnet.common_senses(form, term.pos)]
        rare = [sense for form in term.forms for sense in wordnet.rare_senses(form, term.pos)]
        if not term.is_name:
            return common, rare
        named = [sense for sense in common if sense in wordnet.capitalised]
        return named or [sense for sense in rare if sense in wordnet.capitalised], []

    def _look_up(self, term: Term, pos: str, as_places: bool) -> _Meaning:
        wordnet, term = self.wordnet, term._replace(pos=pos)
        # "Taller" is not "tall", so only nouns and verbs stand for their base forms.
        if term.pos != ADJECTIVE and not self.knows(term):
            bases = (base for form in term.forms for base in wordnet.base_forms(form, term.pos))
            term = term._replace(forms=(*term.forms, *bases))
        senses, rare_senses = self._senses(term)
        rare = frozenset(rare_senses)
        homelands = [place for sense in senses for place in wordnet.homelands.get(sense, ())]
        own = frozenset[Node]([*term.forms, *senses, *(f"of {place}" for place in homelands)])
        above = self._above(own, term.pos, as_places=as_places)
        above |= {f"of {place}" for place in self._above(homelands, NOUN, as_places=True)}

        groups: dict[int, frozenset[Node]] = defaultdict(frozenset)
        for node in above:
            for group in self._groups.get(node, ()):
                groups[group] |= {node}
        for name in wordnet.named.intersection(homelands or senses):
            kinds = self._above([name], NOUN)
            for index, name_class in enumerate(self._name_classes):
                groups[-1 - index] |= {name} if kinds & name_class else set()
        return _Meaning(
            own=own,
            rare=rare,
            above=above,
            above_rare=self._above(rare, term.pos, reach=_RARE_SENSE_REACH),
            opposites=frozenset(
                opposite
                for sense in (senses if term.pos == VERB else above)
                if isinstance(sense, int)
                for opposite in wordnet.antonyms.get(sense, ())
            ),
            classes=frozenset(self._exclusive_classes & (self._above(senses[:1], NOUN) - own)),
            groups={group: members for group, members in groups.items() if members},
        )

    def _above(
        self, start: Iterable[Node], pos: str, *, as_places: bool = False, reach: int = 99
    ) -> frozenset[Node]:
        seen = frontier = frozenset(start)
        spelled = frontier
        for _ in range(reach):
            parents: set[Node] = set()
            for node in frontier:
                parents.update(self._parents.get(node, ()))
                if isinstance(node, int):
                    parents.update(self.wordnet.parents[node])
                    parents.update(self.wordnet.regions.get(node, ()) if as_places else ())
                elif node not in spelled:
                    parents.update(self.wordnet.common_senses(node, pos)[:1])
            if not (frontier := frozenset(parents) - seen):
                break
            seen |= frontier
        return seen


def _relate(a: _Meaning, b: _Meaning) -> Relation | None:
    within, contains = not a.above.isdisjoint(b.own), not b.above.isdisjoint(a.own)
    if not (within or contains):
        if a.opposites & b.own or b.opposites & a.own or _in_one_group(a, b):
            return Relation.ALTERNATION
        within, contains = _is_under_by_a_rare_sense(a, b), _is_under_by_a_rare_sense(b, a)
        if a.classes & b.classes and not (within or contains):
            return Relation.ALTERNATION
    if within and contains:
        return Relation.EQUIVALENCE
    return Relation.FORWARD if within else Relation.REVERSE if contains else None


def _is_under_by_a_rare_sense(a: _Meaning, b: _Meaning) -> bool:
    """One of the two words may be taken in a rare sense, but never both."""
    return bool(a.above_rare & b.own or (a.above & b.rare) - a.own)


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
