"""The operators above each token, and the polarity that they give it."""

from collections.abc import Iterable, Iterator
from math import prod
from typing import NamedTuple

from treewise.logic.operators import Mention, Operator, Reading, operator_named
from treewise.logic.relations import MARKS, SIGNATURES, Signature
from treewise.logic.scopes import Use, find_uses, noun_phrase
from treewise.logic.tree import Tree
from treewise.logic.verbs import PRESENT, tense
from treewise.results import Polarity, TokenPolarity
from treewise.syntax.dependency import DependencyTree

# Constructions that act like an operator, though no one word of the table stands for them.
_EMBEDDING = Operator(kind="construction", scope=SIGNATURES["up"])  # "believes that", "wants to"
_DISJUNCTION = Operator(kind="construction", scope=SIGNATURES["additive"])
# A bare plural subject states a rule: "Visitors must sign in", "Penguins do not fly".
_RULE = Operator(kind="construction", restrictor=SIGNATURES["down"])
_SUPERLATIVE = Operator(kind="construction", scope=SIGNATURES["neither"])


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
    constructions = list(_constructions(tree, uses))
    contexts = _contexts(tree, uses + constructions)
    resolved = [_resolve_any(tree, use, contexts[use.mention.start]) for use in uses]
    return resolved, contexts if resolved == uses else _contexts(tree, resolved + constructions)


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


def _constructions(tree: Tree, uses: list[Use]) -> Iterator[Use]:
    def construction(operator: Operator, word: int, scope: set[int]) -> Use:
        return Use(Mention(operator, word, word + 1), word, frozenset(scope))

    embedded = {use.head for use in uses if use.mention.operator.kind in ("predicate", "modal")}
    for token, head in enumerate(tree.heads):
        if tree.relations[token] in ("ccomp", "xcomp") and token not in embedded:
            yield construction(_EMBEDDING, head, tree.subtree(token))
        elif tree.words[token] == "or" and tree.relations[head] == "conj":
            first = tree.heads[head]
            conjuncts = tree.children(first, ("conj",))
            is_clausal = tree.has(head, ("nsubj",))
            scope = tree.subtree(first) if is_clausal else {first} | tree.subtree(*conjuncts)
            yield construction(_DISJUNCTION, token, scope)
        elif _is_subject_of_rule(tree, token, uses):
            yield Use(
                Mention(_RULE, token, token + 1),
                token,
                restrictor=frozenset(noun_phrase(tree, token)),
            )
        elif tree.xpos[token] == "JJS" and tree.relations[token] == "amod":
            if not any(use.mention.start <= token < use.mention.stop for use in uses):
                yield construction(_SUPERLATIVE, token, set(range(token + 1, head + 1)))


def _is_subject_of_rule(tree: Tree, token: int, uses: list[Use]) -> bool:
    if tree.relations[token] != "nsubj" or tree.xpos[token] != "NNS":
        return False
    is_determined = any(use.head == token for use in uses) or any(
        tree.relations[child] in ("det", "nummod") or tree.full_relations[child] == "nmod:poss"
        for child in tree.children(token)
    )
    predicate, subject = tree.heads[token], tree.subtree(token)
    has_modal = any(
        u.mention.operator.kind == "modal"
        and (predicate in u.scope or u.mention.start <= predicate < u.mention.stop)
        for u in uses
    )
    is_narrowed = tree.has(token, ("acl",)) and any(map(tree.is_relative_pronoun, subject))
    is_bounded = any(use.mention.amounts and use.mention.start in subject for use in uses)
    is_timeless = tense(tree, predicate) == PRESENT and (
        is_narrowed or is_bounded or tree.has(predicate, ("aux",))
    )
    is_named = any(tree.words[word] in ("no", "not", "all") for word in tree.children(token))
    return not (is_determined or is_named) and (has_modal or is_timeless)


def _resolve_any(tree: Tree, use: Use, context: Context) -> Use:
    """ "Any" is "some" under an operator that is not upward or in a question, else "every"."""
    name = use.mention.operator.unlicensed
    is_licensed = any(frame.signature.direction != 1 and not frame.reading for frame in context)
    if not name or is_licensed or tree.is_question:
        return use
    return use._replace(mention=use.mention._replace(operator=operator_named(name)))
