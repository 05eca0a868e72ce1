"""A report as tables, and those tables for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from treewise.render.terminal import printable
from treewise.results import Report, TreeReport

# A name, a number of examples, and scores from 0 to 1.
ScoreRow = tuple[str, int, Sequence[float]]


def score_tables(report: Report) -> Iterator[tuple[list[str], list[ScoreRow]]]:
    yield (
        ["label", "examples", "precision", "recall", "F1"],
        [(name, s.examples, (s.precision, s.recall, s.f1)) for name, s in report.labels.items()],
    )
    if report.logic:
        yield (
            ["logic's verdict", "examples", "coverage", "precision"],
            [(name, s.examples, (s.coverage, s.precision)) for name, s in report.logic.items()],
        )
    for column, groups in report.breakdown.items():
        yield (
            [column, "examples", "accuracy", "commonest label"],
            [(name, s.examples, (s.accuracy, s.majority_accuracy)) for name, s in groups.items()],
        )


def detection_scores(report: Report) -> list[tuple[str, float]]:
    """Those that only a file of answers has."""
    named = {"AUC": report.auc, "Span F1": report.span_f1}
    return [(name, share) for name, share in named.items() if share is not None]


def format_report(report: Report) -> RenderableType:
    left_out = f" ({report.left_out:,} more left out by their label)" if report.left_out else ""
    skipped = f" ({report.skipped:,} faulty rows skipped)" if report.skipped else ""
    summary = [
        f"Examples  {report.examples:,}{left_out}{skipped}",
        f"Accuracy  {report.accuracy:.1%} (commonest label: {report.majority_accuracy:.1%})",
        f"Macro-F1  {report.macro_f1:.1%}",
        *(f"{name}  {share:.1%}" for name, share in detection_scores(report)),
        f"Calibration error  {report.calibration_error:.3f}",
        *[f"Abstained on {report.abstained:,}, which count as wrong."] * bool(report.abstained),
        *report.notes,
    ]
    tables = [
        table(header, ([name, count, *shares] for name, count, shares in rows))
        for header, rows in score_tables(report)
    ]
    confusion = table(
        ["true \\ predicted", *next(iter(report.confusion.values()))],
        ([name, *row.values()] for name, row in report.confusion.items()),
    )
    tables.insert(1, confusion)
    return Group(*map(Text, summary), *(part for each in tables for part in (Text(), each)))


def format_tree_report(report: TreeReport) -> RenderableType:
    scores = [
        *report.systems.items(),
        *report.baselines.items(),
        ("the reference", report.reference),
    ]
    parts: list[RenderableType] = [
        Text(f"Bracket F1 on {report.sentences:,} sentences."),
        Text("Trimmed F1 leaves out punctuation and the whole sentence.\n"),
        table(
            ["trees", "F1", "trimmed", "to left", "to right", "depth"],
            ([n, s.f1, s.f1_trimmed, s.f1_left, s.f1_right, f"{s.depth:.2f}"] for n, s in scores),
        ),
    ]
    if report.agreement:
        rows = ([each.first, each.second, each.f1] for each in report.agreement)
        parts += [Text(), table(["agreement of", "with", "F1"], rows)]
    return Group(*parts)


def table(header: list[str], rows: Iterable[list[object]]) -> Table:
    """Floats are shown as percentages."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(header):
        drawn.add_column(_cell(name), justify="right" if index else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*map(_cell, row))
    return drawn


def _cell(value: object) -> Text:
    if value is None:
        return Text("-")
    if isinstance(value, float):
        return Text(f"{value:.1%}")
    return Text(f"{value:,}" if isinstance(value, int) else printable(str(value)))
