"""What the commands for whole documents share."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import get_terminal_size
from typing import Annotated

from rich.console import Console
from rich.progress import Progress
from typer import Exit, Option

from treewise.cli.sink import Sink, print_result
from treewise.errors import ConfigError
from treewise.findings.common import Findings
from treewise.render.terminal import json_line, printable

FOUND = 3  # the exit status that --fail-on asks for
_NARROWEST, _WIDEST = 50, 100
Page = Annotated[
    str | None,
    Option("--output", metavar="FILE.html", help="Write a page that needs no other file."),
]


def fail_on_option(kinds: str) -> object:
    return Option("--fail-on", metavar="KIND[,KIND]", help=f"Exit with 3 on finding {kinds}.")


def as_paths(names: Sequence[str]) -> list[Path]:
    if names.count("-") > 1:
        raise ConfigError("only one document can come from standard input")
    return list(map(Path, names))


def failing_kinds(
    given: list[str] | None, kinds: Sequence[str], **groups: Sequence[str]
) -> set[str]:
    known = {kind: (kind,) for kind in kinds} | groups
    names = [name for option in given or () for name in option.split(",")]
    names = [name.strip().lower().replace("-", " ").replace("_", " ") for name in names]
    for name in names:
        if name not in known:
            raise ConfigError(f"--fail-on: {name!r} is not one of {', '.join(known)}")
    return {kind for name in names for kind in known[name]}


def exit_if_found(kinds: Collection[str], found: Iterable[str]) -> None:
    if any(kind in kinds for kind in found):
        raise Exit(FOUND)


def write_result(
    result: Findings,
    sink: Sink,
    output: str | None,
    json: bool,
    headline: str,
    report: str,
    content: str | bytes | None = None,
) -> None:
    """A file gets the `content` or a page; with --json, a file not named as a page gets JSON."""
    is_page = output is not None and (not json or output.lower().endswith((".html", ".htm")))
    if content is not None:
        sink.stream.write(content.encode() if isinstance(content, str) else content)
    elif is_page:
        sink.write_line(result.to_html())
    else:
        sink.write_line(json_line(result.to_dict()) if json else report)
        return
    if json:
        print_result(json_line(result.to_dict()))
    elif output != "-":
        print_result(printable(f"{headline} See {output}"))


def terminal_width() -> int:
    return min(max(get_terminal_size((_WIDEST, 0)).columns, _NARROWEST), _WIDEST)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """On standard error, if someone is watching it."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
