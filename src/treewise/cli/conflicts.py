"""The `conflicts` command."""

from typing import Annotated

from typer import Argument

from treewise.cli import options
from treewise.cli.documents import (
    Page,
    as_paths,
    exit_if_found,
    fail_on_option,
    failing_kinds,
    progress_bar,
    terminal_width,
    write_result,
)
from treewise.cli.loading import ModelOptions, with_model_options
from treewise.cli.sink import results_to
from treewise.render.conflicts import conflicts_headline, format_conflicts


@with_model_options
def conflicts(
    files: Annotated[list[str], Argument(help="Text, Markdown, HTML, Word or PDF files.")],
    output: Page = None,
    fail_on: Annotated[list[str] | None, fail_on_option("a conflict")] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Find statements that contradict each other, within a document or across several."""
    others = dict.fromkeys(("conflicts", "conflicting", "any"), ("conflict",))
    kinds = failing_kinds(fail_on, ["conflict"], **others)
    with results_to(output or "-", *files, model.facts, model.model) as sink:
        with progress_bar("Searching") as progress:
            result = model.load().conflicts(as_paths(files), progress=progress)
        shown = conflicts_headline(result)
        write_result(result, sink, output, json, shown, format_conflicts(result, terminal_width()))
    exit_if_found(kinds, ("conflict" for _ in result.conflicts))
