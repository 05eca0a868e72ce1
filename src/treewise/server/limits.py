"""What one request may ask for. Each limit is checked before any slow work starts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from treewise.data.row import located
from treewise.errors import InputError, TooLongError
from treewise.judging.judge import Example
from treewise.model.inputs import read_text
from treewise.syntax.sentence import Sentence

MAX_FACTS = 200
MAX_DOCUMENTS = 100
LARGE_BYTES = 10_000
DOCUMENT_ROUTES = ("diff", "check", "conflicts")

_LARGEST_BODIES_AT_ONCE = 4  # every job that is let in starts at once, and holds its memory
_SECONDS_TO_RETRY = 5


class FieldError(InputError):
    """A fault in one field of a request."""

    def __init__(self, field: str, cause: InputError) -> None:
        super().__init__(f"{field}: {cause}")
        self.field, self.cause = field, cause


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field, error) from None


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_bytes: int
    max_batch: int
    max_request_tokens: int
    max_tokens: int  # in one text
    max_document_bytes: int = 10_000_000
    max_queue: int = 256

    @property
    def max_large(self) -> int:
        """Large requests may fill only a part of the queue, so that small ones still get in."""
        return max(1, self.max_queue // 8)

    @property
    def max_large_bytes(self) -> int:
        return _LARGEST_BODIES_AT_ONCE * max(self.max_bytes, self.max_document_bytes)

    def __str__(self) -> str:
        return (
            f"A request may have {self.max_bytes:,} bytes, {self.max_batch:,} examples and "
            f"{self.max_request_tokens:,} tokens, or {self.max_document_bytes:,} bytes of "
            f"documents; past that it gets 413. A text may have {self.max_tokens:,} tokens, and a "
            f"request {MAX_FACTS} facts and {MAX_DOCUMENTS} sources; past that it gets 422. "
            f"While {self.max_queue:,} requests are waiting, or {self.max_large:,} of over "
            f"{LARGE_BYTES:,} bytes, or large ones with {self.max_large_bytes:,} bytes in all, "
            "another such gets 503 with `Retry-After`."
        )

    def check_room(self, size: int, sizes_inside: Sequence[int]) -> None:
        large = [each for each in (size, *sizes_inside) if each > LARGE_BYTES]
        is_crowded = len(large) > self.max_large or sum(large) > self.max_large_bytes
        if len(sizes_inside) >= self.max_queue or (size > LARGE_BYTES and is_crowded):
            cause = f"the server is busy; try again in {_SECONDS_TO_RETRY} seconds"
            raise HTTPException(503, cause, {"Retry-After": str(_SECONDS_TO_RETRY)})

    def bytes_for(self, path: str) -> int:
        is_for_documents = path.rpartition("/")[2] in DOCUMENT_ROUTES
        return self.max_document_bytes if is_for_documents else self.max_bytes

    def read_examples(self, examples: Sequence[Sequence[str]]) -> list[Example]:
        if len(examples) > self.max_batch:
            cause = f"the request has {len(examples):,} examples; the limit is {self.max_batch:,}"
            raise HTTPException(413, cause)
        read, n_tokens = [], 0
        for index, texts in enumerate(examples):
            with located(f"item {index}" if len(examples) > 1 else ""):
                read.append(tuple(map(self._read, texts)))
            n_tokens += sum(len(text.tokens) for text in read[-1])
            self._check_total(n_tokens)
        return read

    def read_fields(self, texts: Mapping[str, str]) -> Example:
        read = []
        for field, text in texts.items():
            with blaming(field):
                read.append(self._read(text))
        self._check_total(sum(len(text.tokens) for text in read))
        return tuple(read)

    def _read(self, text: str) -> Sentence:
        try:
            return read_text(text, self.max_tokens)
        except TooLongError as error:  # a client cannot pass a flag
            cause = re.sub(r", and --max-tokens \w+", "; the limit is", str(error))
            raise TooLongError(cause) from None

    def _check_total(self, n_tokens: int) -> None:
        if n_tokens > self.max_request_tokens:
            cause = f"the request has more than {self.max_request_tokens:,} tokens in all"
            raise HTTPException(413, cause)
