"""Trees in the formats that `treewise parse` writes.

In brackets, crossing arcs reorder the words, and `(` becomes `-LRB-`. In CoNLL-U, a row's
sentences share a `# text_id`.
"""

from collections.abc import Iterable
from itertools import islice

from treewise.errors import InputError
from treewise.render import svg
from treewise.render.terminal import json_line, printable
from treewise.render.tree_pictures import draw_tree
from treewise.results import RowError
from treewise.syntax.conll import write_conllu
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree

_MAX_TREES_IN_A_FIGURE = 200


def format_figure(trees: Iterable[LatentTree | DependencyTree | RowError]) -> str:
    """One SVG, with each tree below the last. A faulty row shows its error."""
    pictures = [
        svg.note(tree.error) if isinstance(tree, RowError) else draw_tree(tree)
        for tree in islice(trees, _MAX_TREES_IN_A_FIGURE + 1)
    ]
    if not 0 < len(pictures) <= _MAX_TREES_IN_A_FIGURE:
        raise InputError(f"a figure holds 1 to {_MAX_TREES_IN_A_FIGURE} trees")
    return f"{svg.stack(pictures)}\n"


def format_tree(tree: LatentTree | DependencyTree | RowError, format: str, number: int) -> str:
    """The text for row `number`, with its line ending. A faulty row leaves a gap."""
    if format == "json":
        record = {"error": tree.error} if isinstance(tree, RowError) else tree.to_dict()
        return json_line(record) + "\n"
    if format == "brackets":
        return "\n" if isinstance(tree, RowError) else printable(tree.to_brackets()) + "\n"
    if not isinstance(tree, DependencyTree):
        return ""  # CoNLL-U has no empty sentence, so the gap shows in the numbering
    lines = write_conllu(tree, number).split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
