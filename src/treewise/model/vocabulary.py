"""From normalised words to rows of the embedding.

A word with no pretrained vector trains its own or, if it is rare, shares one of 128.
"""

import zlib
from collections.abc import Iterable
from functools import cached_property

from pydantic import Field, PositiveInt

from treewise.model.config import StrictConfig
from treewise.model.pieces import PieceCutter


class WordPieces(StrictConfig):
    """A transformer's tokeniser, as JSON, and the most pieces that it reads at once."""

    tokeniser: str
    max_pieces: int = Field(ge=8)

    @cached_property
    def cutter(self) -> PieceCutter:
        return PieceCutter(self.tokeniser, self.max_pieces)


class Vocabulary(StrictConfig):
    """Rows are the buckets for unknown words, then the tuned words, then the frozen ones.

    An unknown word is hashed to a bucket, so that two unknown names seldom look the same.
    """

    n_buckets: PositiveInt = 128
    tuned: tuple[str, ...]
    frozen: tuple[str, ...]
    pieces: WordPieces | None = None

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.tuned + self.frozen, self.n_buckets)}

    def to_json(self) -> bytes:
        return self.model_dump_json(exclude_none=True).encode()

    def look_up(self, norms: Iterable[str]) -> list[int]:
        rows = self.rows
        return [rows.get(norm) or zlib.crc32(norm.encode()) % self.n_buckets for norm in norms]
