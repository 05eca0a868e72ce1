"""The `diff` command."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from typer import Argument, Option

from treewise.cli import options
from treewise.cli.documents import (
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
from treewise.data.files import STANDARD_STREAM, display_name, open_bytes
from treewise.data.source import split_options
from treewise.errors import ConfigError, InputError
from treewise.findings import CHANGES_OF_MEANING, RELATIONS, Diff, Effect, FolderDiff
from treewise.render.diff import diff_headline, format_diff
from treewise.render.folders import folder_headline, format_folders
from treewise.render.markdown import write_markdown

if TYPE_CHECKING:
    from treewise.reading.formats import Upload

_KINDS = (*get_args(Effect), *RELATIONS)
_MARKDOWN, _WORD = (".md", ".markdown"), ".docx"


@with_model_options
def diff(
    old: Annotated[
        str, Argument(help="The earlier file (text, Markdown, HTML, Word or PDF), or a folder.")
    ],
    new: Annotated[str, Argument(help="The later file or folder.")],
    show_all: Annotated[bool, Option("--all", help="List rewordings and moves too.")] = False,
    output: Annotated[
        str | None,
        Option(metavar="FILE", help="Write a page (.html), a redline (.docx) or Markdown (.md)."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        fail_on_option(f"changed (any change of meaning), or {', '.join(_KINDS)}"),
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Show what changed in meaning between two versions of a document, or of a folder."""
    kinds = failing_kinds(fail_on, _KINDS, changed=CHANGES_OF_MEANING, any=CHANGES_OF_MEANING)
    paths, name = as_paths([old, new]), (output or "").lower()
    are_folders = any(map(os.path.isdir, {old, new} - {STANDARD_STREAM}))
    if are_folders and output:
        _check_output_of_folders(output, paths)
    result: Diff | FolderDiff
    content: str | bytes | None = None
    with results_to(output or "-", old, new, model.facts, model.model) as sink:
        with progress_bar("Comparing") as progress:
            if are_folders:
                result = model.load().diff_folders(*paths, progress=progress)
            elif name.endswith(_WORD):
                files = list(map(_read_once, paths))
                result = model.load().diff(*files, progress=progress)
                content = result.to_docx(*(getattr(file, "content", None) for file in files))
            else:
                result = model.load().diff(*paths, progress=progress)
        if name.endswith(_MARKDOWN):
            content = write_markdown(result) + "\n"
        write_result(result, sink, output, json, *_report(result, show_all), content)
    if isinstance(result, FolderDiff) and (errors := [f.error for f in result.files if f.error]):
        count = f"{len(errors):,} of {len(result.files):,} files could not be read"
        raise InputError(f"{errors[0]} ({count})")
    exit_if_found(kinds, _kinds_found(result))


def _check_output_of_folders(output: str, folders: list[Path]) -> None:
    if output.lower().endswith(_WORD):
        raise ConfigError("a redline is of two files; for folders, write .html or .md")
    for folder in folders if output != STANDARD_STREAM else ():
        if folder.resolve() in Path(output).resolve().parents:
            raise ConfigError(f"{output} is inside {folder}, which is compared; write it elsewhere")


def _read_once(path: Path) -> "Upload | Path":
    """The redline needs the bytes too, and a pipe gives them only once."""
    from treewise.reading.formats import MAX_BYTES, Upload

    name, file_options = split_options(str(path))
    if file_options:  # an encoding, so it is no Word file
        return path
    with open_bytes(name) as stream:
        return Upload(display_name(name), stream.read(MAX_BYTES + 1))


def _report(result: Diff | FolderDiff, show_all: bool) -> tuple[str, str]:
    """Its headline, and all of it."""
    if isinstance(result, Diff):
        return diff_headline(result), format_diff(result, terminal_width(), show_all=show_all)
    return folder_headline(result), format_folders(result, terminal_width(), show_all=show_all)


def _kinds_found(result: Diff | FolderDiff) -> Iterator[str]:
    if isinstance(result, FolderDiff):
        for file in result.files:
            yield file.status
            yield from _kinds_found(file.diff) if file.diff else ()
        return
    for change in (each for found in result.changes for each in (found, *found.repeats)):
        yield from filter(None, (change.relation, change.effect))
