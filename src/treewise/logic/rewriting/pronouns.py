"""Find what a sentence's pronouns stand for in the sentence before, where only one thing fits."""

from collections.abc import Iterator

from treewise.logic.analysis.tree import Tree
from treewise.logic.lexicon.lexicon import Lexicon, Term
from treewise.logic.lexicon.wordnet import NOUN
from treewise.logic.rewriting.slots import Slots

_PLACE = Term(("location",), NOUN)
_PEOPLE, _THINGS, _SEVERAL = ("he", "she", "his", "her"), ("it", "its"), ("they", "their")
_INSIDE_A_PHRASE = ("compound", "flat", "amod", "nummod")


def antecedents(before: Tree, tree: Tree, lexicon: Lexicon) -> Iterator[tuple[int, range]]:
    """Each pronoun of `tree` that is clear, with the tokens of `before` that it stands for."""
    nouns = [
        token
        for token in range(len(before))
        if before.upos[token] in ("NOUN", "PROPN")
        and before.relations[token] not in _INSIDE_A_PHRASE
    ]
    places = [noun for noun in nouns if _is_a_place(before, noun, lexicon)]
    people = [n for n in nouns if n not in places and _may_be_a_person(before, n, lexicon)]
    # "It" passes over what stands behind a preposition, and stays with a subject that fits.
    main = [noun for noun in nouns if before.relations[noun] in ("nsubj", "obj")]
    things = [noun for noun in main if noun not in people and not before.is_plural(noun)]
    subjects = [n for n in main if before.relations[n] == "nsubj" and not before.is_plural(n)]

    slots = Slots(before)
    for token, word in enumerate(tree.words):
        if word in _PEOPLE and token == 0:
            found = [noun for noun in people if not before.is_plural(noun)]
        elif word in _THINGS and token == 0:
            found = [noun for noun in subjects if noun in things] or things or subjects
        elif word in _SEVERAL and token == 0:
            found = [noun for noun in main if before.is_plural(noun)]
        elif word == "there" and tree.relations[token] == "advmod":
            found = places
        else:
            continue
        if len(found) == 1 and slots.noun_phrase(run := _phrase(before, found[0])):
            yield token, run


def _phrase(tree: Tree, noun: int) -> range:
    """A noun with all before it, and any name or number after it."""
    own = (
        child
        for child in tree.children(noun)
        if tree.relations[child] in _INSIDE_A_PHRASE
        or (child < noun and tree.relations[child] in ("det", "nmod"))
    )
    tokens = tree.subtree(*own) | {noun}
    stop, written = max(tokens) + 1, tree.parse.tokens
    while stop + 1 < len(tree) and tree.words[stop] == "-":  # "INV-2041"
        if written[stop - 1].end != written[stop].start:
            break
        stop += 2
    return range(min(tokens), stop)


def _term(tree: Tree, noun: int) -> Term:
    return Term((tree.words[noun], tree.lemmas[noun]), NOUN, tree.upos[noun] == "PROPN")


def _is_a_place(tree: Tree, noun: int, lexicon: Lexicon) -> bool:
    cases = set(tree.prepositions(noun))
    return bool(cases & {"in", "to"}) and lexicon.is_kind(_term(tree, noun), _PLACE)


def _may_be_a_person(tree: Tree, noun: int, lexicon: Lexicon) -> bool:
    term = _term(tree, noun)
    if tree.has(noun, ("cop",)):  # "Kim is a nurse" names one person
        return False
    if tree.upos[noun] == "PROPN" and not tree.has(noun, ("det", "nummod", "compound", "flat")):
        cases = set(tree.prepositions(noun))
        return not cases & {"in", "on", "at"}
    return lexicon.is_mainly(term, "person")
