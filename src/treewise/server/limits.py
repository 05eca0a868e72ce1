"""What one request may ask for. Each limit is checked before any slow work starts."""

from collections.abc import Sequence
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treewise.data.row import located
from treewise.model.inputs import read_text

MAX_FACTS = 200


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_bytes: int
    max_batch: int
    max_request_tokens: int
    max_tokens: int  # in one text

    def __str__(self) -> str:
        return (
            f"A request may have {self.max_bytes:,} bytes, {self.max_batch:,} examples and "
            f"{self.max_request_tokens:,} tokens, or it gets 413. A text may have "
            f"{self.max_tokens:,} tokens, and a request {MAX_FACTS} facts, or it gets 422."
        )

    def check(self, examples: Sequence[Sequence[str]]) -> None:
        if len(examples) > self.max_batch:
            cause = f"the request has {len(examples):,} examples; the limit is {self.max_batch:,}"
            raise HTTPException(413, cause)
        n_tokens = 0
        for index, texts in enumerate(examples):
            with located(f"item {index}" if len(examples) > 1 else ""):
                n_tokens += sum(len(read_text(text, self.max_tokens).tokens) for text in texts)
            if n_tokens > self.max_request_tokens:
                cause = f"the request has more than {self.max_request_tokens:,} tokens in all"
                raise HTTPException(413, cause)


class BodyLimit:
    """Middleware that stops reading a body at the limit, whatever its headers say."""

    def __init__(self, app: ASGIApp, max_bytes: int) -> None:
        self._app, self._max_bytes = app, max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = int(dict(scope.get("headers", ())).get(b"content-length", 0))
        n_read = 0

        async def receive_within_limit() -> Message:
            nonlocal n_read
            if declared <= self._max_bytes:
                message = await receive()
                if (n_read := n_read + len(message.get("body", b""))) <= self._max_bytes:
                    return message
            raise HTTPException(413, f"the body is over the limit of {self._max_bytes:,} bytes")

        await self._app(scope, receive_within_limit, send)
