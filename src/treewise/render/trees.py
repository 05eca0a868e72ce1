"""Trees in the formats that `treewise parse` writes."""

from treewise.render.terminal import json_line, printable
from treewise.results import RowError
from treewise.syntax.conll import write_conllu
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.latent import LatentTree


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
