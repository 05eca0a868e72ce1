"""Let a request in only with its key, its whole body and room, and cancel it if its client goes."""

import json
from base64 import b64decode
from contextlib import suppress
from secrets import compare_digest

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treewise.server.limits import Limits


class Gate:
    def __init__(self, app: ASGIApp, limits: Limits, api_key: str | None) -> None:
        self._app, self._limits, self._api_key = app, limits, api_key
        self._sizes: list[int] = []  # of the bodies that are inside

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/health":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            if self._api_key:
                _check_key(request.headers.get("authorization", ""), self._api_key)
            if scope["method"] != "POST" and not scope["query_string"]:  # it asks for no work
                return await self._app(scope, receive, send)
            body = await _read_body(request, self._limits.bytes_for(scope["path"]))
            self._limits.check_room(len(body), self._sizes)
            await self._answer_while_wanted(body, request, send)
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await reply(scope, receive, send)
        except ClientDisconnect:
            pass

    async def _answer_while_wanted(self, body: bytes, request: Request, send: Send) -> None:
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            if not unread:
                await anyio.sleep_forever()
            return unread.pop()

        async def watch_client() -> None:
            await request.receive()  # after the body, only a disconnection can come
            tasks.cancel_scope.cancel()

        self._sizes.append(len(body))
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(watch_client)
                await self._app(request.scope, receive_again, send)
                tasks.cancel_scope.cancel()
        finally:
            self._sizes.remove(len(body))


def _check_key(authorization: str, api_key: str) -> None:
    """A program sends it as a bearer token. A browser asks for it, as a password."""
    scheme, _, credentials = authorization.partition(" ")
    key = credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            key = b64decode(key).partition(b":")[2]
    if not compare_digest(key, api_key.encode()):
        raise HTTPException(
            401,
            "this server needs its API key: send the header Authorization: Bearer KEY, "
            "or in a browser give the key as the password, with any name",
            {"WWW-Authenticate": 'Basic realm="treewise", charset="UTF-8"'},
        )


async def _read_body(request: Request, limit: int) -> bytes:
    body, announced = bytearray(), int(request.headers.get("content-length", 0))
    async for chunk in request.stream():
        body += chunk
        if max(len(body), announced) > limit:
            raise HTTPException(413, f"the body is over the limit of {limit:,} bytes")
    try:
        body.decode(json.detect_encoding(body))
    except UnicodeDecodeError as error:
        cause = f"the body is not UTF-8, at byte {error.start:,}; encode it as UTF-8"
        raise HTTPException(422, cause) from None
    return bytes(body)
