"""Find each operator in a tree, and the tokens over which it acts."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from treewise.logic.determiners import FUSED_PRONOUNS, compared_phrase, find_determiner
from treewise.logic.operators import Mention, Use, mentions_at, operator_named
from treewise.logic.phrases import ARGUMENTS, INSIDE_NOUN_PHRASE, clause, said_of
from treewise.logic.tree import SUBJECTS, VERB_HELPERS, Tree
from treewise.syntax.dependency import ROOT


@lru_cache(32)
def find_uses(tree: Tree) -> list[Use]:
    uses: list[Use] = []
    position = 0
    while position < len(tree):
        found = (_FINDERS[m.operator.kind](tree, m) for m in _mentions(tree, position))
        use = next(filter(None, found), None)
        uses += [use] if use else []
        position = use.mention.stop if use else position + 1
    return [_in_surface_order(tree, use, uses) for use in uses]


def _mentions(tree: Tree, position: int) -> Iterator[Mention]:
    if fused := FUSED_PRONOUNS.get(tree.words[position]):
        mentions = mentions_at(tree.words, tree.lemmas, position)
        yield from mentions or [Mention(operator_named(fused[0]), position, position + 1)]
    else:
        yield from mentions_at(tree.words, tree.lemmas, position)


def _in_surface_order(tree: Tree, use: Use, uses: list[Use]) -> Use:
    """Of two quantifiers in one clause, the earlier takes the wider scope."""
    scope, own = use.scope, use.mention.operator
    is_no = own.kind == "determiner" and own.scope.direction < 0 and own.scope.keeps_cover
    for other in uses:
        start, operator = other.mention.start, other.mention.operator
        if start < use.mention.start and use.mention.start in other.scope:
            scope -= {*range(start, other.mention.stop), *other.restrictor}
        if operator.outscopes_negation and (own.kind in ("adverb", "modal") or is_no):
            scope -= (
                set() if use.mention.start in other.scope else other.mention.tokens | other.scope
            )
    return use._replace(scope=scope)


def _adverb(tree: Tree, mention: Mention) -> Use | None:
    top = tree.top(mention.tokens)
    if tree.upos[top] in ("NOUN", "PROPN") and mention.stop - mention.start == 1:
        return None  # "a can", "in May"
    head = top if tree.heads[top] == ROOT or tree.relations[top] == "conj" else tree.heads[top]
    if tree.relations[head] in VERB_HELPERS:
        head = tree.heads[head]
    scope = clause(tree, head, start=mention.stop, shares_subject=False)
    # In a question the subject follows "not", yet stands outside it.
    if not tree.has(head, ("expl",)):
        scope -= tree.subtree(*tree.children(head, ("nsubj",)))
    if head < mention.start and tree.upos[head] != "AUX" and tree.lemmas[head] != "be":
        scope -= {head}
    return Use(mention, head, frozenset((scope | _rest_of_list(tree, head)) - mention.tokens))


def _rest_of_list(tree: Tree, verb: int) -> set[int]:
    """In "shall not sublet it, assign it or alter it", parsers may start a clause at the comma."""
    above = tree.heads[verb]
    if tree.xpos[verb] != "VB" or above < verb or tree.words[above - 1] != ",":
        return set()
    is_item = tree.xpos[above] in ("VB", "VBP") and not tree.has(above, (*SUBJECTS, "aux"))
    is_opened = tree.has(verb, ("mark",))  # "if you cannot come, call or write"
    is_list = is_item and tree.has(above, ("conj",)) and not is_opened
    return clause(tree, above, start=above, shares_subject=False) if is_list else set()


def _modal(tree: Tree, mention: Mention) -> Use | None:
    """A helping verb acts as an adverb does, and a word like "allowed" on its complement."""
    words = mention.tokens
    if mention.operator.only_over and tree.xpos[mention.stop : mention.stop + 1] != ("VBN",):
        return None
    if any(tree.upos[word] == "AUX" and tree.relations[word] == "aux" for word in words):
        return _adverb(tree, mention)
    top = tree.top(words)
    if tree.words[mention.stop - 1] in ("to", "from"):
        verbs = (t for t in range(mention.stop, len(tree)) if tree.upos[t] not in ("ADV", "AUX"))
        verb = next(verbs, None)
        if verb is None or not tree.is_clause(verb):
            return None
        return Use(
            mention, verb, frozenset(t for t in tree.subtree(top, verb) if t >= mention.stop)
        )
    if tree.xpos[top] == "MD" or tree.words[mention.start] == "need":
        return _adverb(tree, mention)
    if not tree.has(top, VERB_HELPERS) or tree.has(top, ("obj", "xcomp")):
        return None
    # "Smoking is prohibited here": the subject is what is ruled on.
    return Use(mention, top, frozenset(clause(tree, top, start=0, shares_subject=False) - words))


def _focus(tree: Tree, mention: Mention) -> Use | None:
    head = tree.heads[mention.start]
    if head == ROOT:
        return None
    if tree.relations[head] not in ARGUMENTS or head < mention.start:
        use = _adverb(tree, mention)
        return use and Use(mention, head, restrictor=use.scope)
    phrase = tree.subtree(head) - mention.tokens
    return Use(mention, head, frozenset(said_of(tree, head)), frozenset(phrase))


def _marker(tree: Tree, mention: Mention) -> Use | None:
    head = tree.heads[mention.stop - 1]
    if mention.start <= head < mention.stop:
        head = tree.heads[tree.top(mention.tokens)]
    if head < mention.stop:  # the parser took the marker for the head of its phrase
        head = tree.top(mention.tokens)
    scope = {token for token in tree.subtree(head) if token >= mention.stop}
    if mention.operator.only_over == "clauses" and not _opens_clause(tree, mention, head):
        return None
    if mention.operator.only_over == "unquantified":  # "taller than every pupil" is down once only
        if any(tree.words[word] != "any" for word in tree.children(head, ("det", "nummod"))):
            return None
        scope = set(compared_phrase(tree, mention.start)) or scope
    return Use(mention, head, frozenset(scope)) if scope else None


def _opens_clause(tree: Tree, mention: Mention, head: int) -> bool:
    """True of "before it was seen", but not of "never before seen"."""
    has_own_helper = any(helper > mention.start for helper in tree.children(head, VERB_HELPERS))
    return has_own_helper or (tree.is_clause(head) and tree.xpos[head] != "VBN")


def _predicate(tree: Tree, mention: Mention) -> Use | None:
    for child in tree.children(mention.start):
        if _complement_kind(tree, child) in mention.operator.complements:
            markers = {mark for mark in tree.children(child, ("mark",)) if tree.words[mark] == "to"}
            return Use(mention, child, frozenset(tree.subtree(child) - markers))
    return None


def _complement_kind(tree: Tree, token: int) -> str | None:
    marks = {tree.words[mark] for mark in tree.children(token, ("mark",))}
    relation = tree.relations[token]
    if relation == "obj":
        return "object"
    if relation in ("xcomp", "csubj") and "to" in marks:
        return "infinitive"
    is_adjacent = tree.xpos[token] == "VBG" and tree.heads[token] == token - 1
    if relation == "xcomp" or (relation == "advcl" and (is_adjacent or marks & {"from", "in"})):
        return "gerund" if tree.is_clause(token) else None
    is_question = marks & {"if", "whether"}
    return "clause" if relation in ("ccomp", "csubj") and not is_question else None


def _modifier(tree: Tree, mention: Mention) -> Use | None:
    top = tree.top(mention.tokens)
    head = tree.heads[top]
    if head < mention.stop or tree.relations[top] not in INSIDE_NOUN_PHRASE:
        return None
    if mention.operator.only_over == "predicates":
        return Use(mention, head, frozenset([head])) if tree.has(head, ("cop",)) else None
    openers = {tree.words[word] for word in tree.children(head, ("det", "nmod")) if word < top}
    if mention.operator.only_over == "definites" and openers <= {"a", "an"}:
        return None  # "a second chance"
    return Use(mention, head, frozenset(range(mention.stop, head + 1)))


def _silent(tree: Tree, mention: Mention) -> Use | None:
    return None if mention.operator.only_over and mention.start else Use(mention, mention.start)


_FINDERS: dict[str, Callable[[Tree, Mention], Use | None]] = {
    "determiner": find_determiner,
    "modal": _modal,
    "adverb": _adverb,
    "focus": _focus,
    "marker": _marker,
    "predicate": _predicate,
    "modifier": _modifier,
    "silent": _silent,
}
