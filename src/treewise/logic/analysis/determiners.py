"""Find a determiner's noun, its restrictor and its scope."""

from dataclasses import replace
from functools import cache

from treewise.english.words import FUSED_PRONOUNS
from treewise.logic.amounts import SHARE
from treewise.logic.analysis.operators import Operator, OperatorMatch, ScopedOperator
from treewise.logic.analysis.phrases import INSIDE_NOUN_PHRASE, noun_phrase, said_of
from treewise.logic.analysis.tree import NOMINAL, Tree
from treewise.logic.relations import SIGNATURES

# The parts of speech in which these words are something else: "the most useful", "either A or B".
_OTHER_USES = {
    "ADV": ("most", "much"),
    "INTJ": ("no",),
    "CCONJ": ("both", "either", "neither"),
    "PRON": ("this", "these"),
}


def find_determiner(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    is_pronoun = tree.words[match.stop - 1] in FUSED_PRONOUNS
    noun = match.stop - 1 if is_pronoun else _noun_after(tree, match)
    is_measure = bool(match.amounts) and not match.amounts[-1].is_count
    if is_measure and tree.upos[match.stop - 1] == "ADJ" and not match.number_tokens:
        return None  # "the monthly plan"
    is_of = noun is not None and tree.words[match.stop - 1] in ("of", "the")
    follows_a_noun = match.start > 0 and tree.upos[match.start - 1] == "NOUN"
    has_no_noun = noun is None or tree.upos[match.stop :][:1] == ("VERB",)  # "under 12 pay"
    is_age = follows_a_noun and has_no_noun and match.operator.bounds not in (None, "bare")
    if is_age or (is_measure and not is_of):
        top = tree.top(match.tokens)  # it stands alone
        scope = set() if follows_a_noun else said_of(tree, top) - match.tokens
        return ScopedOperator(match, top, frozenset(scope))
    if noun is None:
        return None
    if match.amounts and match.amounts[-1].unit == SHARE:
        match = match._replace(operator=_of_a_share(match.operator))
    if match.operator.only_over == "comparisons":
        return _comparison(tree, match, noun)
    is_described = is_pronoun and tree.upos[noun + 1 : noun + 2] == ("ADJ",)  # "nothing bad"
    base = set(range(match.start, noun + 1 + is_described))
    head = tree.top(base)
    restrictor = {t for t in base | noun_phrase(tree, head) if t >= match.stop - is_pronoun}
    # Where the parser takes a subject for the root, the rest of its sentence is said of it.
    rest = range(match.stop, tree.sentence(head).stop * (tree.relations[head] == "root"))
    scope = said_of(tree, head).union(rest) - restrictor - match.tokens
    return ScopedOperator(match, noun, frozenset(scope), frozenset(restrictor))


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


def _comparison(tree: Tree, match: OperatorMatch, noun: int) -> ScopedOperator | None:
    if tree.words[noun + 1 : noun + 2] != ("than",):
        return None
    restrictor = compared_phrase(tree, noun + 1) | set(range(match.stop, noun + 1))
    rest = {t for t in said_of(tree, noun) | tree.subtree(noun) if t > max(noun + 1, *restrictor)}
    return ScopedOperator(match, noun, frozenset(rest), restrictor)


def _noun_after(tree: Tree, match: OperatorMatch) -> int | None:
    """The noun that a determiner opens, or None if the words are no determiner here."""
    after = match.stop
    if after == len(tree) or _is_something_else(tree, match):
        return None
    is_floated = tree.words[match.start] in ("all", "both", "each") and tree.upos[after] == "VERB"
    for token in range(after, len(tree)):
        if tree.upos[token] in NOMINAL or token == tree.heads[after - 1]:
            is_possessive = tree.xpos[token] == "PRP$"
            is_inside = tree.relations[token] in INSIDE_NOUN_PHRASE or is_possessive
            if not (is_inside and tree.heads[token] > token):
                return None if is_floated and tree.upos[token] == "VERB" else token
        elif tree.upos[token] in ("ADP", "AUX", "SCONJ"):
            break
    return after


def _is_something_else(tree: Tree, match: OperatorMatch) -> bool:
    first, following = match.start, tree.upos[match.stop]
    if (
        following in ("ADP", "AUX", "SCONJ", "CCONJ", "PART")
        or tree.words[match.stop] in ",.;:?!)-"
    ):
        return True
    partner = {"both": "and", "neither": "nor"}.get(tree.words[match.stop - 1])
    if partner in tree.words[match.stop + 1 : match.stop + 3]:
        return True
    if match.operator.only_over == "masses":  # "has little money", but not "a little girl"
        return (
            not first
            or tree.upos[first - 1] not in ("VERB", "AUX")
            or tree.is_plural(tree.heads[first])
        )
    if match.operator.bounds == "bare":
        head = tree.heads[first]
        is_label = tree.words[first][0].isdigit() and head in (first - 1, first - 2) and head >= 0
        return (is_label and tree.upos[head] in NOMINAL) or following == "DET"  # "section 4"
    is_bare_most = tree.words[first] == "most" and (not first or tree.upos[first - 1] != "DET")
    if is_bare_most and any(map(tree.is_plural, tree.ancestors(first))):
        return False  # "most old dogs" has no superlative, whatever the tagger says
    return len(match.tokens) == 1 and tree.words[first] in _OTHER_USES.get(tree.upos[first], ())
