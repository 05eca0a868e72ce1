"""Find each operator in a tree, and the tokens over which it acts."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from treewise.english.words import FUSED_PRONOUNS
from treewise.logic.analysis.determiners import compared_phrase, find_determiner
from treewise.logic.analysis.operators import (
    OperatorKind,
    OperatorMatch,
    ScopedOperator,
    matches_at,
    operator_named,
)
from treewise.logic.analysis.phrases import (
    ARGUMENTS,
    INSIDE_NOUN_PHRASE,
    clause,
    noun_phrase,
    said_of,
)
from treewise.logic.analysis.tree import SUBJECTS, VERB_HELPERS, Tree
from treewise.syntax.dependency import ROOT


@lru_cache(32)
def find_operators(tree: Tree) -> list[ScopedOperator]:
    operators: list[ScopedOperator] = []
    position = 0
    while position < len(tree):
        found = (_FINDERS[m.operator.kind](tree, m) for m in _matches(tree, position))
        scoped = next(filter(None, found), None)
        operators += [scoped] if scoped else []
        position = scoped.match.stop if scoped else position + 1
    return [_in_surface_order(tree, scoped, operators) for scoped in operators]


def _matches(tree: Tree, position: int) -> Iterator[OperatorMatch]:
    if fused := FUSED_PRONOUNS.get(tree.words[position]):
        matches = matches_at(tree.words, tree.lemmas, position)
        yield from matches or [OperatorMatch(operator_named(fused[0]), position, position + 1)]
    else:
        yield from matches_at(tree.words, tree.lemmas, position)


def _in_surface_order(
    tree: Tree, scoped: ScopedOperator, operators: list[ScopedOperator]
) -> ScopedOperator:
    """Of two quantifiers in one clause, the earlier takes the wider scope."""
    scope, own = scoped.scope, scoped.operator
    is_outscoped = own.kind in (OperatorKind.ADVERB, OperatorKind.MODAL) or (
        own.kind in (OperatorKind.DETERMINER, OperatorKind.FOCUS) and own.scope.direction < 1
    )
    for other in operators:
        start, operator = other.match.start, other.operator
        if start < scoped.match.start and scoped.match.start in other.scope:
            scope -= {*range(start, other.match.stop), *other.restrictor}
        if operator.outscopes_negation and is_outscoped and scoped.match.start not in other.scope:
            scope -= other.match.tokens | other.scope
    return scoped._replace(scope=scope)


def _adverb(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    top = tree.top(match.tokens)
    if tree.upos[top] in ("NOUN", "PROPN") and match.stop - match.start == 1:
        return None  # "a can", "in May"
    head = top if tree.heads[top] == ROOT or tree.relations[top] == "conj" else tree.heads[top]
    if tree.relations[head] in VERB_HELPERS:
        head = tree.heads[head]
    scope = clause(tree, head, start=match.stop, shares_subject=False)
    # In a question the subject follows "not", yet stands outside it.
    if not tree.has(head, ("expl",)):
        scope -= tree.subtree(*tree.children(head, ("nsubj",)))
    if head < match.start and tree.upos[head] != "AUX" and tree.lemmas[head] != "be":
        scope -= {head}
    return ScopedOperator(
        match, head, frozenset((scope | _rest_of_list(tree, head)) - match.tokens)
    )


def _rest_of_list(tree: Tree, verb: int) -> set[int]:
    """In "shall not sublet it, assign it or alter it", parsers may start a clause at the comma."""
    above = tree.heads[verb]
    if tree.xpos[verb] != "VB" or above < verb or tree.words[above - 1] != ",":
        return set()
    is_item = tree.xpos[above] in ("VB", "VBP") and not tree.has(above, (*SUBJECTS, "aux"))
    is_opened = tree.has(verb, ("mark",))  # "if you cannot come, call or write"
    is_list = is_item and tree.has(above, ("conj",)) and not is_opened
    return clause(tree, above, start=above, shares_subject=False) if is_list else set()


def _modal(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    """A helping verb acts as an adverb does, and a word like "allowed" on its complement."""
    words = match.tokens
    if match.operator.only_over and tree.xpos[match.stop : match.stop + 1] != ("VBN",):
        return None
    if any(tree.upos[word] == "AUX" and tree.relations[word] == "aux" for word in words):
        return _adverb(tree, match)
    top = tree.top(words)
    if tree.words[match.stop - 1] in ("to", "from"):
        verbs = (t for t in range(match.stop, len(tree)) if tree.upos[t] not in ("ADV", "AUX"))
        verb = next(verbs, None)
        if verb is None or not tree.is_clause(verb):
            return None
        return ScopedOperator(
            match, verb, frozenset(t for t in tree.subtree(top, verb) if t >= match.stop)
        )
    if tree.xpos[top] == "MD" or tree.words[match.start] == "need":
        return _adverb(tree, match)
    if not tree.has(top, VERB_HELPERS) or tree.has(top, ("obj", "xcomp")):
        return None
    # "Smoking is prohibited here": the subject is what is ruled on.
    return ScopedOperator(
        match, top, frozenset(clause(tree, top, start=0, shares_subject=False) - words)
    )


def _focus(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    head = tree.heads[match.start]
    if head == ROOT:
        return None
    if tree.relations[head] not in ARGUMENTS or head < match.start:
        scoped = _adverb(tree, match)
        return scoped and ScopedOperator(match, head, restrictor=scoped.scope)
    phrase = tree.subtree(head) - match.tokens
    return ScopedOperator(match, head, frozenset(said_of(tree, head)), frozenset(phrase))


def _marker(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    head = tree.heads[match.stop - 1]
    if match.start <= head < match.stop:
        head = tree.heads[tree.top(match.tokens)]
    if head < match.stop:  # the parser took the marker for the head of its phrase
        head = tree.top(match.tokens)
    scope = {token for token in tree.subtree(head) if token >= match.stop}
    if match.operator.only_over == "clauses" and not _opens_clause(tree, match, head):
        return None
    if match.operator.only_over == "unquantified":  # "taller than every pupil" is down once only
        if any(tree.words[word] != "any" for word in tree.children(head, ("det", "nummod"))):
            return None
        scope = set(compared_phrase(tree, match.start)) or scope
    return ScopedOperator(match, head, frozenset(scope)) if scope else None


def _opens_clause(tree: Tree, match: OperatorMatch, head: int) -> bool:
    """True of "before it was seen", but not of "never before seen"."""
    has_own_helper = any(helper > match.start for helper in tree.children(head, VERB_HELPERS))
    return has_own_helper or (tree.is_clause(head) and tree.xpos[head] != "VBN")


def _predicate(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    for child in tree.children(match.start):
        if _complement_kind(tree, child) in match.operator.complements:
            markers = {mark for mark in tree.children(child, ("mark",)) if tree.words[mark] == "to"}
            return ScopedOperator(match, child, frozenset(tree.subtree(child) - markers))
    return None


def _complement_kind(tree: Tree, token: int) -> str | None:
    marks = {tree.words[mark] for mark in tree.children(token, ("mark",))}
    relation = tree.relations[token]
    if relation == "obj":  # to avoid the tall clerk is to avoid the clerk
        return (
            None if "the" in (tree.words[t] for t in tree.children(token, ("det",))) else "object"
        )
    if relation in ("xcomp", "csubj") and "to" in marks:
        return "infinitive"
    is_adjacent = tree.xpos[token] == "VBG" and tree.heads[token] == token - 1
    if relation == "xcomp" or (relation == "advcl" and (is_adjacent or marks & {"from", "in"})):
        return "gerund" if tree.is_clause(token) else None
    is_question = marks & {"if", "whether"}
    return "clause" if relation in ("ccomp", "csubj") and not is_question else None


def _modifier(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    top = tree.top(match.tokens)
    head = tree.heads[top]
    if head < match.stop or tree.relations[top] not in INSIDE_NOUN_PHRASE:
        return None
    if match.operator.only_over == "predicates":
        return ScopedOperator(match, head, frozenset([head])) if tree.has(head, ("cop",)) else None
    openers = {tree.words[word] for word in tree.children(head, ("det", "nmod")) if word < top}
    if match.operator.only_over == "definites" and openers <= {"a", "an"}:
        return None  # "a second chance"
    scope = set(range(match.stop, head + 1))
    if match.operator.only_over == "definites":  # "the first woman to fly" needs all of it
        rest = noun_phrase(tree, head) if tree.relations[head] == "nsubj" else tree.sentence(head)
        scope |= {token for token in rest if token > head}
    return ScopedOperator(match, head, frozenset(scope))


def _silent(tree: Tree, match: OperatorMatch) -> ScopedOperator | None:
    return None if match.operator.only_over and match.start else ScopedOperator(match, match.start)


_FINDERS: dict[OperatorKind, Callable[[Tree, OperatorMatch], ScopedOperator | None]] = {
    OperatorKind.DETERMINER: find_determiner,
    OperatorKind.MODAL: _modal,
    OperatorKind.ADVERB: _adverb,
    OperatorKind.FOCUS: _focus,
    OperatorKind.MARKER: _marker,
    OperatorKind.PREDICATE: _predicate,
    OperatorKind.MODIFIER: _modifier,
    OperatorKind.SILENT: _silent,
}
