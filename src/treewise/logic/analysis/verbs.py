"""The voice and tense of a predicate, from its helping verbs."""

from treewise.logic.analysis.tree import VERB_HELPERS, Tree

PAST, PRESENT, PROGRESSIVE = "past", "present", "present progressive"
GIVING = "give send show lend sell offer hand pay teach tell award grant owe".split()
_TENSES = dict.fromkeys("was were did had has have".split(), PAST) | dict.fromkeys(
    "is are am do does".split(), PRESENT
)


def verb_group(tree: Tree, token: int) -> list[str]:
    return [tree.words[word] for word in (*tree.children(token, VERB_HELPERS), token)]


def is_passive(tree: Tree, token: int) -> bool:
    if tree.upos[token] != "VERB" or tree.words[token].endswith("ing"):
        return False
    if helpers := tree.children(token, VERB_HELPERS):
        return any(tree.lemmas[helper] in ("be", "get") for helper in helpers)
    return tree.xpos[token] == "VBN" and tree.full_relations[token] in ("acl", "conj", "advcl")


def tense(tree: Tree, token: int) -> str | None:
    """None for a word that shows none. The perfect counts as past."""
    *helpers, word = verb_group(tree, token)
    if not helpers:
        is_past = tree.xpos[token] == "VBD" and word != tree.lemmas[token]
        is_present = tree.xpos[token] == "VBZ" or (
            tree.xpos[token] == "VBP" and tree.has(token, ("nsubj",))
        )
        return PAST if is_past else PRESENT if is_present else None
    found = _TENSES.get(helpers[0])
    return PROGRESSIVE if found == PRESENT and is_ongoing(tree, token) else found


def is_ongoing(tree: Tree, token: int) -> bool:
    return tree.upos[token] == "VERB" and any(w.endswith("ing") for w in verb_group(tree, token))
