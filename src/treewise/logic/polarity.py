"""The operators above each token, and the polarity that they give it."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from treewise.logic.constructions import find_constructions
from treewise.logic.operators import Reading, Use, operator_named
from treewise.logic.relations import MARKS, Signature
from treewise.logic.scopes import find_uses
from treewise.logic.tree import Tree
from treewise.results import Polarity, TokenPolarity
from treewise.syntax.dependency import DependencyTree


class Frame(NamedTuple):
    """One argument of one operator: its "restrictor", its "scope" or its "number"."""

    use: Use
    slot: str

    @property
    def signature(self) -> Signature:
        return getattr(self.use.mention.operator, self.slot)

    @property
    def reading(self) -> Reading | None:
        return self.use.mention.operator.reading if self.slot == "restrictor" else None

    @property
    def usual_signature(self) -> Signature:
        return self.reading.restrictor if self.reading else self.signature

    @property
    def tokens(self) -> frozenset[int]:
        is_number = self.slot == "number"
        return (
            frozenset(self.use.mention.number_tokens) if is_number else getattr(self.use, self.slot)
        )


Context = tuple[Frame, ...]  # the innermost first


def direction(signatures: Iterable[Signature]) -> int:
    return prod(signature.direction for signature in signatures)


def find_contexts(tree: Tree) -> tuple[list[Use], list[Context]]:
    """The operators of a text, and the context of each of its tokens."""
    uses = find_uses(tree)
    constructions = list(find_constructions(tree, uses))
    contexts = _contexts(tree, uses + constructions)
    resolved = [_resolve_any(tree, use, contexts[use.mention.start]) for use in uses]
    return resolved, contexts if resolved == uses else _contexts(tree, resolved + constructions)


def polarity_signs(parse: DependencyTree) -> tuple[int, ...]:
    """For each token, 1 if it is upward, -1 if downward and 0 if neither."""
    contexts = find_contexts(Tree(parse))[1]
    return tuple(direction(frame.usual_signature for frame in context) for context in contexts)


def mark_polarity(parse: DependencyTree) -> Polarity:
    tree, tokens = Tree(parse), []
    uses, contexts = find_contexts(tree)
    # In "not every", the first word acts on the second.
    negated = {
        use.mention.start + 1: use.mention
        for use in uses
        if use.mention.operator.grades
        and tree.words[use.mention.start] == "not"
        and use.mention.stop > use.mention.start + 1
    }
    for index, (token, context) in enumerate(zip(parse.tokens, contexts, strict=True)):
        causes = [frame.use.mention for frame in context if frame.signature.direction != 1]
        sign = direction(frame.signature for frame in context)
        if index in negated:
            sign, causes = -sign, [negated[index]._replace(stop=index), *causes]
        operators = [parse.phrase(cause.start, cause.stop) for cause in causes]
        tokens.append(
            TokenPolarity(
                text=token.text,
                start=token.start,
                end=token.end,
                mark=MARKS[sign],
                operators=operators,
            )
        )
    return Polarity(text=tree.parse.text, tokens=tokens)


def _contexts(tree: Tree, uses: list[Use]) -> list[Context]:
    frames = [Frame(use, slot) for use in uses for slot in ("number", "restrictor", "scope")]
    contexts: list[list[Frame]] = [[] for _ in range(len(tree))]
    # An operator that holds another has the larger argument or, failing that, comes first.
    for frame in sorted(frames, key=lambda f: (len(f.tokens), -f.use.mention.start)):
        for token in frame.tokens:
            contexts[token].append(frame)
    return list(map(tuple, contexts))


def _resolve_any(tree: Tree, use: Use, context: Context) -> Use:
    """Read "any" as "some" in a question or under an operator that is not upward, else "every"."""
    name = use.mention.operator.unlicensed
    is_licensed = any(frame.signature.direction != 1 and not frame.reading for frame in context)
    if not name or is_licensed or tree.is_question:
        return use
    return use._replace(mention=use.mention._replace(operator=operator_named(name)))
