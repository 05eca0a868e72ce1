"""Trees for a terminal, lying on their side with a line for each node."""

from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len

from treewise.render.terminal import bar, printable, shorten
from treewise.syntax.dependency import ROOT, DependencyTree
from treewise.syntax.latent import LatentTree

_SHADES = "·░▒▓█"
_BAR, _LONGEST_WORD = 8, 20

Children = Callable[[int], tuple[Sequence[int], Sequence[int]]]


def latent_lines(tree: LatentTree, width: int) -> list[str]:
    n_words = len(tree.tokens)

    def children(node: int) -> tuple[Sequence[int], Sequence[int]]:
        merge = tree.merges[node - n_words] if node >= n_words else ()
        return merge[:1], merge[1:]

    lines = []
    for node, branches in _sideways(2 * n_words - 2, children):
        margin = ""
        if weights := tree.attention:
            margin = f"{weights[node]:4.0%} {bar(weights[node] / max(weights), _BAR)} "
        label = f"─ {_word(tree.tokens[node].text)}" if node < n_words else "┤"
        lines.append(_fit(margin, branches, label, width))
    return lines


def dependency_lines(
    tree: DependencyTree,
    width: int,
    *,
    marks: Sequence[str],
    child_attention: Sequence[float] | None,
    hops: Sequence[Sequence[float]] | None,
) -> list[str]:
    """A margin has a shade for each hop, as many as fit."""
    below: dict[int, list[int]] = {node: [] for node in range(ROOT, len(tree.tokens))}
    for node, head in enumerate(tree.heads):
        below[head].append(node)
    shown = [(hop, max(hop)) for hop in (hops or ())[: width // 3]]

    def children(node: int) -> tuple[Sequence[int], Sequence[int]]:
        return [c for c in below[node] if c < node], [c for c in below[node] if c > node]

    lines = []
    for node, branches in (line for root in below[ROOT] for line in _sideways(root, children)):
        heat = "".join(_SHADES[round((len(_SHADES) - 1) * hop[node] / top)] for hop, top in shown)
        label = (
            f"{_word(tree.tokens[node].text)}{marks[node]} {_word(tree.annotations[node].relation)}"
        )
        if child_attention and branches:
            label += f" {child_attention[node]:.0%}"
        lines.append(_fit(heat and heat + "  ", branches, label, width))
    return lines


def _sideways(root: int, children: Children) -> Iterator[tuple[int, str]]:
    """Each node from top to bottom, with the branches to its left. `children` is above, below."""
    # A node, what stands left of its own line, and what stands left of the lines above and below.
    pending: list[tuple[int, str, str | None, str]] = [(root, "", "", "")]
    while pending:
        node, own, above, below = pending.pop()
        if above is None:
            yield node, own
            continue
        upper, lower = children(node)
        for child in reversed(lower):
            corner, rail = "└ " if child == lower[-1] else "├│"
            pending.append((child, f"{below}{corner}─", f"{below}│ ", f"{below}{rail} "))
        pending.append((node, own, None, ""))
        for child in reversed(upper):
            corner, rail = "┌ " if child == upper[0] else "├│"
            pending.append((child, f"{above}{corner}─", f"{above}{rail} ", f"{above}│ "))


def _word(text: str) -> str:
    return shorten(printable(text), _LONGEST_WORD)


def _fit(margin: str, branches: str, label: str, width: int) -> str:
    """Branches that are too deep for the line are cut short."""
    room = max(width - cell_len(margin + label), 1)
    return margin + (branches if len(branches) <= room else branches[: room - 1] + "…") + label
