"""Open a user's file, plain or gzipped."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from treewise.data.decoding import SAMPLE_BYTES, decode_lines
from treewise.data.pipes import Pipe, is_pipe
from treewise.errors import InputError, TreewiseError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
_GZIP_MAGIC = b"\x1f\x8b"


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedReader]:
    """Open a file or `-`, unzipping by content. Faults in reading become an `InputError`."""
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == STANDARD_STREAM else None
            stream = cast(io.BufferedReader, file or stack.enter_context(Path(path).open("rb")))
            if stream.peek(2).startswith(_GZIP_MAGIC):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), SAMPLE_BYTES)
            elif is_pipe(stream):
                stream = cast(io.BufferedReader, Pipe(stream))
            else:
                stream = io.BufferedReader(cast(io.RawIOBase, stream), SAMPLE_BYTES)
                stack.callback(stream.detach)  # or it would close standard input
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{display_name(path)}: the gzip data is damaged or cut short") from error
    except OSError as error:
        raise InputError(f"{display_name(path)}: {error.strerror or error}") from error


def read_lines(path: PathLike) -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_lines(stream, display_name(path))


def seekable(stream: io.BufferedReader) -> BinaryIO:
    """A plain file as it is, and a pipe or gzip data read into memory."""
    is_plain = stream.seekable() and not isinstance(stream.raw, gzip.GzipFile)
    return stream if is_plain else io.BytesIO(stream.read())


@contextmanager
def library_faults(name: str, kind: str) -> Iterator[None]:
    """On a damaged file, another library's reader may raise an error of any type."""
    try:
        yield
    except (TreewiseError, CancelledError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"{name}: cannot be read as {kind} ({cause:.120})") from error
