"""Whether an edit makes a rule stricter or looser, and for whom.

An edit makes its words wider or narrower. The polarity at that place says whether the rule then
covers more or less, and the rule's force says whether that burdens its party. Directions are 1,
-1, and 0 for not known. Every edit must point the same way, or there is no effect.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treewise.edits.terms import Kind
from treewise.edits.word_diff import NEW, OLD
from treewise.english import equivalents, words
from treewise.findings import Effect
from treewise.judging import coverage
from treewise.judging.coverage import Place
from treewise.judging.parties import Party
from treewise.judging.rules import Force, Rule, RuledSentence, may_state_a_rule
from treewise.judging.wording import Difference, Item, Wording
from treewise.stopping import stop_if_asked
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

# How much each force binds. A duty and a ban bind alike, so one for the other has no direction.
_BINDING = {
    Force.DUTY: 2,
    Force.LIABILITY: 2,
    Force.BAN: 2,
    Force.ADVICE: 1,
    Force.WARNING: 1,
    Force.RIGHT: 0,
    Force.EXEMPTION: 0,
}
_JOINTS = frozenset(("and", "but", "except", "provided", ".", ";"))
_BATCH_SIZE = 64
_AGAINST = (Force.BAN, Force.WARNING)


class Outcome(NamedTuple):
    """What a change does to one rule. `start` is where the rule's modal is in the text."""

    effect: Effect
    party: Party
    force: Force
    start: int


def read_rules(texts: Sequence[str]) -> dict[str, RuledSentence]:
    """Only the texts that may state a rule are parsed."""
    sentences = [Sentence(text, tuple(tokenise(text))) for text in dict.fromkeys(texts)]
    hopeful = [each for each in sentences if may_state_a_rule(each.norms)]
    found: dict[str, RuledSentence] = {}
    for start in range(0, len(hopeful), _BATCH_SIZE):
        stop_if_asked()
        parses = bundled_parser().parse(hopeful[start : start + _BATCH_SIZE])
        found |= {parse.text: RuledSentence(parse) for parse in parses}
    return found


def effects_of_statement(text: RuledSentence, start: int, *, is_added: bool) -> Iterator[Outcome]:
    """Of adding or dropping the text from the character `start`, which follows any lead-in."""
    token = bisect_left([each.start for each in text.tree.parse.tokens], start)
    rules = [rule for rule in text.rules if rule.start >= token]
    if token and not rules and (rule := text.rule_at(token - 1)) and rule.force and rule.party:
        direction = coverage.of_list_item(Place(text, rule, range(token, len(text.words))))
        yield from _outcome(text, rule, direction * rule.force.burden * (1 if is_added else -1))
    for rule in rules:
        yield from _outcome(text, rule, _burden_of_adding(text, rule) * (1 if is_added else -1))


def effect_of_edits(wording: Wording, old: RuledSentence, new: RuledSentence) -> Outcome | None:
    outcomes = []
    for difference in wording.differences:
        found = list(_effect_of_edit(wording, difference, (old, new)))
        if not found:
            return None
        outcomes += found
    return agreed(outcomes)


def agreed(outcomes: Sequence[Outcome]) -> Outcome | None:
    """The first, if all have one effect on one party."""
    is_agreed = len({(each.effect, each.party.name.lower()) for each in outcomes}) == 1
    return outcomes[0] if is_agreed else None


def _effect_of_edit(
    wording: Wording, difference: Difference, texts: tuple[RuledSentence, RuledSentence]
) -> Iterator[Outcome]:
    items = wording.sides(difference)
    tokens = [_tokens(texts[s], wording.items[s], difference[s]) for s in (OLD, NEW)]
    for side, sign in ((NEW, 1), (OLD, -1)):
        if not items[1 - side] and (rule := _whole_rule(texts[side], tokens[side])):
            yield from _outcome(texts[side], rule, sign * _burden_of_adding(texts[side], rule))
            return
    # Words that come or go belong to the clause before them.
    was, now = (
        text.rule_at(max(run.start - (not run), 0)) for text, run in zip(texts, tokens, strict=True)
    )
    if not (was and now and was.force and now.force and was.party and now.party):
        return
    old, new = Place(texts[OLD], was, tokens[OLD]), Place(texts[NEW], now, tokens[NEW])
    if was.party.name.lower() != now.party.name.lower():
        if was.force is now.force and _is_handed_over(old, new):
            yield from _outcome(texts[NEW], now, now.force.burden)
    elif was.force is not now.force:
        if all(map(_states_the_force, (old, new))):
            yield from _outcome(texts[NEW], now, _change_of_force(was.force, now.force))
    else:
        yield from _outcome(texts[NEW], now, _coverage(old, new, items) * now.force.burden)


def _coverage(old: Place, new: Place, items: tuple[list[Item], list[Item]]) -> int:
    """Whether the rule now covers more."""
    if all(len(side) == 1 for side in items) and any(
        side[0].amount or side[0].kind is Kind.UNIT for side in items
    ):
        return coverage.of_amounts(items[OLD][0], items[NEW][0], new)
    if old.tokens and new.tokens and (direction := coverage.of_replacement(old, new)):
        return direction
    old, new = _without_shared_words(old, new)
    if old.tokens and new.tokens:
        added, dropped = coverage.of_qualifier(new), coverage.of_qualifier(old)
        return added if added == -dropped else 0
    return coverage.of_addition(new) if new.tokens else -coverage.of_addition(old)


def _without_shared_words(old: Place, new: Place) -> tuple[Place, Place]:
    """From "a personal project" and "any projects", this leaves "personal" and nothing."""
    while (
        old.tokens
        and new.tokens
        and (equivalents.base_forms(old.words[-1]) & equivalents.base_forms(new.words[-1]))
    ):
        old, new = (each._replace(tokens=each.tokens[:-1]) for each in (old, new))
    old, new = (
        each._replace(tokens=each.tokens[1:])
        if each.tokens and each.words[0] in words.ARTICLES | {"any"} and other.tokens
        else each
        for each, other in ((old, new), (new, old))
    )
    return old, new


def _burden_of_adding(text: RuledSentence, rule: Rule) -> int:
    """A cap relieves its party, and "may only" binds it."""
    if not (rule.force and rule.party):
        return 0
    if rule.force is Force.RIGHT and "only" in text.words[rule.party.start :]:
        return 1
    return -1 if rule.force is Force.CAP else rule.force.burden


def _change_of_force(old: Force, new: Force) -> int:
    if Force.CAP in (old, new):
        return 0
    is_reversed = (old in _AGAINST) != (new in _AGAINST) and _BINDING[old] and _BINDING[new]
    return 0 if is_reversed else (_BINDING[new] > _BINDING[old]) - (_BINDING[new] < _BINDING[old])


def _states_the_force(place: Place) -> bool:
    """Whether the edit is to the modal, its negation or its helping verbs, and to nothing else."""
    modal = range(place.rule.start, place.rule.stop)
    helpers = words.NEGATIONS | words.BE | words.DO | words.ARTICLES | {"any", "each", "either"}
    return all(token in modal or place.text.words[token] in helpers for token in place.tokens)


def _is_handed_over(old: Place, new: Place) -> bool:
    """From "the Seller" to "the Buyer". "We" to "ShipCo" may be one party by two names."""
    return all(
        place.rule.party
        and place.rule.party.phrase.startswith("the ")
        and place.rule.party.name.lower().split() == list(place.words)
        for place in (old, new)
    )


def _whole_rule(text: RuledSentence, tokens: range) -> Rule | None:
    """A rule that these tokens join to the sentence, as "and shall pay the costs" does."""
    opening = [word for word in text.words[tokens.start : tokens.stop] if word != ","][:1]
    rules = [rule for rule in text.rules if rule.start in tokens]
    is_whole = not _JOINTS.isdisjoint(opening) and len(rules) == 1 and rules[0].stop < tokens.stop
    return rules[0] if is_whole else None


def _tokens(text: RuledSentence, items: Sequence[Item], places: range) -> range:
    starts = [token.start for token in text.tree.parse.tokens]
    if not places:
        place = bisect_left(starts, items[places.start - 1].end) if places.start else 0
        return range(place, place)
    return range(
        bisect_left(starts, items[places[0]].start), bisect_left(starts, items[places[-1]].end)
    )


def _outcome(text: RuledSentence, rule: Rule, burden: int) -> Iterator[Outcome]:
    if burden and rule.party and rule.force:
        effect: Effect = "stricter" if burden > 0 else "looser"
        yield Outcome(effect, rule.party, rule.force, text.tree.parse.tokens[rule.start].start)
