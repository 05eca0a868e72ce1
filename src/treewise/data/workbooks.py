"""Read one sheet of an Excel workbook as a table."""

import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from treewise.data.files import library_faults, seekable
from treewise.data.layouts import HEAD_ROWS, NumberedCells, TableLayout, find_layout
from treewise.data.row import Row, located
from treewise.data.source import DataSource
from treewise.data.tables import announce_header, read_table
from treewise.errors import InputError, needing_extra


def read_workbook(stream: io.BufferedReader, source: DataSource, n_texts: int) -> Iterator[Row]:
    with needing_extra("xlsx", f"reading {source.name}"):
        import openpyxl
    with library_faults(source.name, "an Excel workbook"):
        with warnings.catch_warnings(action="ignore"):  # of styles and the like, which go unread
            book = openpyxl.load_workbook(seekable(stream), read_only=True, data_only=True)
        with closing(book):
            sheet, layout = _choose_sheet(book, source, n_texts)
            width = len(layout.names)
            padded = ((at, cells + [""] * (width - len(cells))) for at, cells in _rows(sheet))
            yield from read_table(((at, c) for at, c in padded if at > layout.header_line), layout)


def _choose_sheet(book: Any, source: DataSource, n_texts: int) -> tuple[Any, TableLayout]:
    """The sheet that the user names, or else the only one that holds a table of texts."""
    titles = [sheet.title for sheet in book.worksheets]
    if source.sheet is not None and source.sheet not in titles:
        raise InputError(
            f"{source.name}: there is no sheet {source.sheet!r}; found {_list(titles)}"
        )
    layouts, faults, filled = {}, [], []
    for title in titles if source.sheet is None else [source.sheet]:
        if head := list(islice(_rows(book[title]), HEAD_ROWS)):
            filled.append((title, head))
            try:
                with located(f"{source.name}, sheet {title!r}"):
                    layouts[title] = find_layout({"\t": head}, source, n_texts)
            except InputError as error:
                faults.append(error)
    if not layouts and len(filled) == n_texts == 1 and not source.columns:
        ((title, head),) = filled
        if all(len(cells) == 1 for _, cells in head):
            layouts[title] = TableLayout.of("\t", ["text"], 0, {}, n_texts)
    # A sheet of notes is passed over, but one shaped like a table may be data under other names.
    tables = [
        title
        for title, head in filled
        if title in layouts or sum(len(cells) >= n_texts for _, cells in head) > 1
    ]
    if layouts and len(tables) > 1:
        raise InputError(
            f"{source.name} has data on the sheets {_list(tables)}; "
            f"choose one with {source.name}::sheet=NAME"
        )
    if not layouts:
        raise faults[0] if faults else InputError(f"{source.name}: the file is empty")
    ((title, layout),) = layouts.items()
    announce_header(layout, dict(filled)[title][0][0], source.name)
    return book[title], layout


def _rows(sheet: Any) -> Iterator[NumberedCells]:
    """The rows that are not blank, up to their last filled cell."""
    sheet.reset_dimensions()  # some programs record a size that leaves rows out
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = list(map(_as_text, values))
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _as_text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else unescape(str(value)).replace("\r\n", "\n")


def _list(titles: list[str]) -> str:
    return ", ".join(map(repr, titles[:12]))
