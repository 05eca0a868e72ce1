"""Read the documents that a `Model` is given."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

from treewise.data.reader import check_row, read_in_bursts
from treewise.data.row import Row
from treewise.data.source import DataSource
from treewise.documents.asking import Ask
from treewise.documents.check import Case, check
from treewise.errors import InputError
from treewise.findings import Check
from treewise.reading.formats import DocumentLike, read_document
from treewise.reading.statement import Document
from treewise.results import RowError

logger = logging.getLogger(__name__)

Documents = DocumentLike | Iterable[DocumentLike]

_ROWS_AT_ONCE = 64


def read(document: DocumentLike | Document) -> Document:
    if isinstance(document, Document):
        return document
    if isinstance(document, str) and os.path.isfile(document):  # noqa: PTH113 (it never raises)
        logger.warning(f"{document!r} is taken as the text itself; to read that file, give a Path")
    return read_document(document)


def read_all(documents: Documents) -> list[Document]:
    if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
        return [read(documents)]
    return list(map(read, documents))


def check_rows(source: DataSource, ask: Ask) -> Iterator[Check | RowError]:
    """A faulty row keeps its place."""
    source.refuse_sampling()
    for rows in read_in_bursts(source, 2, _ROWS_AT_ONCE):
        cases = [_case(row, source) for row in rows]
        results = iter(check([case for case in cases if isinstance(case, Case)], ask))
        for row, case in zip(rows, cases, strict=True):
            yield replace(next(results), id=row.id) if isinstance(case, Case) else case


def _case(row: Row, source: DataSource) -> Case | RowError:
    try:
        check_row(row, 2)
        given, claims = (read_document(t if isinstance(t, str) else t.text) for t in row.texts)
        return Case.of([given], claims)
    except InputError as error:
        return RowError(error=f"{source.place(row)}: {error}", id=row.id)
