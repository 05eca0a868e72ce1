"""Changes that rule out entailment even between texts too loose to align.

A network blurs exactly these: one name or number for another, a lost "may" or "not".
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from treewise.logic.analysis.emoji import new_emoji
from treewise.logic.analysis.operators import OperatorMatch
from treewise.logic.analysis.sentence import MarkedSentence, SentencePair, Word
from treewise.logic.analysis.verbs import PAST, is_ongoing, tense
from treewise.logic.edits.scales import clash_as_exact, compare
from treewise.logic.lexicon.lexicon import Lexicon
from treewise.logic.lexicon.wordnet import ADJECTIVE, NOUN, VERB
from treewise.logic.relations import Relation

_SAFE = (Relation.FORWARD, Relation.EQUIVALENCE)
_FINISHING = ("finish", "complete")
_MAX_COMPARED = 200


class Hazard(NamedTuple):
    kind: str
    description: str


def find_hazards(texts: SentencePair, lexicon: Lexicon) -> Iterator[Hazard]:
    """What the hypothesis changes with no support from the premise."""
    premise, hypothesis = texts
    old, new = premise.words[:_MAX_COMPARED], hypothesis.words[:_MAX_COMPARED]
    lost = [a for a in old if not any(a.same_as(b) for b in new)]
    one_is_plain = any(map(_is_plain, texts))

    def quoted(word: Word) -> str:
        return f'"{" ".join(hypothesis.tree.parse.phrase(word.start, word.stop).split())}"'

    orders = [[word.written for word in text.words] for text in texts]
    if orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1]):
        yield Hazard("roles", "the same words stand in another order")
    for a, b in _swaps(texts):
        yield Hazard("roles", f"{quoted(a)} and {quoted(b)} change places")
    for emoji in new_emoji(premise.tree.parse, hypothesis.tree.parse)[:1]:
        yield Hazard("name", f'"{emoji}" is not in the premise')
    yield from _scope_changes(texts)
    if subject := _new_subject(texts):
        yield Hazard("roles", f"the premise does not say this of {quoted(subject)}")
    for b in new:
        twins = [a for a in old if a.same_as(b)]
        if (
            not twins
            and _has_digit(b)
            and any(_has_digit(a) and (a.is_identifier or b.is_identifier) for a in lost)
        ):
            yield Hazard("name", f"{quoted(b)} is not in the premise")
        elif not twins and _is_name(hypothesis, b) and any(_is_name(premise, a) for a in lost):
            if not any(lexicon.relate(a.term, b.term, as_places=True) in _SAFE for a in old):
                yield Hazard("name", f"the name {quoted(b)} is not in the premise")
        elif not twins and b.scoped and b.scoped.match.amounts:
            rivals = [a.scoped.match for a in lost if a.scoped and a.scoped.match.amounts]
            given = [a.scoped.match for a in old if a.scoped and a.scoped.match.amounts]
            if rivals and not any(_supports(match, b.scoped.match) for match in given):
                yield Hazard("number", f"no number in the premise gives {quoted(b)}")
        elif twins and b.term.pos == NOUN and _share(b) == "all":
            if all(_share(a) in ("one", "several", "many") for a in twins):
                yield Hazard("quantifier", f"the premise does not speak of all {quoted(b)}")
        elif b.term.pos == VERB and b.head is None and _is_finished(texts, b, twins):
            yield Hazard("aspect", "the premise does not say that anything was finished")
        elif not twins and _is_universal(b) and not any(map(_is_universal, old)):
            yield Hazard("quantifier", f"nothing in the premise is as strong as {quoted(b)}")
        elif twins and b.term.pos in (VERB, ADJECTIVE):
            if one_is_plain and all(_is_negated(a) != _is_negated(b) for a in twins):
                yield Hazard("negation", f"{quoted(b)} is negated in only one of the texts")
            elif b.head is None and not any(_keeps_force(_modal(a), _modal(b)) for a in twins):
                yield Hazard("modal", f"the modal of {quoted(b)} changes")


def _new_subject(texts: SentencePair) -> Word | None:
    """One who is in the premise, but of whom only the hypothesis says its main predicate."""
    premise, hypothesis = texts

    def subjects(text: MarkedSentence, index: int) -> list[Word]:
        return [text[child] for child in text.children[index] if text[child].role == "subject"]

    main = next(iter(hypothesis.children[None]), None)
    if main is None or len(new := subjects(hypothesis, main)) != 1 or not new[0].is_content:
        return None
    twins = (i for i, word in enumerate(premise.words) if word.same_as(hypothesis[main]))
    old = [subject for twin in twins for subject in subjects(premise, twin)]
    is_other = all(
        (word.is_content or word.spelling in ("he", "she")) and not word.same_as(new[0])
        for word in old
    )
    roles = {word.role for word in premise.words if word.same_as(new[0])}
    is_possessor = any(
        premise.tree.full_relations[word.token] == "nmod:poss" and word.same_as(new[0])
        for word in premise.words
    )
    return new[0] if old and is_other and ("subject" in roles or is_possessor) else None


def _scope_changes(texts: SentencePair) -> Iterator[Hazard]:
    """That each guest read a book does not say that there is one book that each read."""
    old, new = map(_around_a_universal, texts)
    for noun in sorted((old[1] - old[0]) & new[0]):
        yield Hazard("quantifier", f'the premise does not say that it is the same "{noun}" for all')


def _around_a_universal(text: MarkedSentence) -> tuple[set[str], set[str]]:
    """The indefinite nouns before the first "every", and those after it."""
    words = text.words[:_MAX_COMPARED]
    at = next((i for i, word in enumerate(words) if _is_universal(word)), None)
    nouns = [(i, w.spelling) for i, w in enumerate(words) if _share(w) in ("one", "several")]
    if at is None:
        return set(), set()
    return {noun for i, noun in nouns if i < at}, {noun for i, noun in nouns if i > at}


def _is_universal(word: Word) -> bool:
    operator = word.scoped and word.scoped.operator
    return bool(operator and operator.kind != "modal" and list(operator.grades[:1]) == ["all"])


def _is_finished(texts: SentencePair, verb: Word, twins: list[Word]) -> bool:
    """Who was writing a book need not have written or completed one."""
    old, new = (text.tree for text in texts)
    if is_ongoing(new, verb.token) or tense(new, verb.token) != PAST:
        return False
    verbs = twins or [w for w in texts[0].words if w.head is None and verb.spelling in _FINISHING]
    is_under_way = (is_ongoing(old, a.token) and tense(old, a.token) == PAST for a in verbs)
    return bool(verbs) and all(is_under_way) and new.has(verb.token, ("obj",))


def _swaps(texts: SentencePair) -> Iterator[tuple[Word, Word]]:
    """Pairs of the hypothesis's words, each of which has the role that the other had."""
    old, new = map(_roles, texts)
    shared = [spelling for spelling in new if spelling in old]
    moved = [spelling for spelling in shared if old[spelling][0] != new[spelling][0]]
    for first, second in combinations(moved, 2):
        if (old[first][0], old[second][0]) == (new[second][0], new[first][0]):
            yield new[first][1], new[second][1]


def _roles(text: MarkedSentence) -> dict[str, tuple[tuple[str, str], Word]]:
    """For each content word that occurs once, its phrase's preposition or role, and its verb."""
    counts = Counter(word.spelling for word in text.words)
    roles = {}
    for index, word in enumerate(text.words[:_MAX_COMPARED]):
        path = text.path_up(index)
        phrase = next((text[i] for i in path if text[i].role != "modifier"), word)
        is_argument = phrase.role in ("subject", "object", "oblique")
        if word.is_content and counts[word.spelling] == 1 and is_argument:
            case = " ".join(text.tree.words[c] for c in text.tree.children(phrase.token, ("case",)))
            verb = next((text[i].spelling for i in path if text[i].term.pos == VERB), "")
            roles[word.spelling] = (case if phrase.role == "oblique" else phrase.role, verb), word
    return roles


def _has_digit(word: Word) -> bool:
    return any(character.isdigit() for character in word.written)


def _is_name(text: MarkedSentence, word: Word) -> bool:
    is_capitalised = text.tree.parse.tokens[word.token].text[0].isupper()
    return word.upos == "PROPN" and (is_capitalised or text.tree.parse.text.islower())


def _supports(old: OperatorMatch, new: OperatorMatch) -> bool:
    if not new.operator.bounds:  # "about 30" may round any number
        return True
    is_same = [amount.value for amount in old.amounts] == [amount.value for amount in new.amounts]
    relation = compare(old, new)
    return (relation in _SAFE and not clash_as_exact(old, new)) or (relation is None and is_same)


def _share(noun: Word) -> str | None:
    """The least share that the noun's own quantifier asks for, if it is no mere article."""
    operators = (f.operator for f in noun.context if f.scoped.head == noun.token)
    return next((o.grades[0] for o in operators if o.grades and not o.definite), None)


def _is_negated(word: Word) -> bool:
    return any(
        f.slot == "scope" and f.signature.direction < 0 and f.signature.keeps_cover
        for f in word.context
    )


def _is_plain(text: MarkedSentence) -> bool:
    """With no negation anywhere, a text cannot be denying the same thing in other words."""
    return all(
        argument.signature.direction >= 0 or argument.slot != "scope"
        for word in text.words
        for argument in word.context
    )


def _modal(word: Word) -> OperatorMatch | None:
    matches = (argument.scoped.match for argument in word.context)
    return next((match for match in matches if match.operator.kind == "modal"), None)


def _keeps_force(old: OperatorMatch | None, new: OperatorMatch | None) -> bool:
    """What happens can happen, so a new "may" is safe. A lost one is not."""
    if old and new:
        return old.operator.grades == new.operator.grades or compare(old, new) in _SAFE
    if new:
        return new.operator.grades[0] != "all"
    return not old or old.operator.scope.direction < 0
