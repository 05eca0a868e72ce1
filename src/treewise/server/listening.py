"""Open a port, and answer on it until the process is told to stop."""

import logging
import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from treewise.errors import ConfigError

logger = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 10


def serve(make_app: Callable[[], FastAPI], host: str, port: int) -> None:
    """The port comes first, so that a busy one is reported before the model has loaded."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        # asyncio turns off Nagle's delay only if the socket names its protocol.
        listener = socket.socket(
            family, kind, protocol, socket.create_server(address, family=family).detach()
        )
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ConfigError(f"cannot listen on {host}, port {port}: {cause}") from error
    with listener:
        # The page's address holds users' text, so requests are not logged.
        config = uvicorn.Config(
            make_app(),
            log_level="warning",
            access_log=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        name = f"[{host}]" if ":" in host else host
        logger.info(f"Serving on http://{name}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
