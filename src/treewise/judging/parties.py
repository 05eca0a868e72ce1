"""Who a rule binds or entitles."""

import re
from functools import lru_cache
from typing import NamedTuple

from treewise.english import clauses, dictionary, equivalents, words
from treewise.english.wordnet import NOUN, VERB, bundled_wordnet
from treewise.logic.analysis.tree import Tree
from treewise.syntax.dependency import ROOT

_AGENTS = ("person", "people", "organization")
_DOER = re.compile(r"(\w{3,})(?:er|or|ee)s?")
_NAME_PARTS = ("compound", "flat", "amod")
_NOUNS = ("NOUN", "PROPN", "PRON")


class Party(NamedTuple):
    """`name` is as "Customer" or "We", and `phrase` as "the Customer" or "us".

    Attributes:
        start: The first token of the rule's subject.
        is_negated: As in "no driver" and "neither party".
    """

    name: str
    phrase: str
    start: int
    is_negated: bool = False
    is_agent_of_a_passive: bool = False


def party_of(tree: Tree, verb: int, modal: range) -> Party | None:
    """The verb's subject or, in the passive, its agent, if that is a person or a body of people."""
    subject = _subject(tree, verb, modal)
    if subject is None:
        return None
    start = min(tree.subtree(subject))
    following = (t for t in range(modal.stop, len(tree)) if tree.upos[t] != "ADV")
    be, participle = next(following, None), next(following, None)
    if be and participle and tree.words[be] == "be" and tree.xpos[participle] == "VBN":
        agents = (t for t in range(participle, len(tree)) if tree.prepositions(t) == ["by"])
        party = next(filter(None, (_named(tree, agent) for agent in agents)), None)
        is_negated = tree.words[start] in words.NEGATIONS
        return party and Party(party.name, party.phrase, start, is_negated, True)
    if tree.words[subject] in ("it", "they", "he", "she"):
        earlier = (t for t in range(subject) if tree.relations[t] == "nsubj")
        parties = {p.name: p for t in earlier if (p := _named(tree, t))}
        return parties.popitem()[1]._replace(start=start) if len(parties) == 1 else None
    return _named(tree, subject)


def liable_party(tree: Tree, cap: int) -> Party | None:
    """In "the Host's liability" or "the liability of the Host", before the token `cap`."""
    if "liability" not in tree.words[:cap]:
        return None
    noun = tree.words.index("liability")
    owners = (t for t in tree.children(noun, ("nmod",)) if t < noun or "of" in tree.prepositions(t))
    party = next(filter(None, (_named(tree, owner) for owner in owners)), None)
    return party and party._replace(start=min(party.start, noun))


def _subject(tree: Tree, verb: int, modal: range) -> int | None:
    """A joined verb has the first one's subject. Failing all else, it is the noun before."""
    while not tree.has(verb, ("nsubj",)) and tree.relations[verb] in ("conj", "xcomp"):
        verb = tree.heads[verb]
    subjects = tree.children(verb, ("nsubj",)) if verb != ROOT else []
    before = modal.start - 1
    is_noun = before >= 0 and tree.upos[before] in _NOUNS
    if is_noun and (not subjects or tree.words[before] in words.PEOPLE):
        return before
    return subjects[-1] if subjects else None


def _named(tree: Tree, noun: int) -> Party | None:
    word = tree.words[noun]
    if word in words.FIRST_PERSON_PLURAL:
        return Party("We", "us", noun)
    if word in words.SECOND_PERSON:
        return Party("You", "you", noun)
    start, stop = noun, max([noun, *tree.children(noun, ("flat",))]) + 1
    while start and tree.upos[start - 1] != "PUNCT" and _is_part_of_name(tree, start - 1, noun):
        start -= 1
    name, opener = tree.parse.phrase(start, stop), tree.words[start - 1] if start else ""
    if not _is_agent(word, is_capitalised=tree.parse.tokens[noun].text[0].isupper()):
        return None
    if opener in ("each", "either", "neither", "both"):
        name = f"{'Both' if opener == 'both' else 'Each'} {name}"
        return Party(name, name[0].lower() + name[1:], start - 1, opener == "neither")
    if opener in words.ARTICLES | {"no", "any", "every"}:
        article = opener if opener in words.ARTICLES else "any"
        return Party(name, f"{article} {name}", start - 1, opener == "no")
    return Party(name, name, start)


def _is_part_of_name(tree: Tree, token: int, noun: int) -> bool:
    is_capitalised = all(tree.parse.tokens[t].text[0].isupper() for t in (token, noun))
    is_modifier = tree.relations[token] in _NAME_PARTS and tree.heads[token] > token
    return tree.words[token] not in words.STOP_WORDS | {"each", "either", "both", "every"} and (
        is_modifier or (is_capitalised and tree.upos[token] in (*_NOUNS, "VERB", "ADJ"))
    )


@lru_cache(1 << 12)
def _is_agent(word: str, *, is_capitalised: bool) -> bool:
    """A name that the dictionary lacks is taken for a firm's."""
    if word in clauses.THINGS | words.STOP_WORDS or not word.isalpha():
        return False
    if not dictionary.senses(word.removesuffix("s")) | dictionary.senses(word) and is_capitalised:
        return True
    wordnet = bundled_wordnet()
    doer = _DOER.fullmatch(word)
    if doer and is_capitalised:
        stems = doer[1], f"{doer[1]}e", doer[1][:-1]  # builder, driver, bidder
        if any(wordnet.common_senses(stem, VERB) for stem in stems):
            return True
    # In a contract "the Bank" is a firm, though the first sense of the word is a slope.
    forms = equivalents.base_forms(word)
    senses = [wordnet.common_senses(form, NOUN) for form in forms]
    above = [sense for each in senses for sense in (each if is_capitalised else each[:1])]
    for sense in above:
        above += [parent for parent in wordnet.parents[sense] if parent not in above]
    kinds = (*_AGENTS, "causal agent") if doer else _AGENTS  # where a driver is
    return any(wordnet.common_senses(kind, NOUN)[0] in above for kind in kinds)
