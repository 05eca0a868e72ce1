"""A second parse, for a text in which the parser may have taken a verb for a noun.

In "the user lives in Leeds", the parser is shown "goes" in place of "lives".
"""

from dataclasses import replace

from treewise.logic.analysis.tree import Tree
from treewise.logic.lexicon.wordnet import VERB, bundled_wordnet
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.parser import bundled_parser

# For each ending, words that are only ever verbs: one that takes an object, and one that does not.
_STAND_INS = {"s": ("brings", "arrives"), "ed": ("brought", "arrived"), "": ("bring", "arrive")}
_TENSED = ("VBZ", "VBD", "VBP", "MD")


def second_parse(tree: Tree) -> DependencyTree | None:
    for token in range(1, len(tree) - 1):
        if _may_be_a_verb(tree, token) and (lemma := _as_verb(tree.words[token])):
            word = tree.words[token]
            ending = "" if word == lemma else "s" if word.endswith("s") else "ed"
            stand_in = _STAND_INS[ending][tree.upos[token + 1] == "ADP"]
            words = (*tree.words[:token], stand_in, *tree.words[token + 1 :])
            annotations = list(bundled_parser().annotate([words])[words])
            annotations[token] = annotations[token]._replace(lemma=lemma)
            return replace(tree.parse, annotations=tuple(annotations))
    return None


def _may_be_a_verb(tree: Tree, token: int) -> bool:
    """It stands where a verb is missing: after the subject, or after "and"."""
    if tree.upos[token] in ("VERB", "AUX") and tree.relations[token] != "amod":
        return False
    word, is_opened = tree.words[token], tree.upos[token + 1] in ("ADP", "DET", "SCONJ")
    if tree.words[token - 1] == "and":
        return is_opened and word.endswith("s") and "VBZ" in tree.xpos[:token]
    if tree.upos[token - 1] not in ("NOUN", "PROPN", "NUM") or tree.words[0] in ("a", "an"):
        return False  # captions often have no verb
    has_verb = any(tree.xpos[t] in _TENSED and tree.relations[t] != "amod" for t in range(token))
    is_inflected = word.endswith("ed") or (word.endswith("s") and tree.xpos[token - 1] == "NN")
    is_plural_verb = tree.xpos[0] == "NNS" and not word.endswith(("s", "ing"))
    return not has_verb and (word.endswith("ed") or is_opened) and (is_inflected or is_plural_verb)


def _as_verb(word: str) -> str | None:
    wordnet = bundled_wordnet()
    forms = (*wordnet.base_forms(word, VERB), word)
    return next((form for form in forms if wordnet.common_senses(form, VERB)), None)
