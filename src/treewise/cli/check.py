"""The `check` command."""

import logging
import os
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
from treewise.errors import ConfigError
from treewise.findings import VERDICTS, Checks
from treewise.render.check import Tally, check_headline, format_check
from treewise.render.terminal import json_line, track

logger = logging.getLogger(__name__)


@with_model_options
def check(
    text: Annotated[str | None, Argument(help="The answer or summary to check.")] = None,
    source: Annotated[
        list[str] | None, Option(metavar="FILE", help="A document to check against. Repeatable.")
    ] = None,
    question: Annotated[
        str | None, Option(metavar="TEXT", help="The question that the text answers.")
    ] = None,
    claims: Annotated[
        str | None, Option(metavar="FILE", help="A document to check, in place of the text.")
    ] = None,
    input: Annotated[
        str | None, Option(metavar="FILE", help="Rows of source and answer; writes JSON Lines.")
    ] = None,
    columns: options.Columns = None,
    threshold: Annotated[
        float | None, Option(metavar="P", help="The support that a claim needs. [default: 0.5]")
    ] = None,
    output: Page = None,
    fail_on: Annotated[
        list[str] | None, fail_on_option("contradicted, unsupported or any (either)")
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Say whether the sources support each claim of a text, and quote the evidence."""
    kinds = failing_kinds(fail_on, VERDICTS, any=VERDICTS[1:])
    if input is not None:
        if text is not None or source or claims or question:
            raise ConfigError("--input holds the sources and the claims, so give no others")
        exit_if_found(kinds, _check_rows(input, columns, threshold, output, model))
        return
    if not source or (text is None) == (claims is None):
        raise ConfigError("give --source FILE with either a text or --claims FILE, or give --input")
    if columns is not None:
        raise ConfigError("--columns goes with --input")
    if text and os.path.isfile(text):  # noqa: PTH113 (it never raises)
        raise ConfigError(f"{text!r} is the name of a file; to check its content, give --claims")
    with results_to(output or "-", *source, claims, model.facts, model.model) as sink:
        paths = as_paths([*source, *filter(None, [claims])])
        with progress_bar("Checking") as progress:
            checked = paths.pop() if claims else text or ""
            result = model.load().check(
                paths, checked, question, threshold=threshold, progress=progress
            )
        shown = check_headline(result)
        write_result(result, sink, output, json, shown, format_check(result, terminal_width()))
    exit_if_found(kinds, (claim.verdict for claim in result.claims))


def _check_rows(
    input: str,
    columns: str | None,
    threshold: float | None,
    output: str | None,
    model: ModelOptions,
) -> set[str]:
    """Write a line for each row, or one page of them all. Returns the verdicts of their claims."""
    is_page = (output or "").lower().endswith((".html", ".htm"))
    verdicts: set[str] = set()
    tally, kept = Tally(), []
    with results_to(output or "-", input, model.facts, model.model) as sink:
        results = sink.counting(
            model.load().check_file(input, columns=columns, threshold=threshold)
        )
        # A bar would be drawn over the lines that go to the same terminal.
        for result in results if sink.stream.isatty() else track(results, "Checking"):
            tally.add(result)
            verdicts.update(claim.verdict for claim in getattr(result, "claims", ()))
            if is_page:
                kept.append(result)
            else:
                sink.write_line(json_line(result.to_dict()))
        if is_page:
            sink.write_line(Checks(rows=kept).to_html())
        logger.info(f"{tally.headline()} {tally.worst_rows()}".rstrip())
    return verdicts
