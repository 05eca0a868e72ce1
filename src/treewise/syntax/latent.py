"""The binary tree that a network builds for itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from treewise.display import SvgDisplay
from treewise.syntax.brackets import write_brackets
from treewise.syntax.sentence import Sentence


@dataclass(frozen=True, kw_only=True)
class LatentTree(Sentence, SvgDisplay):
    """Nodes 0 to n - 1 are the tokens, and node n + k is `merges[k]`: a left and a right node.

    `attention` has a weight for each node, if the model pools by attention.
    """

    merges: tuple[tuple[int, int], ...]
    attention: tuple[float, ...] | None = None

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Each node's first token, and the one after its last."""
        spans = [(index, index + 1) for index in range(len(self.tokens))]
        for left, right in self.merges:
            spans.append((spans[left][0], spans[right][1]))
        return spans

    def to_brackets(self) -> str:
        n_tokens = len(self.tokens)

        def describe(node: int) -> tuple[str, list[int | str]]:
            children = self.merges[node - n_tokens] if node >= n_tokens else [node]
            return "X", [self.tokens[c].text if c < n_tokens else c for c in children]

        return write_brackets(2 * n_tokens - 2, describe)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "brackets": self.to_brackets(),
            "merges": self.merges,
            "spans": self.spans,
            "attention": self.attention,
        }

    def __str__(self) -> str:
        return self.to_brackets()


def merges_from_parents(parents: Sequence[int]) -> tuple[tuple[int, int], ...]:
    """From the parent of each of the 2n - 1 nodes, numbered as in `LatentTree`, to the merges."""
    n_tokens = (len(parents) + 1) // 2
    first_token = [*range(n_tokens)] + [n_tokens] * (n_tokens - 1)
    children: list[list[int]] = [[] for _ in range(n_tokens - 1)]
    for node, parent in enumerate(parents[:-1]):
        children[parent - n_tokens].append(node)
        first_token[parent] = min(first_token[parent], first_token[node])
    return tuple((a, b) if first_token[a] < first_token[b] else (b, a) for a, b in children)
