"""The rules that a sentence states: who is bound or entitled, and what each word does to a rule.

Operators and subjects come from the tree. The reach of a condition goes by commas, since parsers
often misplace it in a long sentence.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from treewise.english import clauses, words
from treewise.judging.parties import Party, liable_party, party_of
from treewise.logic.amounts import read_amount
from treewise.logic.analysis.operators import OperatorKind, matches_at
from treewise.logic.analysis.polarity import Argument, Context, find_contexts
from treewise.logic.analysis.tree import Tree
from treewise.syntax.dependency import ROOT, DependencyTree


class Force(Enum):
    DUTY = auto()
    ADVICE = auto()
    LIABILITY = auto()
    CAP = auto()  # on a liability
    BAN = auto()
    WARNING = auto()  # "should not"
    RIGHT = auto()
    EXEMPTION = auto()

    @property
    def burden(self) -> int:
        """1 if the party is worse off the more the rule covers, and -1 if better off."""
        return -1 if self in (Force.RIGHT, Force.EXEMPTION) else 1

    @property
    def demands(self) -> bool:
        """It asks for something to be done, and so asks for more the narrower that is."""
        return self in (Force.DUTY, Force.ADVICE)


# By the grades of a modal in `operators.toml`.
_MODALS = {
    ("all", "all"): "duty",
    ("most", "all"): "advice",
    ("one", "all"): "right",
    ("none", "none"): "ban",
    ("none", "many"): "warning",
    ("none", "most"): "exemption",
}
_NEGATED = {
    "promise": Force.BAN,
    "right": Force.BAN,
    "advice": Force.WARNING,
    "duty": Force.EXEMPTION,
    "liability": Force.EXEMPTION,
}
_OWN_MEANING = (OperatorKind.MODAL, OperatorKind.FOCUS)  # a rule reads these in its own way
_STOPS = (".", ";")
_LONGEST_GAP = 4  # words between the parts of "shall the Vendor be liable"


class Rule(NamedTuple):
    """Tokens `start` to `stop` give the force. It is None if they may only say what can happen."""

    force: Force | None
    party: Party | None
    start: int
    stop: int


class Qualifier(NamedTuple):
    """A "condition" or an "exception". `tokens` follow its opening words, which are at `start`."""

    name: str
    start: int
    tokens: range


def may_state_a_rule(norms: Sequence[str]) -> bool:
    """Whether parsing could pay."""
    return "liability" in norms or any(_force_at(norms, start) for start in range(len(norms)))


class RuledSentence:
    def __init__(self, parse: DependencyTree) -> None:
        self.tree = Tree(parse)
        self.words = self.tree.words

    @cached_property
    def rules(self) -> list[Rule]:
        """Those of its main clauses."""
        return [rule for rule in self._all_rules if not self.qualifiers_at(rule.start)]

    def rule_at(self, token: int) -> Rule | None:
        """The rule of the clause that holds a token: the last before it, or else the next."""
        clause = self._clause(token)
        rules = [rule for rule in self.rules if rule.start in clause]
        begun = [r for r in rules if min(r.start, r.party.start if r.party else r.start) <= token]
        return begun[-1] if begun else next(iter(rules), None)

    def qualifiers_at(self, token: int) -> list[Qualifier]:
        """The outermost first."""
        return [each for each in self._qualifiers if token in each.tokens]

    def polarity(self, rule: Rule, token: int, *, is_of_the_verb: bool = False) -> int:
        """1 if the rule covers more when the words here are wider, -1 if less, 0 if not known.

        What `is_of_the_verb`, as a deadline is, narrows no noun, wherever the parser has put it.
        """
        if not (rule.force and rule.party):
            return 0
        qualifiers = self.qualifiers_at(token)
        sign, start = (-1 if rule.force.demands else 1), rule.stop
        if qualifiers:
            sign, start = (1 if qualifiers[0].name == "condition" else -1), qualifiers[0].tokens[0]
        elif token < rule.party.start:
            start = self._clause(token).start
        elif token < rule.start:  # it says who is bound
            sign, start = 1, rule.party.start + 1
        is_in_body = start == rule.stop
        if len(qualifiers) > 1 or self._leaves_the_rule(range(start, token), is_in_body=is_in_body):
            return 0
        is_demanded = rule.force.demands and not qualifiers
        flips = set()
        for argument in self._downward_arguments(start, token):
            if argument.operator.kind is OperatorKind.MARKER and not is_demanded:
                return 0
            if argument.slot == "restrictor":
                earlier = (self.tree.upos[each] for each in argument.tokens if each < token)
                if is_of_the_verb and is_demanded and "VERB" in earlier:
                    return 0
                if is_of_the_verb or not is_demanded:  # a right to "any" is a right to each
                    continue
            flips.add(argument.slot)
        if "scope" not in flips and self.has_negation(range(start, token)):
            return 0
        return -sign if len(flips) == 1 else sign

    def has_negation(self, tokens: range) -> bool:
        return any(map(self._is_negation, tokens))

    def _downward_arguments(self, start: int, token: int) -> Iterator[Argument]:
        """Of the negations, universals and markers between `start` and the token."""
        openers = {each.start for each in self._qualifiers}
        for argument in self._contexts[token]:
            match = argument.scoped.match
            is_counted = (
                match.start in openers or match.amounts or self.words[match.start] == "than"
            )
            first = min(argument.tokens) if argument.slot == "restrictor" else match.start
            is_inside = first >= start and argument.operator.kind not in _OWN_MEANING
            if argument.signature.direction < 0 and is_inside and not is_counted:
                yield argument

    def _leaves_the_rule(self, passed: range, *, is_in_body: bool) -> bool:
        """Whether these tokens open a remark, or a clause with a subject or a force of its own."""
        tree = self.tree
        for token in passed:
            if self.qualifiers_at(token) != self.qualifiers_at(passed.stop):
                continue
            phrase = clauses.find(clauses.PHRASES, self.words, token)
            is_subject = is_in_body and tree.relations[token] == "nsubj"
            if (
                (phrase and phrase.name == "asides")
                or (is_subject and tree.relations[tree.heads[token]] not in ("acl", "ccomp"))
                or any(rule.start == token for rule in self._all_rules)
            ):
                return True
        return False

    def _is_negation(self, token: int) -> bool:
        """Not the "no" of "no later than", nor the "not" of "not limited to"."""
        following = self.words[token + 1 : token + 3]
        is_idiom = "than" in following or "limited" in following or self.words[token - 1] == "or"
        is_negative = self.words[token] in words.NEGATIONS or self.tree.lemmas[token] == "fail"
        return is_negative and not is_idiom

    def _clause(self, token: int) -> range:
        """Between stops. The items of a list in the sentence belong to its clause."""
        opened = self.words.index(":") if ":" in self.words else len(self.words)
        stops = [
            place
            for place, word in enumerate(self.words)
            if word == "." or (word == ";" and place < opened)
        ]
        start = max((stop + 1 for stop in stops if stop < token), default=0)
        return range(start, min((stop for stop in stops if stop >= token), default=len(self.words)))

    @cached_property
    def _contexts(self) -> list[Context]:
        return find_contexts(self.tree)[1]

    @cached_property
    def _qualifiers(self) -> list[Qualifier]:
        found, start = [], 0
        while start < len(self.words):
            opener = clauses.find(clauses.QUALIFIERS, self.words, start)
            if self.words[start] == "without" and self._follows_a_ban(start):
                opener = clauses.Found("exception", start + 1)
            if opener and self.words[start - 1] != "even":
                tokens = range(opener.stop, self._end_of_qualifier(opener.stop))
                # "Provided that it shall ..." states a rule of its own.
                is_rule = self.words[opener.stop - 1] == "that" and any(
                    rule.start in tokens for rule in self._all_rules
                )
                found += [] if is_rule else [Qualifier(opener.name, start, tokens)]
            start = opener.stop if opener else start + 1
        return found

    def _follows_a_ban(self, token: int) -> bool:
        rules = [rule for rule in self._all_rules if rule.start < token] or self._all_rules[:1]
        return bool(rules) and rules[-1].force is Force.BAN

    def _end_of_qualifier(self, start: int) -> int:
        tree, depth = self.tree, 0
        for token in range(start, len(tree)):
            word, head = self.words[token], tree.heads[token]
            depth += (word == "(") - (word == ")")
            is_in_list = tree.relations[head] == "conj" and start <= tree.heads[head] < token < head
            opens_a_rule = word in ("and", "but") and _force_at(self.words, token + 1)
            if depth < 0 or word in _STOPS or opens_a_rule:
                return token
            if word == "," and not depth and (not is_in_list or tree.has(head, ("aux",))):
                return token
        return len(tree)

    @cached_property
    def _all_rules(self) -> list[Rule]:
        rules = [self._rule(chain) for chain in _chains(self.words)]
        for start in range(len(self.words)):
            phrase = clauses.find(clauses.PHRASES, self.words, start)
            if phrase and phrase.name == "caps" and (party := liable_party(self.tree, start)):
                later = [rule for rule in rules if rule.start > start]
                return [Rule(Force.CAP, party, start, phrase.stop), *later]
        return [
            rule
            for previous, rule in zip([None, *rules], rules, strict=False)
            if not self._is_in_a_relative_clause(rule)
            # In "warrants that the goods will last", the second says what is warranted.
            if not (previous and "that" in self.words[previous.stop : rule.start])
            or (rule.party and self.words[rule.start] != "will")
        ]

    def _is_in_a_relative_clause(self, rule: Rule) -> bool:
        before = self.words[max(rule.start - 2, 0) : rule.start]
        is_after_a_pronoun = not {"that", "which", "who", "as"}.isdisjoint(before)
        verb = self._verb(rule.start)
        return is_after_a_pronoun and self.tree.relations[verb] in ("acl", "advcl")

    def _verb(self, token: int) -> int:
        is_helper = self.tree.relations[token] in ("aux", "advmod", "cop")
        return self.tree.heads[token] if is_helper and self.tree.heads[token] != ROOT else token

    def _rule(self, chain: list[tuple[int, clauses.Found]]) -> Rule:
        """In "shall not be liable", the last phrase gives the force and any may be negated."""
        (start, first), (last_start, last) = chain[0], chain[-1]
        stop = last.stop + (self.words[last.stop : last.stop + 1] in (("not",), ("never",)))
        party = party_of(self.tree, self._verb(start), range(start, stop))
        before = self.words[max(start - 3, 0) : start]
        is_negated = (
            not words.NEGATIONS.isdisjoint(self.words[start:stop])
            or before[-1:] in (("not",), ("never",))
            or (before[:1] in (("in",), ("under",)) and before[1:2] == ("no",))  # "in no event"
            or bool(party and party.is_negated)
        )
        name = last.name
        if name == "duty" and self.words[last_start] in words.DUTY_MODALS:
            name = "promise"
        force = Force.DUTY if name == "promise" else Force[name.upper()]
        force = _NEGATED.get(name, force) if is_negated else force
        is_guess = len(chain) > 1 and first.name == "right"  # "may be required to"
        if is_guess or (len(chain) == 1 and party and self._only_foretells(start, stop, party)):
            return Rule(None, party, start, stop)
        if self.words[start:stop] == ("will", "not") and self._next_verb(stop) in clauses.PAYMENTS:
            force = Force.EXEMPTION
        return Rule(force, party, start, stop)

    def _only_foretells(self, start: int, stop: int, party: Party) -> bool:
        """As in "you may lose data", "we will collect logs" and "we cannot restore it"."""
        modal, verb = self.words[start:stop], self._next_verb(stop)
        if modal == ("shall",) and verb in ("receive", "get", "have"):  # a benefit, not a duty
            return not party.is_agent_of_a_passive
        if modal[0] not in ("may", "can", "will") or party.is_agent_of_a_passive:
            return False
        if verb in clauses.HAPPENINGS:
            return not (verb == "have" and modal[0] != "will")
        if modal == ("will",):
            return verb in clauses.LIBERTIES and "only" not in self.words
        is_refusal = party.name == "We" and modal[-1] == "not" and modal[0] != "may"
        return is_refusal and verb not in clauses.LIBERTIES | clauses.PAYMENTS

    def _next_verb(self, start: int) -> str:
        tokens = range(start, len(self.words))
        return next(
            (self.words[t] for t in tokens if self.tree.upos[t] not in ("ADV", "PUNCT")), ""
        )


def _force_at(norms: Sequence[str], start: int) -> clauses.Found | None:
    if start >= len(norms):
        return None
    found = [clauses.find(clauses.FORCES, norms, start)]
    if tuple(norms[start : start + 2]) == ("do", "not") and norms[start - 1] == "we":
        is_promise = not clauses.LIBERTIES.isdisjoint(norms[start + 2 : start + 3])
        found.append(clauses.Found("promise", start + 2) if is_promise else None)
    time = read_amount(norms, start + 1) if norms[start] in ("have", "has") else None
    if time and time.unit and "to" in norms[time.stop : time.stop + 1]:  # "has 30 days to reply"
        found.append(clauses.Found("right", start + 1))
    for match in matches_at(norms, norms, start):
        operator = match.operator
        if operator.kind is OperatorKind.MODAL and not operator.vague:
            name = _MODALS.get((operator.grades[0], operator.grades[1]))
            found.append(clauses.Found(name, match.stop) if name else None)
    is_month = norms[start] == "may" and any(
        word[0].isdigit() for word in norms[max(start - 1, 0) : start + 2]
    )
    return None if is_month else max(filter(None, found), key=lambda x: x.stop, default=None)


def _chains(norms: Sequence[str]) -> Iterator[list[tuple[int, clauses.Found]]]:
    """Runs of phrases that give one force together, each with the token at which it starts."""
    chain: list[tuple[int, clauses.Found]] = []
    start = 0
    while start < len(norms):
        if found := _force_at(norms, start):
            gap = norms[chain[-1][1].stop : start] if chain else ()
            is_linked = len(gap) <= _LONGEST_GAP and words.COORDINATORS.isdisjoint(gap)
            if chain and gap and not (is_linked and "be" in gap):
                yield chain
                chain = []
            chain.append((start, found))
        start = found.stop if found else start + 1
    if chain:
        yield chain
