"""Find a determiner's noun, its restrictor and its scope."""

from dataclasses import replace
from functools import cache

from treewise.logic.amounts import SHARE
from treewise.logic.operators import Mention, Operator, Use
from treewise.logic.phrases import INSIDE_NOUN_PHRASE, noun_phrase, said_of
from treewise.logic.relations import SIGNATURES
from treewise.logic.tree import NOMINAL, Tree

_FUSED_NOUNS = {"body": "person", "one": "person", "thing": "thing", "where": "place"}
# Pronouns that are a determiner and a noun in one word.
FUSED_PRONOUNS = {"none": ("no", "thing")} | {
    determiner + ending: (determiner, noun)
    for determiner in ("no", "some", "any", "every")
    for ending, noun in _FUSED_NOUNS.items()
}
# The parts of speech in which these words are something else: "the most useful", "either A or B".
_OTHER_USES = {
    "ADV": ("most", "much"),
    "INTJ": ("no",),
    "CCONJ": ("both", "either", "neither"),
    "PRON": ("this", "these"),
}


def find_determiner(tree: Tree, mention: Mention) -> Use | None:
    is_pronoun = tree.words[mention.stop - 1] in FUSED_PRONOUNS
    noun = mention.stop - 1 if is_pronoun else _noun_after(tree, mention)
    if mention.amounts and not mention.amounts[-1].is_count:
        if tree.upos[mention.start] == "ADJ" and len(mention.tokens) == 1:
            return None  # "the monthly plan"
        if noun is None or tree.words[mention.stop - 1] not in ("of", "the"):
            top = tree.top(mention.tokens)  # a measure that stands alone
            return Use(mention, top, frozenset(said_of(tree, top) - mention.tokens))
    if noun is None:
        return None
    if mention.amounts and mention.amounts[-1].unit == SHARE:
        mention = mention._replace(operator=_of_a_share(mention.operator))
    if mention.operator.only_over == "comparisons":
        return _comparison(tree, mention, noun)
    base = set(range(mention.start, noun + 1))
    head = tree.top(base)
    restrictor = {t for t in base | noun_phrase(tree, head) if t >= mention.stop - is_pronoun}
    scope = said_of(tree, head) - restrictor - mention.tokens
    return Use(mention, noun, frozenset(scope), frozenset(restrictor))


@cache
def _of_a_share(operator: Operator) -> Operator:
    """Three poodles are three dogs, but 30% of the poodles need not be 30% of the dogs."""
    return replace(operator, restrictor=SIGNATURES["neither"], reading=None)


def compared_phrase(tree: Tree, than: int) -> frozenset[int]:
    """In "more dogs than cats bark", only "cats", though a parser may take "cats bark"."""
    is_counting = than > 1 and tree.words[than - 2] in ("more", "fewer", "less")
    if not is_counting or tree.upos[than - 1] != "NOUN":
        return frozenset()
    noun = next((t for t in range(than + 1, len(tree)) if tree.upos[t] in NOMINAL), than)
    return frozenset(range(than + 1, noun + 1))


def _comparison(tree: Tree, mention: Mention, noun: int) -> Use | None:
    if tree.words[noun + 1 : noun + 2] != ("than",):
        return None
    restrictor = compared_phrase(tree, noun + 1) | set(range(mention.stop, noun + 1))
    rest = {t for t in said_of(tree, noun) | tree.subtree(noun) if t > max(noun + 1, *restrictor)}
    return Use(mention, noun, frozenset(rest), restrictor)


def _noun_after(tree: Tree, mention: Mention) -> int | None:
    """The noun that a determiner opens, or None if the words are no determiner here."""
    after = mention.stop
    if after == len(tree) or _is_something_else(tree, mention):
        return None
    is_floated = tree.words[mention.start] in ("all", "both", "each") and tree.upos[after] == "VERB"
    for token in range(after, len(tree)):
        if tree.upos[token] in NOMINAL or token == tree.heads[after - 1]:
            is_possessive = tree.xpos[token] == "PRP$"
            is_inside = tree.relations[token] in INSIDE_NOUN_PHRASE or is_possessive
            if not (is_inside and tree.heads[token] > token):
                return None if is_floated and tree.upos[token] == "VERB" else token
        elif tree.upos[token] in ("ADP", "AUX", "SCONJ"):
            break
    return after


def _is_something_else(tree: Tree, mention: Mention) -> bool:
    first, following = mention.start, tree.upos[mention.stop]
    if (
        following in ("ADP", "AUX", "SCONJ", "CCONJ", "PART")
        or tree.words[mention.stop] in ",.;:?!)"
    ):
        return True
    if mention.operator.bounds == "bare":
        head = tree.heads[first]
        is_label = tree.words[first][0].isdigit() and head in (first - 1, first - 2) and head >= 0
        return (is_label and tree.upos[head] in NOMINAL) or following == "DET"  # "section 4"
    is_bare_most = tree.words[first] == "most" and (not first or tree.upos[first - 1] != "DET")
    if is_bare_most and any(map(tree.is_plural, tree.ancestors(first))):
        return False  # "most old dogs" has no superlative, whatever the tagger says
    return len(mention.tokens) == 1 and tree.words[first] in _OTHER_USES.get(tree.upos[first], ())
