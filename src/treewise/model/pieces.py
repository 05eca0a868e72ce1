"""Cut words into a pretrained transformer's word pieces."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import torch

from treewise.errors import ModelError, needing_extra
from treewise.nn.transformer import NO_WORD, Pieces

_MAX_PIECES_OF_A_WORD = 16


class PieceCutter:
    def __init__(self, definition: str, max_pieces: int) -> None:
        """`definition` is the JSON of a Hugging Face tokeniser."""
        with needing_extra("transformers", "a model with transformer leaves"):
            from tokenizers import Tokenizer
        try:
            self._tokeniser = Tokenizer.from_str(definition)
        except Exception as error:  # the library raises nothing more specific
            raise ModelError(f"the model's word pieces are damaged: {error}") from error
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        sample = self._tokeniser.encode("a")
        own = [index for index, is_mark in enumerate(sample.special_tokens_mask) if not is_mark]
        self._opening, self._closing = sample.ids[: own[0]], sample.ids[own[-1] + 1 :]
        self._room = max_pieces - len(self._opening + self._closing)
        self._of_word = lru_cache(100_000)(self._cut_word)

    def cut(self, texts: Sequence[Sequence[str]], device: torch.device | None) -> Pieces:
        rows: list[list[int]] = []
        owners: list[list[int]] = []
        n_words = 0
        for window in (window for words in texts for window in self._windows(words)):
            own = [n_words + index for index, pieces in enumerate(window) for _ in pieces]
            rows.append([*self._opening, *(p for pieces in window for p in pieces), *self._closing])
            owners.append([NO_WORD] * len(self._opening) + own)
            n_words += len(window)
        longest = max(map(len, rows))

        def padded(lists: list[list[int]], filler: int) -> Any:
            return torch.tensor([x + [filler] * (longest - len(x)) for x in lists], device=device)

        return Pieces(
            padded(rows, 0), padded([[1] * len(r) for r in rows], 0), padded(owners, NO_WORD)
        )

    def _windows(self, words: Sequence[str]) -> Iterator[list[list[int]]]:
        """A text too long for the transformer is read in several parts."""
        window: list[list[int]] = []
        n_pieces = 0
        for pieces in map(self._of_word, words):
            if n_pieces + len(pieces) > self._room:
                yield window
                window, n_pieces = [], 0
            window.append(pieces)
            n_pieces += len(pieces)
        yield window

    def _cut_word(self, word: str) -> list[int]:
        # The space matters to tokenisers that mark the start of a word with one.
        pieces = self._tokeniser.encode(f" {word}", add_special_tokens=False).ids
        return pieces[: min(_MAX_PIECES_OF_A_WORD, self._room)] or [0]
