"""The commands that take labelled files: train and evaluate."""

import os
import tomllib
from contextlib import nullcontext
from typing import Annotated, Any

from rich.console import Console
from typer import Argument, Option

import treewise
from treewise.cli import options
from treewise.cli.loading import ModelOptions, with_model_options
from treewise.cli.sink import results_to
from treewise.errors import ConfigError
from treewise.render.scores import format_report
from treewise.render.terminal import json_line

_ERRORS_IN_A_REPORT = 20


def train(
    train: Annotated[
        list[str],
        Option(
            metavar="FILE",
            help="A labelled file. Repeatable. Options for one file follow its name, as in "
            "FILE::sample=0.5::drop-label=neutral.",
        ),
    ],
    output: Annotated[str, Option(metavar="DIR", help="The model folder to write.")],
    dev: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Chooses the best epoch; else training rows are held out."),
    ] = None,
    preset: Annotated[
        str | None,
        Option(metavar="NAME", help="The settings to start from. [default: latent-100d]"),
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE.toml", help="Settings to apply over the preset.")
    ] = None,
    vectors: Annotated[
        str | None, Option(metavar="SOURCE", help="GloVe or word2vec text, or a spaCy pipeline.")
    ] = None,
    epochs: Annotated[int | None, Option(metavar="N", help="The most epochs to run.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Makes the run repeatable.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")
    ] = None,
    columns: options.Columns = None,
    labels: options.Labels = None,
    drop_labels: options.DropLabels = None,
    trees: options.Trees = None,
    device: options.Device = "cpu",
    tensorboard: Annotated[
        str | None, Option(metavar="DIR", help="Also log each epoch here, for TensorBoard.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last epoch saved.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing model.")] = False,
    json: options.Json = False,
) -> None:
    """Train a model on labelled pairs or single texts."""
    model = treewise.train(
        train,
        output=output,
        dev=dev,
        preset=preset,
        config=config,
        vectors=vectors,
        epochs=epochs,
        seed=seed,
        set=dict(map(_read_assignment, assignments or ())),
        columns=columns,
        labels=labels,
        drop_labels=drop_labels or (),
        trees=trees,
        device=device,
        tensorboard=tensorboard,
        resume=resume,
        overwrite=overwrite,
    )
    if json and os.environ.get("RANK", "0") == "0":  # once, under a launcher
        print(json_line({"output": output, "labels": model.labels}))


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
    report: Annotated[
        str | None,
        Option(metavar="FILE.html", help="Also write a page, with the most confident errors."),
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Score a model: accuracy, macro-F1, the confusion matrix and a breakdown by tag."""
    with results_to(report, file, trees, model.facts) if report else nullcontext() as page:
        scores = model.load().evaluate(
            file,
            by=by or (),
            columns=columns,
            labels=labels,
            drop_labels=drop_labels or (),
            trees=trees,
            n_errors=_ERRORS_IN_A_REPORT if page else 0,
        )
        if page:
            page.write_line(scores.to_html())
    if json:
        print(json_line(scores.to_dict()))
    else:
        Console().print(format_report(scores))


def _read_assignment(assignment: str) -> tuple[str, Any]:
    """The value is TOML, except that a plain word needs no quotes."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise ConfigError(f"--set {assignment}: write it as KEY=VALUE")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value
