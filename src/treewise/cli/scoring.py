"""The commands that score a model: evaluate and evaluate-trees."""

import io
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from rich.console import Console, RenderableType
from typer import Argument, Option

import treewise
from treewise.cli import options
from treewise.cli.loading import ModelOptions, with_model_options
from treewise.cli.sink import print_result, results_to
from treewise.render.html import render
from treewise.render.scores import format_report, format_tree_report
from treewise.render.terminal import json_line

_ERRORS_IN_A_REPORT = 20


@with_model_options
def evaluate(
    file: Annotated[str, Argument(help="A labelled file, or - for standard input.")],
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Also score each value of it. Repeatable.")
    ] = None,
    columns: options.Columns = None,
    labels: options.Labels = None,
    drop_labels: options.DropLabels = None,
    trees: options.Trees = None,
    skip_bad_rows: options.SkipBadRows = False,
    report: Annotated[
        str | None,
        Option(metavar="FILE.html", help="Also write a page, with the most confident errors."),
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Score a model: accuracy, macro-F1, the confusion matrix and a breakdown by tag."""
    with (
        results_to(report, file, trees, model.facts, model.model)
        if report
        else nullcontext() as page
    ):
        scores = model.load().evaluate(
            file,
            by=by or (),
            columns=columns,
            labels=labels,
            drop_labels=drop_labels or (),
            trees=trees,
            skip_bad_rows=skip_bad_rows,
            n_errors=_ERRORS_IN_A_REPORT if page else 0,
        )
        if page:
            page.write_line(render("report", report=scores, data=Path(file).name, model=model.name))
    print_result(json_line(scores.to_dict()) if json else _laid_out(format_report(scores)))


def evaluate_trees(
    file: Annotated[str, Argument(help="A data file with parses, or a tree on each line.")],
    model: Annotated[
        list[str] | None, Option(metavar="FOLDER", help="A model to score. Repeatable.")
    ] = None,
    trees: Annotated[
        list[str] | None, Option(metavar="FILE", help="Another parser's brackets. Repeatable.")
    ] = None,
    columns: options.Columns = None,
    device: options.Device = "cpu",
    max_tokens: options.MaxTokens = None,
    json: options.Json = False,
) -> None:
    """Score trees: bracket F1 and depth, beside the trivial baselines."""
    report = treewise.evaluate_trees(
        file,
        models=model or (),
        trees=trees or (),
        columns=columns,
        device=device,
        max_tokens=max_tokens,
    )
    print_result(json_line(report.to_dict()) if json else _laid_out(format_tree_report(report)))


def _laid_out(tables: RenderableType) -> str:
    real, text = Console(), io.StringIO()
    Console(file=text, width=real.width, force_terminal=real.is_terminal).print(tables)
    return text.getvalue().removesuffix("\n")
