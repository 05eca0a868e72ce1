"""Read reference parses: beside the texts of a data file, or alone with a tree on each line."""

from collections.abc import Iterator

from treewise.data.decoding import decode_lines, peek_text
from treewise.data.files import PathLike, display_name, open_bytes, read_lines
from treewise.data.labels import without_left_out
from treewise.data.reader import read_rows
from treewise.data.row import check_decoded, located
from treewise.data.source import DataSource
from treewise.errors import InputError
from treewise.syntax.constituency import Bracketing


def read_references(source: DataSource) -> list[Bracketing]:
    """Every parse in order, repeats too, but for those of rows that are left out by their label."""
    source.refuse_sampling()
    trees: list[Bracketing] = []
    with open_bytes(source.path) as stream:
        if peek_text(stream, source.encoding).lstrip().startswith("("):
            lines = decode_lines(stream, source.name, source.encoding)
            return [tree for _, tree in _bracket_lines(lines, source.name)]
        for row in read_rows(source, 2, stream):
            with located(source.place(row)):
                if row.error:
                    raise InputError(row.error)
                if row.label is None or without_left_out(row.label):
                    trees += map(Bracketing.read, filter(None, row.parses))
    if not trees:
        raise InputError(
            f"{source.name} has no parses; give a tree in brackets on each line, or columns such "
            "as sentence1_binary_parse"
        )
    return trees


def read_bracket_lines(path: PathLike) -> Iterator[tuple[int, Bracketing]]:
    """Each tree with its line's number."""
    return _bracket_lines(read_lines(path), display_name(path))


def _bracket_lines(lines: Iterator[str], name: str) -> Iterator[tuple[int, Bracketing]]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            with located(f"{name}, line {number}"):
                yield number, Bracketing.read(check_decoded(line))
