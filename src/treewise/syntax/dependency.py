"""A dependency tree over a text's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from treewise.display import SvgDisplay
from treewise.errors import InputError
from treewise.syntax.brackets import write_brackets
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token

ROOT = -1


class Annotation(NamedTuple):
    """What a parser says of one token. `head` is a token's index, or -1 for a sentence's root."""

    head: int
    relation: str = "dep"
    lemma: str = "_"
    upos: str = "X"
    xpos: str = "_"
    features: str = "_"


@dataclass(frozen=True, kw_only=True)
class DependencyTree(Sentence, SvgDisplay):
    """An annotation for each token, and one root for each sentence of the text."""

    annotations: tuple[Annotation, ...]

    def __post_init__(self) -> None:
        if len(self.annotations) != len(self.tokens) or not self.tokens:
            raise InputError("a tree needs one or more tokens, and one annotation for each")
        self.roots_by_token()

    @property
    def heads(self) -> tuple[int, ...]:
        return tuple(annotation.head for annotation in self.annotations)

    def roots_by_token(self) -> list[int]:
        """The root above each token."""
        heads = self.heads
        roots = {index: index for index, head in enumerate(heads) if head == ROOT}
        for index in range(len(heads)):
            path: set[int] = set()
            while index not in roots:
                if index in path:
                    raise InputError(f"the heads form a cycle through {self._name(index)}")
                if not 0 <= heads[index] < len(heads):
                    place = f"{heads[index] + 1}, outside 0..{len(heads)}"
                    raise InputError(f"{self._name(index)} has head {place}")
                path.add(index)
                index = heads[index]
            roots |= dict.fromkeys(path, roots[index])
        return [roots[index] for index in range(len(heads))]

    def _name(self, index: int) -> str:
        """Messages count words from 1, as CoNLL-U does."""
        return f"word {index + 1} ({self.tokens[index].text!r})"

    def sentences(self) -> list["DependencyTree"]:
        """A tree for each root. Each keeps the whole text, so that its offsets still hold."""
        members: dict[int, list[int]] = {}
        for index, root in enumerate(self.roots_by_token()):
            members.setdefault(root, []).append(index)
        trees = []
        for indices in members.values():
            place = {old: new for new, old in enumerate(indices)} | {ROOT: ROOT}
            words = (self.annotations[index] for index in indices)
            annotations = tuple(word._replace(head=place[word.head]) for word in words)
            tokens = tuple(self.tokens[index] for index in indices)
            trees.append(DependencyTree(self.text, tokens, annotations=annotations))
        return trees

    def to_brackets(self) -> str:
        """Each word with its dependents, under its relation. Crossing arcs reorder the words."""
        members: dict[int, list[int]] = {ROOT: []} | {i: [] for i in range(len(self.tokens))}
        for index, head in enumerate(self.heads):
            members[head].append(index)
            members[index].append(index)

        def describe(node: int) -> tuple[str, list[int | str]]:
            label = "text" if node == ROOT else self.annotations[node].relation
            return label, [self.tokens[i].text if i == node else i for i in members[node]]

        return write_brackets(members[ROOT][0] if len(members[ROOT]) == 1 else ROOT, describe)

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(self.tokens, self.annotations, strict=True)
        return {
            "text": self.text,
            "tokens": [token._asdict() | annotation._asdict() for token, annotation in pairs],
            "brackets": self.to_brackets(),
        }

    def __str__(self) -> str:
        return self.to_brackets()


def join_trees(trees: Sequence[DependencyTree]) -> DependencyTree:
    """One text of several sentences, with a space between them."""
    tokens: list[Token] = []
    annotations: list[Annotation] = []
    n_characters = 0
    for tree in trees:
        shift = len(tokens)
        annotations += [
            a if a.head == ROOT else a._replace(head=a.head + shift) for a in tree.annotations
        ]
        tokens += [
            t._replace(start=t.start + n_characters, end=t.end + n_characters) for t in tree.tokens
        ]
        n_characters += len(tree.text) + 1
    text = " ".join(tree.text for tree in trees)
    return DependencyTree(text, tuple(tokens), annotations=tuple(annotations))
