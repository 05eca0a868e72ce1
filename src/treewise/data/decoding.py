"""From a file's bytes to its lines."""

import io
import logging
import re
from collections.abc import Iterator
from functools import partial
from typing import cast

from treewise.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINE_LENGTH = 10_000_000
# English may go this far without an accent to show its encoding.
SAMPLE_BYTES = 1 << 24
# Undecodable bytes become these, so that only the row that holds them is refused.
UNDECODED = re.compile("[\ud800-\udfff]")

_MARKED = ("utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be")
# What UTF-8's accents and curly quotes turn into, when they are read as Windows-1252.
_GARBLED = re.compile("â€|[ÂÃ][\xa0-\xbf]")


class _BorrowedText(io.TextIOWrapper):
    def close(self) -> None:
        """The stream is for its owner to close, and may be standard input."""


def peek_text(stream: io.BufferedReader, encoding: str | None = None) -> str:
    """The start of the text, which stays unread."""
    start = stream.peek()[: io.DEFAULT_BUFFER_SIZE]
    return start.decode(_encoding_of(start, encoding), "ignore")


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """A whole file's text, with its line ends as they are."""
    stream = cast(io.BufferedReader, io.BufferedReader(io.BytesIO(content), SAMPLE_BYTES))
    return "".join(decode_lines(stream, name, encoding, max_length=None, newline=""))


def decode_lines(
    stream: io.BufferedReader,
    name: str,
    encoding: str | None = None,
    max_length: int | None = MAX_LINE_LENGTH,
    newline: str | None = None,
) -> Iterator[str]:
    """Yield lines with their endings."""
    text = _BorrowedText(stream, _encoding_of(stream.peek(), encoding), "surrogateescape", newline)
    if is_assumed := text.encoding == "cp1252" and not encoding:
        logger.warning(
            f"{name}: not UTF-8, so it is read as Windows-1252; "
            "for another encoding, add ::encoding=NAME to the file's name"
        )
    try:
        lines = iter(partial(text.readline, max_length + 1 if max_length else -1), "")
        for number, line in enumerate(lines, start=1):
            if max_length and len(line) > max_length and not line.endswith("\n"):
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {max_length:,} characters"
                )
            if is_assumed and _GARBLED.search(line):
                raise InputError(
                    f"{name}, line {number}: this line is UTF-8, but others are not; save the file "
                    "as UTF-8, or add ::encoding=utf-8 to its name to have those lines named"
                )
            yield line
    except UnicodeError as error:
        raise InputError(f"{name}: the {text.encoding.upper()} text is damaged") from error


def _encoding_of(sample: bytes, given: str | None) -> str:
    """A file's own mark outranks what the user says, which may be meant for another file."""
    import chardet

    candidates = (*_MARKED, "ascii", "utf-8", "cp1252")
    found = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=candidates, compat_names=False
    )["encoding"]
    return found if found in _MARKED else given or ("cp1252" if found == "cp1252" else "utf-8")
