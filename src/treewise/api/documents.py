"""Read the documents that a `Model` is given."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from treewise.data.answers import Answer, read_sources
from treewise.data.reader import check_row, read_in_bursts
from treewise.data.row import Row
from treewise.data.source import DataSource
from treewise.documents.check import Checker
from treewise.documents.claims import Case
from treewise.errors import InputError
from treewise.findings import Check
from treewise.reading.formats import DocumentLike, read_document
from treewise.reading.statement import Document
from treewise.results import RowError

Record = Mapping[str, object]
Documents = DocumentLike | Record | Iterable[DocumentLike | Record]

_ROWS_AT_ONCE = 64


def read(document: DocumentLike | Record | Document, *, as_written: bool = False) -> Document:
    """An answer is read `as_written`, so that its phrases point into it."""
    if isinstance(document, Document):
        return document
    if isinstance(document, Mapping):
        return read_document(read_sources(document)[0])
    if isinstance(document, str) and os.path.isfile(document):  # noqa: PTH113 (it never raises)
        raise InputError(
            f"{document!r} is the name of a file, and a str is read as the text itself; "
            "give a Path to read the file, or an Upload of these words"
        )
    return read_document(document, as_written=as_written)


def read_all(documents: Documents) -> list[Document]:
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        return [read(documents)]
    return list(map(read, documents))


def check_rows(source: DataSource, checker: Checker) -> Iterator[Check | RowError]:
    """A faulty row keeps its place."""
    source.refuse_sampling()
    for rows in read_in_bursts(source, 2, _ROWS_AT_ONCE):
        cases = [_case_or_error(row, source) for row in rows]
        results = iter(checker.check([case for case in cases if isinstance(case, Case)]))
        for row, case in zip(rows, cases, strict=True):
            yield replace(next(results), id=row.id) if isinstance(case, Case) else case


def case_of(row: Row) -> Case:
    check_row(row, 2)
    given, claims = (text if isinstance(text, str) else text.text for text in row.texts)
    if not (row.answer or given.strip()):  # a list of sources may be empty, but not a cell
        raise InputError("the source is empty")
    text, sources, question = row.answer or Answer(claims, (given,))
    return Case.of(
        list(map(read_document, sources)), read_document(text, as_written=True), question
    )


def _case_or_error(row: Row, source: DataSource) -> Case | RowError:
    try:
        return case_of(row)
    except InputError as error:
        return RowError(error=f"{source.place(row)}: {error}", id=row.id)
