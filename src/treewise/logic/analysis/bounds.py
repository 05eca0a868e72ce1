"""Bounds that pick out what a rule applies to, as in "orders over $50 ship free".

To loosen such a bound widens the rule. Parsers often misplace them, so this goes by word order.
"""

from collections.abc import Iterator

from treewise.english import words
from treewise.logic.analysis.constructions import RULE, RULE_OR_SCENE
from treewise.logic.analysis.operators import Operator, OperatorMatch, ScopedOperator
from treewise.logic.analysis.tree import Tree
from treewise.logic.analysis.verbs import is_episodic

_IN_A_NOUN_PHRASE = ("NOUN", "PROPN", "ADJ")


def find_conditions(tree: Tree, operators: list[ScopedOperator]) -> Iterator[ScopedOperator]:
    """For each bound in a condition that no other operator has found."""
    covered = {
        token
        for scoped in operators
        for tokens, signature in (
            (scoped.restrictor, scoped.operator.restrictor),
            (scoped.scope, scoped.operator.scope),
        )
        if signature.direction < 0
        or scoped.operator.name
        or (scoped.operator.unlicensed and tokens is scoped.restrictor)
        for token in tokens
    }
    for match in (scoped.match for scoped in operators):
        is_open = match.amounts and match.start not in covered and not match.operator.definite
        if is_open and (operator := _condition(tree, match, operators)):
            start = tree.sentence(match.start).start
            yield ScopedOperator(
                OperatorMatch(operator, start, start + 1), start, restrictor=match.tokens
            )


def _condition(
    tree: Tree, bound: OperatorMatch, operators: list[ScopedOperator]
) -> Operator | None:
    sentence = tree.sentence(bound.start)
    before = range(sentence.start, bound.start)
    is_a_rule = not is_episodic(tree, bound.start)
    if (noun := _narrowed_noun(tree, before, bound)) is None:
        return RULE_OR_SCENE if is_a_rule and not _is_what_is_said(tree, before, bound) else None
    opener = next((s.match for s in reversed(operators) if s.restrictor and s.head <= noun), None)
    start = opener.stop if opener else before.start
    if any(tree.upos[token] not in _IN_A_NOUN_PHRASE for token in range(start, noun)):
        opener, start = None, noun
    if (opener.start if opener else start) > before.start:
        applies_to = (
            is_a_rule and tree.is_plural(noun) and tree.words[noun - 1] in ("for", "on", "to")
        )
        is_universal = applies_to or (opener and opener.operator.restrictor.direction < 0)
        return RULE if is_universal else RULE_OR_SCENE if is_a_rule else None
    if not any(_may_be_a_verb(tree, token) for token in range(bound.stop, sentence.stop)):
        return None  # "the repair cost over $50", where the parser has missed the verb
    if opener and tree.words[opener.start] not in words.INDEFINITE_ARTICLES:
        if opener.operator.restrictor.direction < 0 or opener.operator.unlicensed:
            return RULE
        return RULE_OR_SCENE if opener.operator.definite and is_a_rule else None
    return RULE if is_a_rule and bound.operator.bounds != "bare" else RULE_OR_SCENE


def _is_what_is_said(tree: Tree, before: range, bound: OperatorMatch) -> bool:
    """As in "reply within 3 days", and not "cancel within 3 days to get a refund"."""
    start = max((t for t in before if tree.words[t] == ","), default=before.start)
    if any(tree.upos[t] == "SCONJ" or tree.xpos[t][0] == "W" for t in range(start, before.stop)):
        return False
    # At the start, "should" opens a condition: "should the delay be over an hour, ...".
    if not before or any(tree.lemmas[token] in words.DUTIES for token in before[1:]):
        return True
    is_ruled = any(tree.upos[t] == "ADJ" and tree.has(t, ("cop",)) for t in before)  # "is valid"
    is_ruled |= any(tree.lemmas[token] in words.ADMITTING for token in before)
    is_ruled |= sum(tree.upos[token] == "VERB" for token in before) > 1
    later = range(bound.stop, tree.sentence(bound.start).stop)
    if any(tree.relations[token] == "nsubj" for token in before):  # "it weighs 3 kg and is red"
        ends = (t for t in later if tree.words[t] in ("and", "if", "unless"))
        later = range(later.start, next(ends, later.stop))
    return not is_ruled and not any(tree.upos[token] in ("VERB", "AUX") for token in later)


def _may_be_a_verb(tree: Tree, token: int) -> bool:
    """As "ship" does in "orders over $50 ship free", whatever its tag."""
    is_last = tree.upos[token + 1 : token + 2] in ((), ("PUNCT",))
    return tree.upos[token] in ("VERB", "AUX", *_IN_A_NOUN_PHRASE * (not is_last))


def _narrowed_noun(tree: Tree, before: range, bound: OperatorMatch) -> int | None:
    """As in "bags over 7 kg", "bags weighing over 7 kg" and "bags that weigh over 7 kg"."""
    relative = next((t for t in reversed(before) if tree.is_relative_pronoun(t)), None)
    if relative is not None:
        n_verbs = sum(tree.upos[t] == "VERB" for t in range(relative, before.stop))
        return relative - 1 if n_verbs < 2 else None
    # A time or a plain amount right after a noun mostly belongs to the verb.
    is_linked = bound.operator.bounds != "bare" and not (
        bound.amounts[-1].is_moment or tree.words[bound.start] in words.LIMITS
    )
    for token in reversed(before):
        if tree.upos[token] == "NOUN" or tree.words[token] in (*words.FUSED_PRONOUNS, "those"):
            is_subject = token == before.start and tree.is_plural(token)
            return token if is_linked or is_subject else None
        is_participle = tree.xpos[token] in ("VBG", "VBN") or tree.words[token].endswith("ed")
        if not (is_participle or tree.upos[token] in ("ADP", "ADJ")):
            return None
        is_linked |= is_participle or tree.words[token] in ("of", "with")
    return None
