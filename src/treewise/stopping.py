"""Let one thread stop the work on documents that another is doing."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_signal: ContextVar[Event | None] = ContextVar("signal", default=None)


@contextmanager
def stopped_by(signal: Event) -> Iterator[None]:
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def stop_if_asked() -> None:
    """For loops that grow with a document, and come before there is progress to report."""
    if (signal := _signal.get()) and signal.is_set():
        raise CancelledError
