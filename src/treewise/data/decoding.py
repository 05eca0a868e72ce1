"""From a file's bytes to its lines."""

import io
import json
import logging
import re
from collections.abc import Iterator
from functools import partial

from treewise.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINE_LENGTH = 10_000_000
# Undecodable bytes become these, so that only the row that holds them is refused.
UNDECODED = re.compile("[\ud800-\udfff]")
_DECODED_BEYOND_ASCII = re.compile("[^\x01-\x7f\ud800-\udfff]")


def peek_text(stream: io.BufferedReader, encoding: str | None = None) -> str:
    """The start of the text, which stays unread."""
    return stream.peek().decode(_marked_encoding(stream) or encoding or "utf-8", "ignore")


def decode_lines(
    stream: io.BufferedReader,
    name: str,
    encoding: str | None = None,
    max_length: int | None = MAX_LINE_LENGTH,
    newline: str | None = None,
) -> Iterator[str]:
    """Yield lines with their endings. A file's own mark outranks the `encoding` given."""
    encoding = _marked_encoding(stream) or encoding
    text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", newline)
    # Excel still saves Windows-1252. In a file that has shown UTF-8, a stray byte is damage.
    is_windows = False if encoding else None
    try:
        lines = iter(partial(text.readline, max_length + 1 if max_length else -1), "")
        for number, line in enumerate(lines, start=1):
            if max_length and len(line) > max_length and not line.endswith("\n"):
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {max_length:,} characters"
                )
            if is_windows is None and not line.isascii():
                is_windows = not _DECODED_BEYOND_ASCII.search(line)
                if is_windows:
                    logger.warning(
                        f"{name}, line {number}: not UTF-8, so it is read as Windows-1252; "
                        "for another encoding, add ::encoding=NAME to the file's name"
                    )
            if is_windows and UNDECODED.search(line):
                line = line.encode(errors="surrogateescape").decode("cp1252", "surrogateescape")
            yield line
    except UnicodeError as error:
        raise InputError(f"{name}: the {text.encoding.upper()} text is damaged") from error
    finally:
        if not stream.closed:
            text.detach()  # or the wrapper would close standard input


def _marked_encoding(stream: io.BufferedReader) -> str | None:
    found = json.detect_encoding(stream.peek())
    return None if found == "utf-8" else found
