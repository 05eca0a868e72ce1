"""A user's text with its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treewise.syntax.tokeniser import Token, tokens_from_words


@dataclass(frozen=True)
class Sentence:
    """One text as a model reads it, which may in fact hold several sentences."""

    text: str
    tokens: tuple[Token, ...]

    @staticmethod
    def of_words(words: Sequence[str]) -> "Sentence":
        """Keep someone else's tokens as they are."""
        return Sentence(" ".join(words), tuple(tokens_from_words(words)))

    @cached_property
    def norms(self) -> tuple[str, ...]:
        return tuple(token.norm for token in self.tokens)

    def phrase(self, start: int, stop: int) -> str:
        """The user's own text from token `start` up to, but not including, token `stop`."""
        return self.text[self.tokens[start].start : self.tokens[stop - 1].end]

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "tokens": [token._asdict() for token in self.tokens]}
