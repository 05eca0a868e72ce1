"""From a file's bytes to its lines, in whichever encoding it was saved."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator

from treewise.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINE_LENGTH = 10_000_000
# Undecodable bytes become these, so that only the row that holds them is refused.
UNDECODED = re.compile("[\ud800-\udfff]")

_DECODED_BEYOND_ASCII = re.compile("[^\0-\x7f\ud800-\udfff]")
# How each encoding starts: with its mark, or with ASCII padded by zeros. UTF-32 must come first.
_STARTS = {
    "utf-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "utf-8-sig": rb"\xef\xbb\xbf",
    "utf-16-le": rb"([\t-~]\0){2}",
    "utf-16-be": rb"(\0[\t-~]){2}",
}


def peek_text(stream: io.BufferedReader, encoding: str | None = None) -> str:
    """The start of the text, which stays unread."""
    decoder = codecs.getincrementaldecoder(_find_encoding(stream, encoding) or "utf-8")("ignore")
    try:
        return decoder.decode(stream.peek())
    except UnicodeError:
        return ""


def decode_lines(
    stream: io.BufferedReader,
    name: str,
    encoding: str | None = None,
    max_length: int | None = MAX_LINE_LENGTH,
    newline: str | None = None,
) -> Iterator[str]:
    """Yield lines with their endings. With no sign of another encoding: UTF-8, or Windows-1252."""
    encoding = _find_encoding(stream, encoding)
    lines = _lines(stream, name, encoding or "utf-8", max_length, newline)
    return lines if encoding else _with_windows_1252(lines, name)


def _find_encoding(stream: io.BufferedReader, given: str | None) -> str | None:
    """A file's own mark outranks what the user says, which may be meant for another file."""
    start = stream.peek()
    return next((name for name, mark in _STARTS.items() if re.match(mark, start)), given)


def _lines(
    stream: io.BufferedReader, name: str, encoding: str, max_length: int | None, newline: str | None
) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline=newline)
    number = 0
    try:
        while line := text.readline(-1 if max_length is None else max_length + 1):
            number += 1
            if max_length and len(line) > max_length and not line.endswith("\n"):
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {max_length:,} characters"
                )
            yield line
    except UnicodeError as error:
        raise InputError(f"{name}: the {encoding.upper()} text is damaged") from error
    finally:
        if not stream.closed:
            text.detach()  # or the wrapper would close standard input


def _with_windows_1252(lines: Iterable[str], name: str) -> Iterator[str]:
    """The first character beyond ASCII decides: in a file of UTF-8, a stray byte is damage."""
    is_windows = None
    for number, line in enumerate(lines, start=1):
        if is_windows is None and not line.isascii():
            is_windows = not _DECODED_BEYOND_ASCII.search(line) and "\0" not in line
            if is_windows:
                logger.warning(
                    f"{name}, line {number}: not UTF-8, so it is read as Windows-1252; "
                    "for another encoding, add ::encoding=NAME to the file's name"
                )
        if is_windows and UNDECODED.search(line):
            yield line.encode(errors="surrogateescape").decode("cp1252", "surrogateescape")
        else:
            yield line
