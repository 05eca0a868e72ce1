"""The command's entry point. It imports nothing heavy until a signal can be handled."""

import os
import signal
from collections.abc import Callable


def main() -> None:
    _on_stop(lambda: None)
    from treewise import cli
    from treewise.data.outputs import discard_staged

    _on_stop(discard_staged)
    cli.main()


def _on_stop(tidy: Callable[[], None]) -> None:
    """Tidy and leave at once. An exception could be swallowed or garbled by a library's import."""

    def stop(number: int, _: object) -> None:
        tidy()
        if number != signal.SIGINT:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        os._exit(128 + number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)


if __name__ == "__main__":
    main()
