"""Let a request in only with its key, its whole body and room in the queue.

Its work is cancelled as soon as its client goes.
"""

import json
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from secrets import compare_digest

import anyio
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treewise.server.limits import LARGE_BYTES, Limits

_SECONDS_TO_RETRY = 5


class Gate:
    def __init__(self, app: ASGIApp, limits: Limits, api_key: str | None) -> None:
        self._app, self._limits, self._api_key = app, limits, api_key
        self._n_inside = self._n_large = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/health":
            return await self._app(scope, receive, send)
        try:
            self._check_key(Request(scope).headers.get("authorization", ""))
            if scope["method"] != "POST" and not scope["query_string"]:  # it asks for no work
                return await self._app(scope, receive, send)
            body = await _read_body(scope, receive, send, self._limits.bytes_for(scope["path"]))
            _check_encoding(body)
            with self._place_in_queue(is_large=len(body) > LARGE_BYTES):
                await self._answer_while_wanted(body, scope, receive, send)
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await reply(scope, receive, send)
        except ClientDisconnect:
            pass

    def _check_key(self, authorization: str) -> None:
        """A program sends it as a bearer token. A browser asks for it, as a password."""
        if not self._api_key:
            return
        scheme, _, credentials = authorization.partition(" ")
        key = credentials.strip().encode("latin-1")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                key = b64decode(key).partition(b":")[2]
        if not compare_digest(key, self._api_key.encode()):
            raise HTTPException(
                401,
                "this server needs its API key: send the header Authorization: Bearer KEY, "
                "or in a browser give the key as the password, with any name",
                {"WWW-Authenticate": 'Basic realm="treewise", charset="UTF-8"'},
            )

    @contextmanager
    def _place_in_queue(self, *, is_large: bool) -> Iterator[None]:
        limits = self._limits
        if self._n_inside >= limits.max_queue or self._n_large + is_large > limits.max_large:
            cause = f"the server is busy; try again in {_SECONDS_TO_RETRY} seconds"
            raise HTTPException(503, cause, {"Retry-After": str(_SECONDS_TO_RETRY)})
        self._n_inside += 1
        self._n_large += is_large
        try:
            yield
        finally:
            self._n_inside -= 1
            self._n_large -= is_large

    async def _answer_while_wanted(
        self, body: bytes, scope: Scope, receive: Receive, send: Send
    ) -> None:
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            if not unread:
                await anyio.sleep_forever()
            return unread.pop()

        async def watch_client() -> None:
            await receive()  # after the body, only a disconnection can come
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch_client)
            await self._app(scope, receive_again, send)
            tasks.cancel_scope.cancel()


async def _read_body(scope: Scope, receive: Receive, send: Send, limit: int) -> bytes:
    """Starlette keeps the limit. Its own refusal is not JSON, and does not say what that is."""
    body = b""

    async def read(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal body
        try:
            body = await Request(scope, receive).body()
        except HTTPException:
            raise HTTPException(413, f"the body is over the limit of {limit:,} bytes") from None

    await RequestBodyLimitMiddleware(read, limit)(scope, receive, send)
    return body


def _check_encoding(body: bytes) -> None:
    try:
        body.decode(json.detect_encoding(body))
    except UnicodeDecodeError as error:
        cause = f"the body is not UTF-8, at byte {error.start:,}; encode it as UTF-8"
        raise HTTPException(422, cause) from None
