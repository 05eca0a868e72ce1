"""Open a user's file, plain or gzipped, and read it a line at a time."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from treewise.errors import InputError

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
            if path == STANDARD_STREAM:
                stream = cast(io.BufferedReader, sys.stdin.buffer)
            else:
                stream = stack.enter_context(Path(path).open("rb"))
            if stream.peek(2).startswith(_GZIP_MAGIC):
                stream = stack.enter_context(io.BufferedReader(gzip.GzipFile(fileobj=stream)))
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{display_name(path)}: the gzip data is damaged or cut short") from error
    except OSError as error:
        raise InputError(f"{display_name(path)}: {error.strerror or error}") from error


def read_lines(path: PathLike) -> Iterator[str]:
    """Yield lines with their endings: UTF-8, or UTF-16 after a byte-order mark.

    Undecodable bytes become lone surrogates, so that only the row that holds them is refused.
    """
    with open_bytes(path) as stream:
        is_utf16 = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding = "utf-16" if is_utf16 else "utf-8-sig"
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=None)
        try:
            while line := text.readline():
                yield line
        except UnicodeError as error:
            raise InputError(f"{display_name(path)}: the UTF-16 text is damaged") from error
        finally:
            if not stream.closed:
                text.detach()  # or the wrapper would close standard input
