"""Read any supported file as a stream of rows. The name matters only if the content is unclear."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path

from treewise.data.answers import Truth, read_spans, verdict_of
from treewise.data.decoding import decode_lines, peek_text
from treewise.data.files import open_bytes
from treewise.data.json_rows import read_json_array, read_json_lines
from treewise.data.labels import Label, Renaming, rename, without_left_out
from treewise.data.layouts import HEAD_ROWS
from treewise.data.parquet import read_parquet
from treewise.data.pipes import pauses
from treewise.data.records import read_records
from treewise.data.row import NumberedLine, Row, located
from treewise.data.source import DataSource
from treewise.data.tables import announce_header, layout_of_lines, read_delimited
from treewise.data.treebanks import TreeIndex, read_conllu_rows, read_sentiment_trees
from treewise.data.workbooks import read_workbook
from treewise.errors import InputError

logger = logging.getLogger(__name__)

# Seconds of silence after which a pipe's rows are answered, and its layout is decided.
_PAUSE_IN_ROWS, _PAUSE_IN_HEAD = 0.002, 0.1
_ZIP, _PARQUET = b"PK\3\4", b"PAR1\x15"
_JSON_OBJECT = re.compile(r'\s*\{\s*("|\}|$)')
_JSON_ARRAY = re.compile(r"\s*\[\s*(\{|\]?\s*$)")
_JSON_TEXTS = re.compile(r'\s*\[[\s\[]*"[^"]*"\s*,\s*"')
_EXCEL_HINT = re.compile(r'"?sep=."?\s*')
# A sentence that merely has a column's name between two commas.
_PROSE = re.compile(r"[,;] (.*[.?!]\s*$|(and|or|but) |\w+ \w+ \w)")
_SENTIMENT_TREE = re.compile(r"\s*\([0-4] (\(.*|[^ ]+)\)\s*$")
_CONLLU_WORD = re.compile(r"1(-\d+)?(\t[^\t]*){9}$")


def read_rows(
    source: DataSource, n_texts: int, stream: io.BufferedReader | None = None
) -> Iterator[Row]:
    """Yield every data row, faulty ones too. Where a file allows a choice, rows have `n_texts`.

    `stream` is the file's own, if the caller has already opened it.
    """
    index = None if source.trees is None else TreeIndex(source.trees)
    row = None
    for row in _read_by_format(source, n_texts, stream):
        try:
            yield replace(row, texts=tuple(map(index.find, row.texts))) if index else row
        except InputError as error:
            yield replace(row, error=str(error))
    if row is None:
        logger.warning(f"{source.name} has no rows")


def read_in_bursts(source: DataSource, n_texts: int, most: int) -> Iterator[list[Row]]:
    """Up to `most` rows at a time, but never waiting on a pipe for more than have arrived."""
    with open_bytes(source.path) if source.records is None else nullcontext() as stream:
        burst: list[Row] = []
        for row in read_rows(source, n_texts, stream):
            burst.append(row)
            if len(burst) == most or pauses(stream, _PAUSE_IN_ROWS):
                yield burst
                burst = []
        if burst:
            yield burst


def _read_by_format(
    source: DataSource, n_texts: int, opened: io.BufferedReader | None
) -> Iterator[Row]:
    if source.records is not None:
        yield from read_records(source.records, source.columns, n_texts)
        return
    with nullcontext(opened) if opened else open_bytes(source.path) as stream:
        start = peek_text(stream, source.encoding)
        is_named_json = ".json" in _suffixes(source) and start.lstrip().startswith("[")
        if stream.peek().startswith(_ZIP):
            rows = read_workbook(stream, source, n_texts)
        elif source.sheet is not None:
            raise InputError(f"{source.name}: has no sheets, as it is not an xlsx workbook")
        elif stream.peek().startswith(_PARQUET):
            rows = read_parquet(stream, source, n_texts)
        elif is_named_json or _JSON_ARRAY.match(start) or _JSON_TEXTS.match(start):
            text = "".join(decode_lines(stream, source.name, source.encoding, max_length=None))
            rows = read_json_array(text, source, n_texts)
        else:
            lines = decode_lines(stream, source.name, source.encoding)
            yield from _read_lines(lines, stream, source, n_texts)
            return
        yield from (replace(row, unit="row") for row in rows)


def _suffixes(source: DataSource) -> set[str]:
    return {suffix.lower() for suffix in Path(source.path).suffixes[-2:]}


def _read_lines(
    text: Iterator[str], stream: io.BufferedReader, source: DataSource, n_texts: int
) -> Iterator[Row]:
    """The first lines decide the layout. If a pipe pauses sooner, those so far may be enough."""
    rest = enumerate(text, start=1)
    start: list[NumberedLine] = []
    head: list[NumberedLine] = []
    for number, line in rest:
        if number == 1 and _EXCEL_HINT.fullmatch(line):
            continue
        start.append((number, line))
        if line.strip():
            head.append((number, line))
            if len(head) == HEAD_ROWS:
                break
            if not line.startswith("# ") and pauses(stream, _PAUSE_IN_HEAD):
                try:
                    return _read_by_head(head, chain(start, rest), source, n_texts)
                except InputError:  # whose message would quote the line
                    logger.warning(f"{source.name}, line {number}: waiting for a header")
    if not head:
        raise InputError(f"{source.name}: the file is empty")
    return _read_by_head(head, chain(start, rest), source, n_texts)


def _read_by_head(
    head: list[NumberedLine], lines: Iterator[NumberedLine], source: DataSource, n_texts: int
) -> Iterator[Row]:
    number, first = head[0]
    suffixes = _suffixes(source)

    if "\0" in first:
        raise InputError(f"{source.name}: not a text file; save it as CSV, xlsx or JSON Lines")
    if first.strip() == "{" and ".jsonl" not in suffixes:
        raise InputError(
            f"{source.name}: a JSON object spans several lines; "
            "write an array of objects, or one object on each line"
        )
    if _JSON_OBJECT.match(first) or ".jsonl" in suffixes:
        return read_json_lines(lines, source, n_texts)
    if _SENTIMENT_TREE.match(first):
        return read_sentiment_trees(lines)
    uncommented = next((line for _, line in head if not line.startswith("#")), "")
    if _CONLLU_WORD.match(uncommented) or ".conllu" in suffixes:
        return read_conllu_rows(lines, n_texts)
    may_be_plain = n_texts == 1 and not source.columns and not suffixes & {".csv", ".tsv", ".json"}
    try:
        with located(f"{source.name}, line {number}"):
            layout = layout_of_lines(head, source, n_texts)
    except InputError:
        if ".json" in suffixes:
            raise InputError(
                f"{source.name}, line {number}: not a JSON object or array; it starts with "
                f"{first.strip()!r:.40}"
            ) from None
        n_tabs = {line.strip().count("\t") for _, line in head}
        if not may_be_plain or (len(head) > 1 and len(n_tabs) == 1 and n_tabs != {0}):
            raise
    else:
        if not (may_be_plain and _PROSE.search(dict(head).get(layout.header_line, ""))):
            announce_header(layout, number, source.name)
            return read_delimited(lines, layout)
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


def answer_truth(row: Row, source: DataSource, relabelling: Renaming) -> Truth | None:
    """The verdict and spans that a row gives its answer. None if its label leaves it out."""
    spans = read_spans(row.spans, str(row.texts[1]))
    if row.label is None and spans is not None:
        return Truth((), spans)
    if not (label := task_label(row.label, source, relabelling)):
        return None
    if not (verdict := verdict_of(label)):
        raise InputError(
            f"the label {'|'.join(label)!r} is not supported, unsupported or contradicted; "
            "rename it with --labels"
        )
    return Truth(verdict, spans)
