"""A cautious reading of polarity, which gives up on any sentence that it is unsure of.

It is kept apart from the product's logic, so that the network does not learn the logic's errors.
"""

from recipes.teaching.trees import Parsed, Word
from recipes.teaching.words import word_set

UP, DOWN = 1, -1
_PLAIN_LINKS = {"root", "obj", "obl", "nmod", "nsubj", "nsubj:pass", "obl:agent", "conj"}


def operators(sentence: Parsed) -> list[Word]:
    listed = word_set("operators")
    return [
        word
        for word in sentence.words
        if word.lower in listed or word.lemma in listed or word.xpos in {"JJS", "JJR", "RBS", "RBR"}
    ]


def is_plain(sentence: Parsed) -> bool:
    return not operators(sentence)


def direction(sentence: Parsed, word: Word) -> int | None:
    """The direction at the phrase that `word` heads."""
    found, path = operators(sentence), [word, *word.ancestors()]
    if not found:
        is_asserted = all(step.relation in _PLAIN_LINKS for step in path)
        return UP if is_asserted and not any(map(_is_generic, path)) else None
    operator = found[0]
    if len(found) > 1 or operator.head not in path or operator.span > word.span:
        return None
    below = path[: path.index(operator.head)]
    if any(step.relation not in _PLAIN_LINKS or _is_definite(step) for step in below):
        return None
    if _is_definite(operator.head) or any(step.relation.startswith("nsubj") for step in below):
        return None
    is_main = sentence.root in (operator.head, operator.head.head)
    is_universal = operator.lower in {"every", "all", "each"} and operator.head is sentence.subject
    if is_main and (is_universal or operator.lower in {"no", "without", "if"}):
        return DOWN if operator.head.relation != "obj" or operator.lower == "no" else None
    is_negation = operator.lower in {"not", "n't", "never"} and operator.head is sentence.root
    return DOWN if is_negation else None


def is_open(word: Word) -> bool:
    """Whether nothing above the phrase picks out one thing, which an operator would not reach."""
    return not any(map(_is_definite, [word, *word.ancestors()]))


def _is_definite(word: Word) -> bool:
    determiners = {"the", "this", "that", "these", "those", "some"}
    return word.marker("det") in determiners or bool(word.dependent("nmod:poss", "nummod"))


def _is_generic(word: Word) -> bool:
    return word.relation.startswith("nsubj") and word.upos == "NOUN" and not word.dependent("det")
