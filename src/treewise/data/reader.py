"""Read any supported file as a stream of rows. The content decides the format, not the name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from treewise.data.files import read_lines
from treewise.data.json_rows import read_json_lines
from treewise.data.labels import Label, Renaming, rename, without_left_out
from treewise.data.records import read_records
from treewise.data.row import NumberedLine, Row, located
from treewise.data.source import DataSource
from treewise.data.tables import find_layout, read_table
from treewise.data.treebanks import TreeIndex, read_conllu_rows, read_sentiment_trees
from treewise.errors import InputError

_HEAD_LINES = 30
_JSON_OBJECT = re.compile(r'\s*\{\s*("|\}|$)')
_JSON_ARRAY = re.compile(r"\s*\[\s*(\{|$)")
_SENTIMENT_TREE = re.compile(r"\s*\([0-4] (\(.*|[^ ]+)\)\s*$")
_CONLLU_WORD = re.compile(r"1(-\d+)?(\t[^\t]*){9}$")


def read_rows(
    source: DataSource, n_texts: int, lines: Iterator[str] | None = None
) -> Iterator[Row]:
    """Yield every data row, faulty ones too. Where a file allows a choice, rows have `n_texts`.

    `lines` are the file's own, if the caller has already begun to read it.
    """
    index = None if source.trees is None else TreeIndex(source.trees)
    for row in _read_by_format(source, n_texts, lines or read_lines(source.path)):
        try:
            yield replace(row, texts=tuple(map(index.find, row.texts))) if index else row
        except InputError as error:
            yield replace(row, error=str(error))


def _read_by_format(source: DataSource, n_texts: int, text: Iterator[str]) -> Iterator[Row]:
    if source.records is not None:
        return read_records(source.records, source.columns, n_texts)
    rest = enumerate(text, start=1)
    start: list[NumberedLine] = []
    head: list[NumberedLine] = []
    while len(head) < _HEAD_LINES and (numbered := next(rest, None)):
        start.append(numbered)
        if numbered[1].strip():
            head.append(numbered)
    if not head:
        raise InputError(f"{source.name}: the file is empty")
    lines = chain(start, rest)
    number, first = head[0]
    suffixes = {suffix.lower() for suffix in Path(source.path).suffixes[-2:]}

    if "\0" in first or first.startswith(("PK\3\4", "PAR1")):
        raise InputError(f"{source.name}: not a text file; save it as CSV or JSON Lines in UTF-8")
    if _JSON_ARRAY.match(first):
        raise InputError(f"{source.name}: a JSON array; write one object on each line instead")
    if _JSON_OBJECT.match(first) or ".jsonl" in suffixes:
        return read_json_lines(lines, source, n_texts)
    if _SENTIMENT_TREE.match(first):
        return read_sentiment_trees(lines)
    uncommented = next((line for _, line in head if not line.startswith("#")), "")
    if _CONLLU_WORD.match(uncommented) or ".conllu" in suffixes:
        return read_conllu_rows(lines, n_texts)
    try:
        with located(f"{source.name}, line {number}"):
            return read_table(lines, find_layout(head, source, n_texts))
    except InputError:
        if n_texts != 1 or source.columns or suffixes & {".csv", ".tsv"}:
            raise
    return (Row(line=at, texts=(line.rstrip("\n"),)) for at, line in lines if line.strip())


def check_row(row: Row, n_texts: int) -> None:
    """Raise the row's own fault, or say that it does not suit the model."""
    if row.error:
        raise InputError(row.error)
    if len(row.texts) > n_texts:
        raise InputError("found a pair where one text is needed; pick it with --columns text=NAME")
    if len(row.texts) < n_texts:
        raise InputError(
            "found one text where a pair is needed; name both with "
            "--columns premise=NAME,hypothesis=NAME"
        )


def task_label(label: Label | None, source: DataSource, relabelling: Renaming) -> Label:
    """A label as the file's options and then the model's task name it. Empty if left out."""
    if label is None:
        raise InputError(
            "the row has no label; if its column has an unusual name, use --columns label=NAME"
        )
    return without_left_out(rename(rename(label, source.renaming), relabelling))
