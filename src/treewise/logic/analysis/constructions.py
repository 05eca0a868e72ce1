"""Constructions that act like an operator, though no word of the table stands for them."""

from collections.abc import Iterator

from treewise.english.words import CONDITIONALS, INDEFINITE_ARTICLES
from treewise.logic.analysis.operators import Operator, OperatorKind, OperatorMatch, ScopedOperator
from treewise.logic.analysis.phrases import noun_phrase
from treewise.logic.analysis.tree import Tree
from treewise.logic.analysis.verbs import Tense, is_episodic, tense
from treewise.logic.relations import SIGNATURES
from treewise.syntax.dependency import ROOT

_EMBEDDING = Operator(kind=OperatorKind.CONSTRUCTION)  # "believes that", "wants to"
DISJUNCTION = Operator(kind=OperatorKind.CONSTRUCTION, scope=SIGNATURES["additive"])
# To deny one half of "A and B" excludes the whole, but is not its negation.
_CONJUNCTION = Operator(kind=OperatorKind.CONSTRUCTION, scope=SIGNATURES["multiplicative"])
# A clause that only adds to its sentence: "Kim, who smokes, is ill".
ASIDE = Operator(kind=OperatorKind.CONSTRUCTION, scope=SIGNATURES["up"])
_DENIAL = Operator(kind=OperatorKind.CONSTRUCTION, scope=SIGNATURES["down"])
_SUPERLATIVE = Operator(kind=OperatorKind.CONSTRUCTION, scope=SIGNATURES["neither"])
# A bare plural subject that states a rule: "Visitors must sign in", "Penguins do not fly".
RULE = Operator(kind=OperatorKind.CONSTRUCTION, restrictor=SIGNATURES["down"])
# One that may state a rule or describe a scene: "Dogs run on the grass".
RULE_OR_SCENE = Operator(
    kind=OperatorKind.CONSTRUCTION, restrictor=SIGNATURES["neither"], is_doubtful=True
)
_OPENERS = ("det", "nummod", "nmod:poss")


def find_constructions(tree: Tree, operators: list[ScopedOperator]) -> Iterator[ScopedOperator]:
    def at(word: int, operator: Operator) -> OperatorMatch:
        return OperatorMatch(operator, word, word + 1)

    yield from _conjunctions(tree, operators)
    embedded = {
        scoped.head
        for scoped in operators
        if scoped.operator.kind in (OperatorKind.PREDICATE, OperatorKind.MODAL, OperatorKind.MARKER)
    }
    taken = {token for scoped in operators for token in scoped.match.tokens}
    for token, head in enumerate(tree.heads):
        marks = {tree.words[opener] for opener in tree.children(token, ("mark", "advmod"))}
        is_when = tree.relations[token] == "advcl" and marks & CONDITIONALS
        if is_when and token not in embedded and not is_episodic(tree, token):
            clause = frozenset(tree.subtree(token))  # in a rule, "when you pay" is a condition
            condition = RULE if "when" in marks else RULE_OR_SCENE
            yield ScopedOperator(at(min(clause), condition), token, restrictor=clause)
        elif tree.relations[token] in ("ccomp", "xcomp") and token not in embedded:
            yield ScopedOperator(at(head, _EMBEDDING), head, frozenset(tree.subtree(token)))
        elif tree.relations[token] in ("acl", "advcl") and token not in embedded:
            clause = frozenset(tree.subtree(token))
            yield ScopedOperator(at(min(clause), ASIDE), token, clause)
        elif tree.words[token] == "or" and tree.relations[head] == "conj":
            first = tree.heads[head]
            conjuncts = {first} | tree.subtree(*tree.children(first, ("conj",)))
            scope = tree.subtree(first) if tree.has(head, ("nsubj",)) else conjuncts
            yield ScopedOperator(at(token, DISJUNCTION), token, frozenset(scope))
        elif token not in taken and (rest := _denied_by(tree, token)):
            yield ScopedOperator(at(token, _DENIAL), token, frozenset(rest))
        elif (tree.xpos[token], tree.relations[token]) == ("JJS", "amod") and token not in taken:
            phrase = frozenset(t for t in noun_phrase(tree, head) if t > token)
            yield ScopedOperator(at(token, _SUPERLATIVE), token, phrase)
        elif operator := _as_subject(tree, token, operators):
            phrase = frozenset(noun_phrase(tree, token))
            yield ScopedOperator(at(token, operator), token, restrictor=phrase)


def _denied_by(tree: Tree, token: int) -> range:
    """What follows in "neither tea nor coffee" and "too tired to cook"."""
    stop, word = tree.sentence(token).stop, tree.words[token]
    if word == "too" and tree.xpos[token + 2 : token + 4] == ("TO", "VB"):
        return range(token + 3, max(tree.subtree(token + 3)) + 1)
    return range(token + 1, stop if word == "neither" and "nor" in tree.words[token:stop] else 0)


def _conjunctions(tree: Tree, operators: list[ScopedOperator]) -> Iterator[ScopedOperator]:
    """Several sentences, or clauses joined by "and", less the operators that stand over both."""
    if tree.heads.count(ROOT) > 1:
        yield ScopedOperator(OperatorMatch(_CONJUNCTION, 0, 1), 0, frozenset(range(len(tree))))
    for first in range(len(tree)):
        second = next(filter(tree.is_clause, tree.children(first, ("conj", "parataxis"))), None)
        if second is None or any(tree.words[cc] == "or" for cc in tree.children(second, ("cc",))):
            continue
        above = (s.match.stop for s in operators if second in s.scope and s.match.stop <= first)
        start = max(above, default=0)
        scope = frozenset(token for token in tree.subtree(first) if token >= start)
        yield ScopedOperator(OperatorMatch(_CONJUNCTION, min(scope), min(scope) + 1), first, scope)


def _as_subject(tree: Tree, token: int, operators: list[ScopedOperator]) -> Operator | None:
    """How a subject with no quantifier of its own is meant, unless it is as "some"."""
    if (tree.relations[token], tree.xpos[token]) == ("csubj", "VBG"):  # "eating raw eggs is risky"
        is_general = tense(tree, tree.heads[token]) is Tense.PRESENT
        return RULE_OR_SCENE if is_general and not tree.has(token, ("det",)) else None
    if tree.relations[token] != "nsubj":
        return None
    predicate, phrase = tree.heads[token], tree.subtree(token)
    openers = {
        tree.words[scoped.match.start]
        for scoped in operators
        if scoped.head == token and scoped.restrictor
    }
    openers |= {tree.words[c] for c in tree.children(token) if tree.full_relations[c] in _OPENERS}
    is_ruled_on = any(
        scoped.operator.kind is OperatorKind.MODAL
        and not scoped.operator.vague
        and predicate in scoped.scope | scoped.match.tokens
        for scoped in operators
    )
    is_general = is_ruled_on or tense(tree, predicate) is Tense.PRESENT
    has_clause = any(map(tree.is_relative_pronoun, phrase))
    if openers:
        is_anyone = openers <= INDEFINITE_ARTICLES and (is_ruled_on or (is_general and has_clause))
        return (RULE if is_ruled_on and has_clause else RULE_OR_SCENE) if is_anyone else None
    if tree.xpos[token] != "NNS":  # "raw chicken is risky"
        is_mass = tree.xpos[token] == "NN" and tree.upos[token] == "NOUN"
        return RULE_OR_SCENE if is_mass and is_general and token < predicate else None
    if is_ruled_on:
        return RULE
    if not is_general or tree.has(predicate, ("case", "expl")) or tree.upos[predicate] == "ADV":
        return None
    is_narrowed = has_clause or any(
        scoped.match.amounts and scoped.match.start in phrase for scoped in operators
    )
    if is_narrowed or tree.has(predicate, ("aux", "cop")):
        return RULE
    return None if tree.relations[predicate] in ("acl", "advcl") else RULE_OR_SCENE
