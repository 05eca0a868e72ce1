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


class Drawn:
    """Lets a tree draw itself, in a notebook too."""

    def to_svg(self: Any) -> str:
        from treewise.render.tree_pictures import draw_tree

        return str(draw_tree(self))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        # Inline, it takes the colour of a dark theme's text. MathJax must leave "$" alone.
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.to_svg()}</div>'
