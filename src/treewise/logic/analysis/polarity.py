"""The operators above each token, and the polarity that they give it."""

from collections.abc import Iterable
from math import prod
from typing import Literal, NamedTuple, get_args

from treewise.logic.analysis.bounds import find_conditions
from treewise.logic.analysis.constructions import find_constructions
from treewise.logic.analysis.operators import Operator, Reading, ScopedOperator, operator_named
from treewise.logic.analysis.scopes import find_operators
from treewise.logic.analysis.tree import Tree
from treewise.logic.relations import MARKS, Signature
from treewise.results import Polarity, TokenPolarity
from treewise.syntax.dependency import DependencyTree

Slot = Literal["number", "restrictor", "scope"]


class Argument(NamedTuple):
    """One argument of one operator."""

    scoped: ScopedOperator
    slot: Slot

    @property
    def operator(self) -> Operator:
        return self.scoped.operator

    @property
    def signature(self) -> Signature:
        return getattr(self.operator, self.slot)

    @property
    def reading(self) -> Reading | None:
        return self.operator.reading if self.slot == "restrictor" else None

    @property
    def usual_signature(self) -> Signature:
        return self.reading.restrictor if self.reading else self.signature

    @property
    def tokens(self) -> frozenset[int]:
        is_number = self.slot == "number"
        return (
            frozenset(self.scoped.match.number_tokens)
            if is_number
            else getattr(self.scoped, self.slot)
        )


Context = tuple[Argument, ...]  # the innermost first


def direction(signatures: Iterable[Signature]) -> int:
    return prod(signature.direction for signature in signatures)


def find_contexts(tree: Tree) -> tuple[list[ScopedOperator], list[Context]]:
    """The operators of a text, and the context of each of its tokens."""
    operators = find_operators(tree)
    constructions = list(find_constructions(tree, operators))
    constructions += find_conditions(tree, operators + constructions)
    contexts = _contexts(tree, operators + constructions)
    resolved = [_resolve_any(tree, scoped, contexts[scoped.match.start]) for scoped in operators]
    if resolved != operators:
        contexts = _contexts(tree, resolved + constructions)
    return resolved, contexts


def polarity_signs(parse: DependencyTree) -> tuple[int, ...]:
    """For each token, 1 if it is upward, -1 if downward and 0 if neither."""
    contexts = find_contexts(Tree(parse))[1]
    return tuple(
        direction(argument.usual_signature for argument in context) for context in contexts
    )


def mark_polarity(parse: DependencyTree) -> Polarity:
    tree, tokens = Tree(parse), []
    operators, contexts = find_contexts(tree)
    # In "not every", the first word acts on the second.
    negated = {
        scoped.match.start + 1: scoped.match
        for scoped in operators
        if scoped.operator.grades
        and tree.words[scoped.match.start] == "not"
        and scoped.match.stop > scoped.match.start + 1
    }
    for index, (token, context) in enumerate(zip(parse.tokens, contexts, strict=True)):
        causes = [
            argument.scoped.match for argument in context if argument.signature.direction != 1
        ]
        sign = direction(argument.signature for argument in context)
        if index in negated:
            sign, causes = -sign, [negated[index]._replace(stop=index), *causes]
        names = [parse.phrase(cause.start, cause.stop) for cause in causes]
        text, start, end, mark = token.text, token.start, token.end, MARKS[sign]
        tokens.append(TokenPolarity(text=text, start=start, end=end, mark=mark, operators=names))
    return Polarity(text=tree.parse.text, tokens=tokens)


def _contexts(tree: Tree, operators: list[ScopedOperator]) -> list[Context]:
    arguments = [Argument(scoped, slot) for scoped in operators for slot in get_args(Slot)]
    contexts: list[list[Argument]] = [[] for _ in range(len(tree))]
    # An operator that holds another has the larger argument or, failing that, comes first.
    for argument in sorted(arguments, key=lambda f: (len(f.tokens), -f.scoped.match.start)):
        for token in argument.tokens:
            contexts[token].append(argument)
    return list(map(tuple, contexts))


def _resolve_any(tree: Tree, scoped: ScopedOperator, context: Context) -> ScopedOperator:
    """Read "any" as "some" in a question or under an operator that is not upward, else "every"."""
    name = scoped.operator.unlicensed
    is_licensed = any(
        argument.signature.direction != 1 and not argument.reading for argument in context
    )
    if not name or is_licensed or tree.is_question:
        return scoped
    return scoped._replace(match=scoped.match._replace(operator=operator_named(name)))
