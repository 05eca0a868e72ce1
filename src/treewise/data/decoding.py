"""From a file's bytes to its lines."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import cast

from treewise.errors import InputError

MAX_LINE_LENGTH = 10_000_000
# How much is read to detect the encoding. It is large because English seldom leaves ASCII.
SAMPLE_BYTES = 1 << 24
# Undecodable bytes become these, so that only the row that holds them is refused.
UNDECODED = re.compile("[\ud800-\udfff]")

_UNICODE = ("utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be")
# Central European 1250 is left out, since chardet takes some English with a £ for it.
_ONE_BYTE = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256")
_WINDOWS = (*_ONE_BYTE, "cp932", "gb18030")
# The bytes of UTF-8's accents and curly quotes.
_UTF_8 = re.compile(rb"\xe2\x80|[\xc2\xc3][\xa0-\xbf]")


class _NonClosingText(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the stream open, since it belongs to the caller and may be standard input."""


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
    detected = _encoding_of(stream.peek(), encoding)
    text = _NonClosingText(stream, detected, "surrogateescape", newline)
    is_assumed = text.encoding in _ONE_BYTE and not encoding
    try:
        lines = iter(partial(text.readline, max_length + 1 if max_length else -1), "")
        for number, line in enumerate(lines, start=1):
            if max_length and len(line) > max_length and not line.endswith("\n"):
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {max_length:,} characters"
                )
            if is_assumed and _UTF_8.search(line.encode(text.encoding, "surrogateescape")):
                raise InputError(
                    f"{name}, line {number}: this line is UTF-8, but others are not; save the file "
                    "as UTF-8, or add ::encoding=utf-8 to its name to have those lines named"
                )
            yield line
    except UnicodeError as error:
        raise InputError(f"{name}: the {text.encoding.upper()} text is damaged") from error


def _encoding_of(sample: bytes, given: str | None) -> str:
    """A byte-order mark outranks the `given` encoding, which may be meant for another file."""
    import chardet

    candidates = (*_UNICODE, "ascii", "utf-8", *_WINDOWS)
    found = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=candidates, compat_names=False
    )["encoding"]
    return found if found in _UNICODE else given or (found if found in _WINDOWS else "utf-8")
