"""Predictions as CSV, in which no cell runs as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from treewise.render.terminal import printable
from treewise.results import Prediction, RowError


def csv_lines(results: Iterable[Prediction | RowError], labels: Sequence[str]) -> Iterator[str]:
    yield _line(["id", "label", *(f"p({label})" for label in labels), "source", "reason", "error"])
    for result in results:
        if isinstance(result, RowError):
            yield _line([result.id, *[None] * (len(labels) + 3), result.error])
        else:
            shares = (result.probabilities[label] for label in labels)
            yield _line([result.id, result.label, *shares, result.source, result.reason, None])


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons finds no new cell inside a text.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
