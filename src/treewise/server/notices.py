"""Collect the warnings that one request's work logs, which a command prints on standard error."""

import logging
from contextvars import ContextVar

_notices: ContextVar[list[str]] = ContextVar("notices")


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _notices.get([]).append(record.getMessage())


_COLLECTOR = _Collector(logging.WARNING)


def collect_notices() -> list[str]:
    """The list fills as the current task works, and any thread that runs in its context."""
    logging.getLogger("treewise").addHandler(_COLLECTOR)
    _notices.set([])
    return _notices.get()
