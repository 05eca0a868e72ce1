"""The commands for whole documents: diff, check and conflicts."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import get_terminal_size
from typing import Annotated

from rich.console import Console
from rich.progress import Progress
from typer import Argument, Exit, Option

from treewise.cli import options
from treewise.cli.loading import ModelOptions, with_model_options
from treewise.cli.sink import Sink, print_result, results_to
from treewise.errors import ConfigError
from treewise.findings import CHANGES_OF_MEANING, RELATIONS, VERDICTS, Check, Conflicts, Diff
from treewise.render import findings
from treewise.render.documents import format_check, format_conflicts, format_diff
from treewise.render.terminal import json_line, printable

FOUND = 3  # the exit status that --fail-on asks for
_NARROWEST, _WIDEST = 50, 100

Page = Annotated[
    str | None,
    Option("--output", metavar="FILE.html", help="Write a page that needs no other file."),
]


def _fail_on(kinds: str) -> object:
    return Option("--fail-on", metavar="KIND[,KIND]", help=f"Exit with 3 on finding {kinds}.")


@with_model_options
def diff(
    old: Annotated[str, Argument(help="The earlier file: text, Markdown, HTML, Word or PDF.")],
    new: Annotated[str, Argument(help="The later file.")],
    show_all: Annotated[bool, Option("--all", help="List rewordings and moves too.")] = False,
    output: Page = None,
    fail_on: Annotated[
        list[str] | None, _fail_on(f"changed (any change of meaning), or {', '.join(RELATIONS)}")
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Show what changed in meaning between two versions of a document."""
    kinds = _kinds(fail_on, RELATIONS, changed=CHANGES_OF_MEANING, any=CHANGES_OF_MEANING)
    with results_to(output or "-", old, new, model.facts, model.model) as sink:
        with _progress_bar("Comparing") as progress:
            result = model.load().diff(*_paths([old, new]), progress=progress)
        shown = findings.diff_headline(result)
        _write(result, sink, output, json, shown, format_diff(result, _width(), show_all=show_all))
    _exit_if_found(kinds, (change.relation for change in result.changes))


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
    output: Page = None,
    fail_on: Annotated[
        list[str] | None, _fail_on("contradicted, unsupported or any (either)")
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Say whether the sources support each claim of a text, and quote the evidence."""
    kinds = _kinds(fail_on, VERDICTS, any=VERDICTS[1:])
    if input is not None:
        if text is not None or source or claims or question:
            raise ConfigError("--input holds the sources and the claims, so give no others")
        _exit_if_found(kinds, _check_rows(input, columns, output, model))
        return
    if not source or (text is None) == (claims is None):
        raise ConfigError("give --source FILE with either a text or --claims FILE, or give --input")
    if columns is not None:
        raise ConfigError("--columns goes with --input")
    if text and os.path.isfile(text):  # noqa: PTH113 (it never raises)
        raise ConfigError(f"{text!r} is the name of a file; to check its content, give --claims")
    with results_to(output or "-", *source, claims, model.facts, model.model) as sink:
        paths = _paths([*source, *filter(None, [claims])])
        with _progress_bar("Checking") as progress:
            checked = paths.pop() if claims else text or ""
            result = model.load().check(paths, checked, question, progress=progress)
        shown = findings.check_headline(result)
        _write(result, sink, output, json, shown, format_check(result, _width()))
    _exit_if_found(kinds, (claim.verdict for claim in result.claims))


@with_model_options
def conflicts(
    files: Annotated[list[str], Argument(help="Text, Markdown, HTML, Word or PDF files.")],
    output: Page = None,
    fail_on: Annotated[list[str] | None, _fail_on("a conflict")] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Find statements that contradict each other, within a document or across several."""
    others = dict.fromkeys(("conflicts", "conflicting", "any"), ("conflict",))
    kinds = _kinds(fail_on, ["conflict"], **others)
    with results_to(output or "-", *files, model.facts, model.model) as sink:
        with _progress_bar("Searching") as progress:
            result = model.load().conflicts(_paths(files), progress=progress)
        shown = findings.conflicts_headline(result)
        _write(result, sink, output, json, shown, format_conflicts(result, _width()))
    _exit_if_found(kinds, ("conflict" for _ in result.conflicts))


def _check_rows(
    input: str, columns: str | None, output: str | None, model: ModelOptions
) -> set[str]:
    """Write a line for each row, or one page of every row's claims. Returns their verdicts."""
    is_page = (output or "").lower().endswith((".html", ".htm"))
    verdicts: set[str] = set()
    kept: list[Check] = []
    with results_to(output or "-", input, model.facts, model.model) as sink:
        for result in sink.counting(model.load().check_file(input, columns=columns)):
            if isinstance(result, Check):
                verdicts.update(claim.verdict for claim in result.claims)
                kept += [result] * is_page
            if not is_page:
                sink.write_line(json_line(result.to_dict()))
        if is_page:
            sink.write_line(Check.of([c for each in kept for c in each.claims]).to_html())
    return verdicts


def _paths(names: Sequence[str]) -> list[Path]:
    if names.count("-") > 1:
        raise ConfigError("only one document can come from standard input")
    return list(map(Path, names))


def _kinds(given: list[str] | None, kinds: Sequence[str], **groups: Sequence[str]) -> set[str]:
    known = {kind: (kind,) for kind in kinds} | groups
    names = [name for option in given or () for name in option.split(",")]
    names = [name.strip().lower().replace("-", " ").replace("_", " ") for name in names]
    for name in names:
        if name not in known:
            raise ConfigError(f"--fail-on: {name!r} is not one of {', '.join(known)}")
    return {kind for name in names for kind in known[name]}


def _exit_if_found(kinds: Collection[str], found: Iterable[str]) -> None:
    if any(kind in kinds for kind in found):
        raise Exit(FOUND)


def _write(
    result: Diff | Check | Conflicts,
    sink: Sink,
    output: str | None,
    json: bool,
    headline: str,
    report: str,
) -> None:
    """With --json too, a file named as a page gets the page, and the JSON is printed."""
    is_page = output is not None and (not json or output.lower().endswith((".html", ".htm")))
    if not is_page:
        sink.write_line(json_line(result.to_dict()) if json else report)
        return
    sink.write_line(result.to_html())
    if json:
        print_result(json_line(result.to_dict()))
    elif output != "-":
        print_result(printable(f"{headline} See {output}"))


def _width() -> int:
    return min(max(get_terminal_size((_WIDEST, 0)).columns, _NARROWEST), _WIDEST)


@contextmanager
def _progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, if someone is watching it."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
