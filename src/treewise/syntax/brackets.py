"""Labelled brackets, `(X (X a dog) barks)`, written and read without recursion."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from treewise.errors import InputError

# Only ASCII white space separates, since treebank tokens can hold a no-break space.
_PIECE = re.compile(r"[()]|[^() \t\r\n]+")
MAX_NESTING = 10_000


class Constituent(NamedTuple):
    label: str
    start: int
    stop: int


def escape(word: str) -> str:
    """Make a word safe between brackets, in the Penn Treebank's manner."""
    word = "_".join(word.split()).replace("(", "-LRB-").replace(")", "-RRB-")
    # Some readers take a backslash to escape the bracket that follows it.
    return word + " " if word.endswith("\\") else word


def write_brackets(root: int, describe: Callable[[int], tuple[str, Sequence[int | str]]]) -> str:
    """`describe(node)` gives a node's label and its parts: other nodes, or words."""
    pieces: list[str] = []
    pending: list[int | str | None] = [root]
    while pending:
        part = pending.pop()
        if part is None:
            pieces.append(")")
        elif isinstance(part, str):
            pieces.append(" " + escape(part))
        else:
            label, parts = describe(part)
            pieces.append(" (" + escape(label))
            pending += [None, *reversed(parts)]
    return "".join(pieces)[1:]


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"the brackets nest deeper than the limit of {MAX_NESTING:,}")


def read_brackets(line: str) -> tuple[list[str], list[Constituent]]:
    """One tree's words, and its constituents with the whole tree last."""
    words: list[str] = []
    constituents: list[Constituent] = []
    unclosed: list[tuple[str, int]] = []
    pieces = iter(_PIECE.findall(line))
    for piece in pieces:
        if not unclosed and (piece != "(" or constituents):
            raise InputError(f"{piece[:20]!r} stands outside the tree's brackets")
        if piece == "(":
            label = next(pieces, ")")
            if label in ("(", ")"):
                raise InputError("a bracket has no label")
            unclosed.append((label, len(words)))
            check_nesting(len(unclosed))
        elif piece == ")":
            label, start = unclosed.pop()
            if start == len(words):
                raise InputError("a bracket holds no words")
            constituents.append(Constituent(label, start, len(words)))
        else:
            words.append(piece)
    if unclosed or not constituents:
        raise InputError("the tree's brackets are not closed")
    return words, constituents
