"""A command's one input, its output, and the exit status that faulty rows earn.

An output may not be an input. A faulty row keeps its place as a line of JSON, an empty line, a row
of NaN or a skipped `text_id`.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from treewise.data.files import PathLike
from treewise.data.outputs import open_output
from treewise.data.source import split_options
from treewise.errors import ConfigError, InputError
from treewise.results import RowError

Result = TypeVar("Result")


class Sink:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.n_rows = self.n_faults = 0
        self.first_fault = ""

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.n_rows += 1
            if isinstance(result, RowError):
                self.n_faults += 1
                self.first_fault = self.first_fault or result.error
            yield result
            self.stream.flush()  # the next row may be long in coming

    def write(self, text: str) -> None:
        self.stream.write(text.encode())

    def write_line(self, line: str) -> None:
        self.write(line + "\n")


@contextmanager
def results_to(output: str, *inputs: str | None) -> Iterator[Sink]:
    """Faulty rows are reported once the output is safely written."""
    paths = (path for name in filter(None, inputs) for path in _files_of(name))
    with open_output(output, inputs=paths) as stream:
        yield (sink := Sink(stream))
    if sink.n_faults:
        count = f"{sink.n_faults:,} of {sink.n_rows:,} rows could not be read"
        raise InputError(f"{sink.first_fault} ({count})")


def _files_of(name: str) -> list[PathLike | None]:
    """Those that are read for a data file or a model."""
    if Path(name).is_dir():
        from treewise.model.folder import CONFIG, VOCABULARY, WEIGHTS

        return [Path(name, file) for file in (CONFIG, VOCABULARY, WEIGHTS)]
    path, options = split_options(name)
    return [path, options.get("trees")]


def print_result(text: str) -> None:
    with results_to("-") as sink:
        sink.write_line(text)


def check_one_input(texts: object, input: str | None, **file_options: str | None) -> None:
    if (texts is None) == (input is None):
        raise ConfigError("give the text as arguments, or a file with --input, but not both")
    for name, value in file_options.items():
        if value is not None and input is None:
            raise ConfigError(f"--{name} goes with --input")


def refuse_file_names(texts: Iterable[str | None]) -> None:
    # Unlike Path.is_file, this takes a text that is too long to be a name.
    if names := [text for text in texts if text and os.path.isfile(text)]:  # noqa: PTH113
        raise InputError(
            f"{names[0]!r} is the name of a file, not a text to judge; for documents, "
            "run treewise diff OLD NEW, and for a file of rows, give --input"
        )
