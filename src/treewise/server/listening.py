"""Open a port, and answer on it until the process is told to stop."""

import logging
import secrets
import socket
import sys
from asyncio import Transport
from collections.abc import Callable
from ipaddress import ip_address

import h11
import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from treewise.errors import ConfigError

logger = logging.getLogger(__name__)

_SECONDS_TO_FINISH = 10
_SECONDS_TO_STALL = 20.0
# A network takes the interpreter's lock back after each of hundreds of operations. Beside a thread
# that is busy with logic, it would wait Python's usual 5 ms every time.
_SECONDS_TO_SWITCH = 0.0002


class _WatchedConnection(H11Protocol):
    """Closes if two looks in a row find it waiting on its client for the same thing.

    Uvicorn itself only closes a connection that is silent after a reply.
    """

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._look(None)

    def _look(self, awaited_before: object) -> None:
        state, n_unsent = self.conn.their_state, self.transport.get_write_buffer_size()
        is_clients_turn = state in (h11.IDLE, h11.SEND_BODY) or n_unsent
        awaited = (self.cycle, state, n_unsent) if is_clients_turn else None
        if awaited and awaited == awaited_before:
            self.transport.abort()
        else:
            self._next_look = self.loop.call_later(_SECONDS_TO_STALL, self._look, awaited)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)


def make_server(app: FastAPI) -> uvicorn.Server:
    # The page's address holds users' text, so requests are not logged.
    config = uvicorn.Config(
        app,
        http=_WatchedConnection,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def key_for(address: str, given: str | None) -> str | None:
    """Other machines can reach any address but the loopback, so there a key is always needed."""
    if given or ip_address(address).is_loopback:
        return given
    key = secrets.token_urlsafe(24)
    # It is printed, not logged, so that no collector of logs keeps it.
    print(f"Clients need this API key; set TREEWISE_API_KEY to choose one: {key}", file=sys.stderr)
    return key


def serve(
    make_app: Callable[[str | None], FastAPI], host: str, port: int, api_key: str | None
) -> None:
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
        server = make_server(make_app(key_for(listener.getsockname()[0], api_key)))
        sys.setswitchinterval(_SECONDS_TO_SWITCH)
        name = f"[{host}]" if ":" in host else host
        logger.info(f"Serving on http://{name}:{listener.getsockname()[1]}/")
        server.run([listener])
