"""Whether one edit makes a rule cover more (1) or less (-1). It is 0 where that is not known."""

from fractions import Fraction
from typing import NamedTuple

from treewise.english import clauses, words
from treewise.english.units import UNITS
from treewise.judging.rules import Force, Rule, RuledSentence
from treewise.judging.wording import Item
from treewise.logic.amounts import Amount, value_in
from treewise.logic.analysis.operators import Operator, matches_at

_GRADES = ("none", "one", "several", "many", "half", "most", "all")
_WIDER_IF_GREATER = {"at most": 1, "below": 1, "at least": -1, "above": -1}
_LONGEST_BOUND = 4  # words before its amount
# The fewest and the most days in each, for units that have no fixed rate between them.
_DAYS: dict[str, tuple[Fraction | int, Fraction | int]] = {
    "minute": (Fraction(1, 1440), Fraction(1, 1440)),
    "hour": (Fraction(1, 24), Fraction(1, 24)),
    "day": (1, 1),
    "working_day": (Fraction(101, 100), Fraction(3, 2)),
    "week": (7, 7),
    "calendar_month": (28, 31),
    "calendar_year": (365, 366),
}
_COORDINATORS = ("and", "or", "nor")


class Place(NamedTuple):
    """The tokens of an edit in one version, and the rule that governs them."""

    text: RuledSentence
    rule: Rule
    tokens: range

    @property
    def words(self) -> tuple[str, ...]:
        return self.text.words[self.tokens.start : self.tokens.stop]

    @property
    def polarity(self) -> int:
        return self.text.polarity(self.rule, self.tokens.start)

    @property
    def is_qualified(self) -> bool:
        """It lies in a condition or an exception."""
        return bool(self.text.qualifiers_at(self.tokens.start))

    @property
    def is_demanded(self) -> bool:
        """It is part of what a duty asks for."""
        is_duty = bool(self.rule.force and self.rule.force.demands)
        return is_duty and not self.is_qualified and self.polarity < 0

    def word(self, offset: int) -> str:
        """Counting from its first token."""
        place = self.tokens.start + offset
        return self.text.words[place] if 0 <= place < len(self.text.words) else ""


def of_amounts(old: Item, new: Item, place: Place) -> int:
    first, second = (
        item.amount or Amount(Fraction(1), 0, UNITS.get(item.key, "?")) for item in (old, new)
    )
    is_time = second.is_moment or second.unit in _DAYS
    before = {place.word(-back) for back in range(1, _LONGEST_BOUND + 1)}
    is_deadline = is_time and not before.isdisjoint(words.LIMITS - {"than"} | {"for", "later"})
    polarity = place.text.polarity(place.rule, place.tokens.start, is_of_the_verb=is_deadline)
    if not polarity:
        return 0
    if place.word(-1) in ("after", "from") and not place.is_qualified:  # it starts to apply later
        return -_compare(first, second) * is_time
    if wider := _bound(place, second):
        return _compare(first, second) * wider * polarity
    return _compare(first, second) * _is_extent(place, second)


def of_replacement(old: Place, new: Place) -> int:
    """For two steps of one scale, such as "most" and "all", or "or" and "and"."""
    joins = [each.words[-1] for each in (old, new) if set(each.words) <= {"and", "/", "or"}]
    if len(joins) == 2 and joins[0] != joins[1]:
        is_choice = new.is_demanded or new.is_qualified or new.rule.force is Force.BAN
        return (1 if joins[1] == "or" else -1) * new.polarity * is_choice
    was, now = (_step(each) for each in (old, new))
    if not (was and now and was[0] == now[0]):
        return 0
    higher = (now[1] > was[1]) - (now[1] < was[1])
    if now[0] != "share":
        return -higher * new.polarity
    return higher * bool(new.polarity and not new.is_qualified and new.rule.force is not Force.BAN)


def of_qualifier(place: Place) -> int:
    """For added words that begin with a condition, an exception, a hedge or their opposite."""
    place = _trimmed(place, ("but",))
    text, start = place.text, place.tokens.start
    if not place.tokens or not (polarity := place.polarity):
        return 0
    phrase = clauses.find(clauses.PHRASES, text.words, start)
    opener = clauses.find(clauses.QUALIFIERS, text.words, start)
    if phrase and phrase.name == "wideners" and phrase.stop <= place.tokens.stop:
        return polarity if place.is_qualified else 1
    if place.word(0) == "without" and not place.is_qualified:
        return -1 if place.rule.force is Force.BAN else 1
    if place.words == ("only",) and opener:  # "only if" for "if"
        return -1 if place.rule.force is Force.RIGHT else 0
    is_hedge = phrase and phrase.name == "hedges" and phrase.stop <= place.tokens.stop + 1
    if is_hedge or (opener and opener.stop < place.tokens.stop):
        return -polarity if place.is_qualified else -1
    return 0


def of_addition(place: Place) -> int:
    if direction := of_qualifier(place):
        return direction
    bare = _trimmed(place)
    if not bare.tokens:
        return 0
    if coordinator := _coordinator(place):
        return _of_conjunct(bare, coordinator)
    return -bare.polarity * _narrows(_trimmed(bare, ("but",)))


def of_list_item(place: Place) -> int:
    """For an item that is added under a lead-in."""
    lead = place.text.words[place.rule.stop : place.tokens.start]
    if qualifiers := place.text.qualifiers_at(place.tokens.start):
        return (
            -1
            if [each.name for each in qualifiers] == ["exception"] and "unless" not in lead
            else 0
        )
    is_a_choice = place.is_demanded and not {"either", "one", "any"}.isdisjoint(lead)
    return int(bool(place.polarity) and not is_a_choice and words.NEGATIONS.isdisjoint(lead))


def _of_conjunct(place: Place, coordinator: str) -> int:
    """One more item widens a list, but "and" narrows a duty or a condition."""
    qualifiers = place.text.qualifiers_at(place.tokens.start)
    opener = place.text.words[qualifiers[0].start] if qualifiers else ""
    is_purpose = not qualifiers and "only" in place.text.words[place.rule.stop : place.tokens.start]
    needs_all = place.is_demanded or opener not in ("", "except", "excluding", "other")
    return place.polarity * (-1 if coordinator == "and" and needs_all and not is_purpose else 1)


def _coordinator(place: Place) -> str | None:
    """The "and" or "or" of the list to which these words add an item, if they do."""
    tree, bare = place.text.tree, _trimmed(place)
    for edge in (bare.words[0], bare.words[-1]):
        if edge in _COORDINATORS:
            return "and" if edge == "and" else "or"
    is_set_off = [place.words[0], place.words[-1]].count(",") == 1
    first = bare.tokens.start
    if not is_set_off or tree.upos[first] in ("ADP", "SCONJ", "ADV", "CCONJ"):
        return None
    for token in range(first, len(tree)):
        if tree.words[token] in _COORDINATORS:
            return "and" if tree.words[token] == "and" else "or"
        if token >= place.tokens.stop and tree.upos[token] in ("ADP", "AUX", "SCONJ"):
            break
    return None


def _narrows(place: Place) -> bool:
    """Whether the words are a modifier, which only makes what it modifies more specific."""
    if not place.tokens or (place.word(0) in words.NEGATIVE_WORDS and "than" not in place.words):
        return False
    tree, first, after = place.text.tree, place.tokens.start, place.tokens.stop
    if place.word(0) in ("only", "solely", "exclusively"):
        return True
    phrase = clauses.find(clauses.PHRASES, tree.words, first)
    operators = [match.operator for match in matches_at(tree.words, tree.lemmas, first)]
    if (phrase and phrase.name == "asides") or place.word(0) in words.NOT_NARROWING:
        return False
    if any(operator.bounds in _WIDER_IF_GREATER for operator in operators):
        return len(place.tokens) > 2
    if any(operator.kind != "predicate" and not operator.only_over for operator in operators):
        return False
    if first and tree.parse.tokens[first].text.istitle():  # it makes another name
        return False
    tags = set(tree.upos[first:after])
    if tags == {"ADV"}:
        return place.words[-1].endswith("ly")
    is_before_a_noun = after < len(tree) and tree.upos[after] in ("NOUN", "PROPN", "ADJ")
    if is_before_a_noun and tags <= {"ADJ", "NOUN", "VERB", "ADV", "PUNCT"}:
        # "Must report serious faults" asks for less, and "must wear safety boots" for more.
        noun = tree.heads[after] if tree.relations[after] in ("amod", "compound") else after
        is_paid = not clauses.PAYMENTS.isdisjoint(tree.words[place.rule.stop : first])
        picks_out = place.word(-1) == "the" and tree.words[noun] not in clauses.SCALES
        return not (place.is_demanded and (tree.is_plural(noun) or is_paid or picks_out))
    if place.text.has_negation(range(place.rule.stop if first > place.rule.stop else 0, first)):
        return False  # a phrase at the end may be outside the negation
    if place.is_demanded:
        is_set_phrase = place.word(0) == "in" and tree.upos[first + 1] not in ("DET", "PROPN")
        is_manner = is_set_phrase or place.word(0) in ("by", "with") or "own" in place.words
        return is_manner and tree.upos[after - 1] != "ADP" and first >= place.rule.stop
    opens_a_phrase = tree.upos[first] == "ADP" or tree.is_relative_pronoun(first)
    return opens_a_phrase and tree.upos[after - 1] != "ADP"


def _trimmed(place: Place, openers: tuple[str, ...] = ()) -> Place:
    """Without the punctuation around it."""
    while place.tokens and place.words[0] in (",", "(", ";", "--", *openers):
        place = place._replace(tokens=place.tokens[1:])
    while place.tokens and place.words[-1] in (",", ")", ";", "--"):
        place = place._replace(tokens=place.tokens[:-1])
    return place


def _step(place: Place) -> tuple[str, int] | None:
    """The scale that the words are on, and their place on it."""
    content = [word for word in place.words if word not in words.FUNCTION_WORDS]
    if len(content) == 1 and content[0] in clauses.SCALES:
        return clauses.SCALES[content[0]]
    for match in matches_at(place.words, place.words, 0):
        operator = match.operator
        is_plain = operator.definite or place.words[0] in words.ARTICLES or operator.kind == "modal"
        if operator.grades and match.stop == len(place.words) and not is_plain:
            return "share", _GRADES.index("all" if operator.unlicensed else operator.grades[0])
    return None


def _compare(old: Amount, new: Amount) -> int:
    """1 if the new is greater."""
    if old.unit != new.unit and old.unit in _DAYS and new.unit in _DAYS and old.tag == new.tag:
        was, now = ([each.value * days for days in _DAYS[each.unit]] for each in (old, new))
        return (now[0] > was[1]) - (now[1] < was[0])
    value = None if "?" in (old.unit, new.unit) else value_in(old, new)
    return 0 if value is None else (new.value > value) - (new.value < value)


def _bound(place: Place, amount: Amount) -> int:
    """1 if a greater amount lets more in, as after "within", and -1 as after "at least"."""
    norms, start = place.text.words, place.tokens.start
    if place.rule.force is Force.CAP:
        return 0
    if place.word(0) in words.INDEFINITE_ARTICLES:  # "up to a year"
        norms = (*norms[:start], "1", *norms[start + 1 :])
    for first in range(max(start - _LONGEST_BOUND, 0), start + 1):
        phrase = clauses.find(clauses.PHRASES, norms, first)
        if phrase and phrase.stop == start and phrase.name in ("upper_bounds", "lower_bounds"):
            return 1 if phrase.name == "upper_bounds" else -1
        for match in matches_at(norms, norms, first):
            if match.amounts and match.stop > start and match.operator.bounds in _WIDER_IF_GREATER:
                return _direction_of(match.operator, place, amount)
    if amount.unit not in _DAYS:
        return 0
    following = clauses.find(clauses.PHRASES, norms, place.tokens.stop)
    if following and following.name == "notice":
        return -1
    return int(place.word(-1) == "in" and place.is_demanded)


def _direction_of(bound: Operator, place: Place, amount: Amount) -> int:
    """Who "will pay up to $50" owes more as the limit rises."""
    is_paid = not clauses.PAYMENTS.isdisjoint(
        place.text.words[place.rule.stop : place.tokens.start]
    )
    is_owed = bound.is_limit and place.is_demanded and is_paid and amount.unit not in _DAYS
    return -1 if is_owed else _WIDER_IF_GREATER[bound.bounds or ""]


def _is_extent(place: Place, amount: Amount) -> bool:
    """Whether it says how much, how many, how often or for how long the rule holds."""
    tree, before = place.text.tree, place.word(-1)
    if place.rule.force is Force.CAP:
        return bool(amount.unit)
    if place.is_qualified:
        return False
    if amount.is_moment:
        return before in ("until", "till", "through")
    if amount.unit in _DAYS:
        is_period = before == "of" and place.word(-2) == "period" and place.word(-4) == "for"
        is_granted = place.rule.force is Force.RIGHT and place.tokens.start == place.rule.stop
        return before == "for" or is_period or is_granted
    if place.rule.force in (Force.BAN, Force.EXEMPTION):
        return False
    if amount.is_count:
        nouns = range(place.tokens.stop, min(place.tokens.stop + 3, len(tree)))
        is_object = tree.upos[place.tokens.start - 1] not in ("ADP", "CCONJ")
        is_counting = tree.heads[place.tokens.start] >= place.tokens.stop  # unlike "form 7"
        return is_object and is_counting and any(map(tree.is_plural, nouns))
    # Under a right, money may be what the party gets or what it costs.
    verbs = tree.words[place.rule.stop : place.tokens.start]
    if amount.is_frequency or place.rule.force is Force.LIABILITY:
        return True
    if place.rule.force is Force.RIGHT:
        return not {"for", "at", "on"}.intersection(verbs) and clauses.PAYMENTS.isdisjoint(verbs)
    is_a_price = before in ("for", "at", "to", "by") or not clauses.LIBERTIES.isdisjoint(verbs)
    return not clauses.PAYMENTS.isdisjoint(verbs) or not is_a_price
