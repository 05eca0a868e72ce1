"""Dependency trees to and from other tools."""

from collections.abc import Iterable

from treewise.data.files import PathLike
from treewise.data.treebanks import read_trees
from treewise.syntax import conll
from treewise.syntax.dependency import DependencyTree


def read_conllu(path: PathLike) -> list[DependencyTree]:
    """Read another parser's trees. Each can stand wherever a model takes a text."""
    return list(read_trees(path))


def to_conllu(trees: Iterable[DependencyTree]) -> str:
    """Write trees as a CoNLL-U document, numbering them from 1."""
    return "".join(conll.write_conllu(tree, number) for number, tree in enumerate(trees, start=1))
