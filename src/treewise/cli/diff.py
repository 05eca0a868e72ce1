"""The `diff` command."""

from typing import Annotated

from typer import Argument, Option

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
from treewise.findings import CHANGES_OF_MEANING, RELATIONS
from treewise.render.diff import diff_headline, format_diff


@with_model_options
def diff(
    old: Annotated[str, Argument(help="The earlier file: text, Markdown, HTML, Word or PDF.")],
    new: Annotated[str, Argument(help="The later file.")],
    show_all: Annotated[bool, Option("--all", help="List rewordings and moves too.")] = False,
    output: Page = None,
    fail_on: Annotated[
        list[str] | None,
        fail_on_option(f"changed (any change of meaning), or {', '.join(RELATIONS)}"),
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Show what changed in meaning between two versions of a document."""
    kinds = failing_kinds(fail_on, RELATIONS, changed=CHANGES_OF_MEANING, any=CHANGES_OF_MEANING)
    with results_to(output or "-", old, new, model.facts, model.model) as sink:
        with progress_bar("Comparing") as progress:
            result = model.load().diff(*as_paths([old, new]), progress=progress)
        shown = diff_headline(result)
        write_result(
            result,
            sink,
            output,
            json,
            shown,
            format_diff(result, terminal_width(), show_all=show_all),
        )
    exit_if_found(kinds, (change.relation for change in result.changes))
