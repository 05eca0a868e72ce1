"""Tell when a pipe has no further line ready, so that those before it can be answered.

Rows are otherwise read 2,048 at a time. That is always so for gzip, CoNLL-U or a JSON array, and
on Windows.
"""

import io
import os
import re
import select
import stat
import time

from treewise.data.decoding import SAMPLE_BYTES

_MOST_BYTES = 1 << 20
_SECONDS_TO_SAMPLE = 0.1
_WHOLE_LINE = re.compile(rb"\s*+.++\n")


class Pipe(io.BufferedIOBase):
    """A stream that gives one line for each read, so that `pauses` sees all that is unread."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._held, self._has_ended = stream, bytearray(), False
        # Buffer a sample, so that the encoding is detected as well as in a named file.
        deadline = time.monotonic() + _SECONDS_TO_SAMPLE
        while self._receive() and len(self._held) < SAMPLE_BYTES:
            if (left := deadline - time.monotonic()) < 0 or not self._is_ready(left):
                break

    def readable(self) -> bool:
        return True

    def peek(self, _: int = 0) -> bytes:
        if not self._held:
            self._receive()
        return bytes(self._held)

    def read1(self, size: int = -1) -> bytes:
        if not self._held:
            self._receive()
        size = len(self._held) if size < 0 else size
        return self._take(self._held.find(b"\n", 0, size) + 1 or size)

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return self._take(len(self._held)) + self._stream.read()
        held = self._take(size)
        return held + self._stream.read(size - len(held))

    def pauses(self, seconds: float) -> bool:
        """Whether the writer falls silent for that long before it ends the next line."""
        while not _WHOLE_LINE.match(self._held) and len(self._held) < _MOST_BYTES:
            if not self._is_ready(seconds):
                return True
            if not self._receive():
                break
        return False

    def _is_ready(self, seconds: float) -> bool:
        return self._has_ended or bool(select.select([self._stream], [], [], seconds)[0])

    def _receive(self) -> bool:
        if not self._has_ended:  # a terminal would go on after Ctrl-D
            self._held += (received := self._stream.read1(_MOST_BYTES))
            self._has_ended = not received
        return not self._has_ended

    def _take(self, size: int) -> bytes:
        taken = bytes(self._held[:size])
        del self._held[:size]
        return taken


def is_pipe(stream: io.BufferedReader) -> bool:
    """True also of a terminal or a socket. Never on Windows, where `select` cannot poll them."""
    try:
        return os.name == "posix" and not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:
        return False


def pauses(stream: object, seconds: float) -> bool:
    return isinstance(stream, Pipe) and stream.pauses(seconds)
