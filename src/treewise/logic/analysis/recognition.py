"""Where the scopes that a tree suggests cannot be relied on.

A negation, bound or condition is recognised in a few plain positions, and as far as the next
clause or conjunct. Anywhere else it may act on more words or on fewer, so no edit there is proved.
"""

from collections.abc import Iterator
from itertools import pairwise

from treewise.english import words
from treewise.logic.analysis.operators import OperatorKind, ScopedOperator
from treewise.logic.analysis.tree import Tree


def unclear_tokens(tree: Tree, operators: list[ScopedOperator]) -> frozenset[int]:
    """The tokens that are, or may be under, an operator whose scope is not recognised."""
    unclear = {*_after_stray_negations(tree, operators), *_in_groups(tree, operators)}
    for scoped in operators:
        if scoped.operator.scope.direction < 1 and not _stands_plainly(tree, scoped, operators):
            unclear.update(scoped.scope, _rest(tree, scoped.match.start))
        unclear.update(_out_of_reach(tree, scoped, operators))
    return frozenset(unclear)


def _rest(tree: Tree, token: int) -> range:
    return range(token, tree.sentence(token).stop)


def _after_stray_negations(tree: Tree, operators: list[ScopedOperator]) -> Iterator[int]:
    """A negative word that is part of no operator still denies something."""
    known = {token for scoped in operators for token in scoped.match.tokens}
    is_paired = {"neither", "nor"} <= {*tree.words}
    for token, word in enumerate(tree.words):
        is_an_answer = tree.words[token : token + 2] == ("no", ",")
        is_known = token in known or is_an_answer or (is_paired and word in ("neither", "nor"))
        if word in words.NEGATIONS and not is_known:
            yield from _rest(tree, token)


def _stands_plainly(tree: Tree, scoped: ScopedOperator, operators: list[ScopedOperator]) -> bool:
    match, operator = scoped.match, scoped.operator
    sentence = tree.sentence(match.start)
    is_asked, is_last = tree.words[sentence[-1]] == "?", match.stop >= sentence.stop
    if operator.kind is OperatorKind.DETERMINER:  # unlike "no sooner" and "none but Kim"
        is_degree = tree.xpos[scoped.head] in ("JJR", "RBR")
        return is_last or bool(match.amounts) or not (is_degree or tree.words[match.stop] == "but")
    if operator.name == "if":  # it needs a statement to be the condition of
        return not is_asked and tree.roots[match.start] not in scoped.scope | match.tokens
    if operator.kind is not OperatorKind.ADVERB:
        return True
    if is_asked or is_last:
        return False
    # An adverb may draw the negation to itself: "not only", "not entirely", "not even".
    is_operator = any(other.match.start == match.stop for other in operators)
    is_adverb = tree.upos[match.stop] == "ADV" and match.stop != scoped.head and not is_operator
    is_focused = is_adverb or tree.words[match.stop] in words.FOCUSING
    return not is_focused and _denies_a_clause(tree, scoped)


def _denies_a_clause(tree: Tree, scoped: ScopedOperator) -> bool:
    """As in "did not go", "no longer goes" and "not everyone", but not in "not long ago"."""
    start, stop = scoped.match.start, scoped.match.stop
    before = next((t for t in reversed(range(start)) if tree.upos[t] != "ADV"), start)
    if not words.HELPING_VERBS.isdisjoint((tree.words[before], tree.words[start])):
        return True
    if tree.words[start] == "no" or tree.words[stop].startswith("every"):
        return True
    return (tree.is_clause(stop) or tree.xpos[stop] == "TO") and scoped.head >= stop


def _out_of_reach(tree: Tree, scoped: ScopedOperator, operators: list[ScopedOperator]) -> set[int]:
    """The part of an operator's arguments that may belong to the clause around it instead."""
    match, operator = scoped.match, scoped.operator
    denies, is_marker = operator.scope.direction < 1, operator.kind is OperatorKind.MARKER
    is_quantifier = operator.kind in (OperatorKind.DETERMINER, OperatorKind.FOCUS)
    follows_its_verb = is_quantifier and any(
        token < match.start and tree.is_clause(token) for token in tree.ancestors(scoped.head)
    )
    if operator.name or not (denies or (follows_its_verb and operator.restrictor.direction < 0)):
        return set()
    arguments = scoped.restrictor.union(scoped.scope if denies else ())
    later = {token for token in arguments if token >= match.stop}
    ends = {t for t in later if tree.words[t] in words.ADVERBIAL_OPENERS}
    if follows_its_verb or is_marker:
        # "Has no garden and a kitchen", and "report each fault that you find within a day".
        breaks = ("and", "but", ",") if denies else (",",)
        ends.update(token for token in later if tree.words[token] in breaks)
        deadlines = (each.match.start for each in operators if each.match.amounts)
        ends.update(t for t in deadlines if t in later and tree.words[t] in words.LIMITS)
    end = min(ends, default=len(tree))
    # "He left for no reason" denies no leaving, and "may claim up to $50" limits only the sum.
    is_measure = operator.is_limit or any(not amount.is_count for amount in match.amounts)
    follows_a_preposition = match.start > 0 and tree.upos[match.start - 1] == "ADP"
    is_local = denies and is_quantifier and (is_measure or follows_a_preposition)
    return {token for token in later if token >= end}.union(scoped.scope if is_local else ())


def _in_groups(tree: Tree, operators: list[ScopedOperator]) -> Iterator[int]:
    """Noun phrases about a part of a group, or about a group that may act as one."""
    determiners = [s for s in operators if s.operator.kind is OperatorKind.DETERMINER]
    for part, whole in pairwise(determiners):
        if part.match.stop == whole.match.start and tree.words[whole.match.start - 1] == "the":
            yield from part.match.tokens | whole.match.tokens | whole.restrictor
    measures = {
        scoped.match.start
        for scoped in determiners
        if any(amount.unit for amount in scoped.match.amounts)
    }
    for scoped in determiners:
        is_summed = scoped.match.amounts and measures & scoped.scope
        is_joint = any(tree.lemmas[token] in words.GROUP_ACTS for token in scoped.scope)
        is_subject = tree.relations[scoped.head] == "nsubj" and tree.is_plural(scoped.head)
        if is_subject and (is_summed or is_joint) and "each" not in tree.words:
            yield from scoped.match.tokens | scoped.restrictor
