"""The command that trains a model."""

import os
import tomllib
from typing import Annotated, Any

from typer import Option

import treewise
from treewise.cli import options
from treewise.cli.sink import print_result
from treewise.errors import ConfigError
from treewise.render.terminal import json_line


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
    init_from: Annotated[
        str | None,
        Option(metavar="MODEL", help="Start from a model: a folder, a hub id, fast or default."),
    ] = None,
    teacher: Annotated[
        str | None,
        Option(metavar="MODEL", help="Also learn this model's answers. Rows then need no label."),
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
    skip_bad_rows: options.SkipBadRows = False,
    max_tokens: options.MaxTokens = None,
    device: options.Device = "cpu",
    tensorboard: Annotated[
        str | None, Option(metavar="DIR", help="Also log each epoch here, for TensorBoard.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last epoch saved.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing model.")] = False,
    json: options.Json = False,
) -> None:
    """Train a model on labelled pairs or single texts."""
    limit = {} if max_tokens is None else {"max_tokens": max_tokens}
    model = treewise.train(
        train,
        output=output,
        dev=dev,
        preset=preset,
        config=config,
        vectors=vectors,
        init_from=init_from,
        teacher=teacher,
        epochs=epochs,
        seed=seed,
        set=dict(map(_read_assignment, assignments or ())) | limit,
        columns=columns,
        labels=labels,
        drop_labels=drop_labels or (),
        trees=trees,
        skip_bad_rows=skip_bad_rows,
        device=device,
        tensorboard=tensorboard,
        resume=resume,
        overwrite=overwrite,
    )
    if json and os.environ.get("RANK", "0") == "0":  # once, under a launcher
        print_result(json_line({"output": output, "labels": model.labels}))


def _read_assignment(assignment: str) -> tuple[str, Any]:
    """The value is TOML, except that a plain word needs no quotes."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise ConfigError(f"--set {assignment}: write it as KEY=VALUE")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value
