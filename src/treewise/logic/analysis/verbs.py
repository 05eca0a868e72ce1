"""The voice and tense of a predicate, from its helping verbs."""

from enum import Enum, auto

from treewise.english.words import DO, HAVE, INDEFINITE_ARTICLES
from treewise.logic.analysis.tree import VERB_HELPERS, Tree


class Tense(Enum):
    PAST = auto()
    PRESENT = auto()
    PROGRESSIVE = auto()


_TENSES = dict.fromkeys(("is", "are", "am", *DO), Tense.PRESENT)
_TENSES |= dict.fromkeys(("was", "were", "did", *HAVE), Tense.PAST)


def verb_group(tree: Tree, token: int) -> list[str]:
    return [tree.words[word] for word in (*tree.children(token, VERB_HELPERS), token)]


def is_passive(tree: Tree, token: int) -> bool:
    if tree.upos[token] != "VERB" or tree.words[token].endswith("ing"):
        return False
    if helpers := tree.children(token, VERB_HELPERS):
        return any(tree.lemmas[helper] in ("be", "get") for helper in helpers)
    return tree.xpos[token] == "VBN" and tree.full_relations[token] in ("acl", "conj", "advcl")


def tense(tree: Tree, token: int) -> Tense | None:
    """None for a word that shows none. The perfect counts as past."""
    *helpers, word = verb_group(tree, token)
    if not helpers:
        is_past = tree.xpos[token] == "VBD" and word != tree.lemmas[token]
        is_present = tree.xpos[token] == "VBZ" or (
            tree.xpos[token] == "VBP" and tree.has(token, ("nsubj",))
        )
        return Tense.PAST if is_past else Tense.PRESENT if is_present else None
    found = _TENSES.get(helpers[0])
    return Tense.PROGRESSIVE if found is Tense.PRESENT and is_ongoing(tree, token) else found


def is_ongoing(tree: Tree, token: int) -> bool:
    return tree.upos[token] == "VERB" and any(w.endswith("ing") for w in verb_group(tree, token))


def is_episodic(tree: Tree, token: int) -> bool:
    """Whether its sentence tells of a particular event, and so is no rule or request.

    That is one in the past, one going on, or one with an indefinite subject and no figures.
    """
    sentence = tree.sentence(token)
    first, *rest = tree.words[sentence.start : sentence.stop]
    tags = tree.xpos[sentence.start : sentence.stop]
    if "MD" in tags or tags[0] == "VB" or tree.is_question:
        return False
    is_indefinite = first in (*INDEFINITE_ARTICLES, "some", "several") or tags[0] == "CD"
    return (
        ("VBD" in tags and {"VBZ", "VBP"}.isdisjoint(tags))
        or tense(tree, tree.roots[token]) in (Tense.PAST, Tense.PROGRESSIVE)
        or (is_indefinite and not any(word[0].isdigit() for word in rest))
    )
