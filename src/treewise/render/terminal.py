"""Terminal output in which users' text stays text: never markup, never an escape code."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import box, progress
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from treewise.results import Prediction, Report

Item = TypeVar("Item")

# Control codes, characters that reorder a line, and bytes that did not decode.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with each unsafe character spelled out as JSON would spell it."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_line(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    """Show a progress bar on standard error, if someone is watching it."""
    console = Console(stderr=True)
    watched = console.is_terminal or console.is_jupyter
    yield from progress.track(
        items, description, console=console, transient=True, disable=not watched
    )


def format_prediction(prediction: Prediction) -> str:
    confidence = (
        f" ({prediction.confidence:.1%})" if prediction.label in prediction.probabilities else ""
    )
    return printable(f"{prediction.label}{confidence}  {prediction.reason}")


def format_report(report: Report) -> RenderableType:
    left_out = f" ({report.left_out:,} more left out by their label)" if report.left_out else ""
    summary = [
        f"Examples  {report.examples:,}{left_out}",
        f"Accuracy  {report.accuracy:.1%} (commonest label: {report.majority_accuracy:.1%})",
        f"Macro-F1  {report.macro_f1:.1%}",
        f"Calibration error  {report.calibration_error:.3f}",
        *[f"Abstained on {report.abstained:,}, which count as wrong."] * bool(report.abstained),
        *report.notes,
    ]
    tables = [
        _table(
            ["label", "examples", "precision", "recall", "F1"],
            ([name, s.examples, s.precision, s.recall, s.f1] for name, s in report.labels.items()),
        ),
        _table(
            ["true \\ predicted", *next(iter(report.confusion.values()))],
            ([name, *row.values()] for name, row in report.confusion.items()),
        ),
    ]
    if report.logic:
        tables.append(
            _table(
                ["logic's verdict", "examples", "coverage", "precision"],
                ([name, s.examples, s.coverage, s.precision] for name, s in report.logic.items()),
            )
        )
    for column, groups in report.breakdown.items():
        tables.append(
            _table(
                [column, "examples", "accuracy", "commonest label"],
                ([name, s.examples, s.accuracy, s.majority_accuracy] for name, s in groups.items()),
            )
        )
    return Group(*map(Text, summary), *(part for table in tables for part in (Text(), table)))


def _table(header: list[str], rows: Iterable[list[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(_cell(name), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: object) -> Text:
    if isinstance(value, float):
        return Text(f"{value:.1%}")
    return Text(f"{value:,}" if isinstance(value, int) else printable(str(value)))
