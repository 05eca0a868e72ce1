"""The `treewise` command. Results go to standard output, and all else to standard error."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

import treewise
from treewise.cli import check, conflicts, diff, inference, reasoning, scoring, serving, training
from treewise.cli.sink import print_result
from treewise.errors import TreewiseError
from treewise.render.terminal import printable

_ALLOCATIONS_AT_THE_START, _ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000, 200_000

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    inference.predict,
    reasoning.explain,
    reasoning.compare,
    diff.diff,
    check.check,
    conflicts.conflicts,
    reasoning.polarity,
    inference.parse,
    inference.embed,
    inference.similarity,
    training.train,
    scoring.evaluate,
    scoring.evaluate_trees,
    serving.serve,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print_result(treewise.__version__)
        raise typer.Exit


@app.callback()
def _treewise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Read sentences as trees: judge pairs and show why, parse, embed and train."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr)


def _collect_more_often(*_: object) -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def main() -> None:
    # Torch and the lexicon make a million objects that last. Searching them for garbage, again and
    # again and then at exit, would take a third of a short command's time.
    gc.set_threshold(_ALLOCATIONS_AT_THE_START)
    if _collect_more_often not in gc.callbacks:
        gc.callbacks.append(_collect_more_often)
    atexit.register(gc.freeze)
    logger, messages = logging.getLogger("treewise"), _Messages()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(messages)
    try:
        app(prog_name="treewise")
    except TreewiseError as error:
        logger.error(error)
        _let_go_of_standard_output()
        sys.exit(2)
    finally:
        logger.removeHandler(messages)
        logger.setLevel(level)


def _let_go_of_standard_output() -> None:
    """If it cannot be written, Python would complain once more as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
