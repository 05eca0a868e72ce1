"""Cut words into a pretrained transformer's word pieces, and lay them out in rows."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

import torch
from tokenizers import Tokenizer
from torch import Tensor

from treewise.errors import ModelError
from treewise.nn.segments import segment_layout
from treewise.nn.transformer import Pieces
from treewise.syntax.normalise import plain_spelling
from treewise.syntax.sentence import Sentence

# Each word's pieces. A word has none if the piece before covers it too, as in "cannot".
Cut = Sequence[tuple[int, ...]]

_MAX_PIECES_OF_A_NORM = 16
_MAX_REMEMBERED = 100_000


def n_pieces(cut: Cut) -> int:
    return sum(map(len, cut))


class PieceCutter:
    """A transformer's subword tokeniser, which keeps track of the pieces of each word."""

    def __init__(self, definition: str, max_pieces: int) -> None:
        """`definition` is the JSON of a Hugging Face tokeniser."""
        try:
            self._tokeniser = Tokenizer.from_str(definition)
        except Exception as error:  # the library raises nothing more specific
            raise ModelError(f"the model's word pieces are damaged: {error}") from error
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        self._max_pieces = max_pieces
        self._special = {n_texts: self._find_special(n_texts) for n_texts in (1, 2)}
        self._special_ids = {piece for special in self._special[2] for piece in special}
        self._has_types = any(self._tokeniser.encode("a", "a").type_ids)
        self._of_norm = lru_cache(_MAX_REMEMBERED)(self._cut_norm)
        self._of_run = lru_cache(_MAX_REMEMBERED)(self._cut_run)

    def _find_special(self, n_texts: int) -> list[list[int]]:
        """The special tokens, such as [CLS] and [SEP], before, between and after the texts."""
        sample = self._tokeniser.encode("a", "a" if n_texts == 2 else None)
        special: list[list[int]] = [[] for _ in range(n_texts + 1)]
        gap = 0
        for piece, text in zip(sample.ids, sample.sequence_ids, strict=True):
            if text is None:
                special[gap].append(piece)
            else:
                gap = text + 1
        return special

    def room(self, n_texts: int) -> int:
        """How many pieces of so many texts fit in one row."""
        return self._max_pieces - self.n_marks(n_texts)

    def n_marks(self, n_texts: int) -> int:
        """How many special tokens a row of so many texts has."""
        return sum(map(len, self._special[n_texts]))

    def whole_words(self) -> set[str]:
        """The word-initial pieces of a SentencePiece vocabulary, in lower case."""
        return {piece[1:].lower() for piece in self._tokeniser.get_vocab() if piece[0] == "▁"}

    def cut_norms(self, norms: Sequence[str]) -> Cut:
        return tuple(map(self._of_norm, norms))

    def _cut_norm(self, word: str) -> tuple[int, ...]:
        # The space matters to tokenisers that mark the start of a word with one.
        pieces = self._tokeniser.encode(f" {word}", add_special_tokens=False).ids
        return tuple(pieces[: min(_MAX_PIECES_OF_A_NORM, self.room(1))]) or (0,)

    def cut_as_written(self, sentence: Sentence) -> Cut:
        """With the text's own capitals and spaces, as the transformer met them in pretraining."""
        cut: list[tuple[int, ...]] = []
        run: list[str] = []
        end = 0
        for token in sentence.tokens:
            if run and token.start > end:
                cut += self._of_run(*run)
                run = []
            run.append(token.text)
            end = token.end
        cut += self._of_run(*run)
        return tuple(map(self._shortened, cut))

    def _shortened(self, pieces: tuple[int, ...]) -> tuple[int, ...]:
        """A very long word, such as a key or a link, ends in a checksum, so two stay different."""
        if len(pieces) <= (most := self.room(2) // 3):
            return pieces
        checksum = self._of_norm(f"{zlib.crc32(repr(pieces).encode()):x}")
        return (pieces[: max(most - len(checksum), 0)] + checksum)[:most]

    def _cut_run(self, *words: str) -> Cut:
        """Tokenise words that have no space between them, and give each word its pieces."""
        spellings = list(map(plain_spelling, words))
        found = self._tokeniser.encode(" " + "".join(spellings), add_special_tokens=False)
        starts = list(accumulate(map(len, spellings[:-1]), initial=1))
        cut: list[tuple[int, ...]] = [()] * len(words)
        # A text that spells out "[SEP]" must not pass for two.
        own = ((p, at) for p, (at, _) in zip(found.ids, found.offsets, strict=True))
        for word, pieces in groupby(own, lambda piece: bisect_right(starts, piece[1], lo=1) - 1):
            cut[word] += tuple(piece for piece, _ in pieces if piece not in self._special_ids)
        return cut

    def lay_out(self, groups: Sequence[Sequence[Cut]], device: torch.device | None) -> Pieces:
        """A row for each group of texts. A lone text that is too long takes several."""
        rows: list[list[int]] = []
        second_starts: list[int] = []
        links: list[tuple[int, int, int]] = []  # a word's row, first place and number of pieces
        for texts in (row for group in groups for row in self._rows(group)):
            opening, *closings = self._special[len(texts)]
            row, ends = list(opening), []
            for text, closing in zip(texts, closings, strict=True):
                for pieces in text:
                    links.append((len(rows), max(len(row) - (not pieces), 0), len(pieces) or 1))
                    row += pieces
                row += closing
                ends.append(len(row))
            rows.append(row)
            second_starts.append(ends[0])
        longest = max(map(len, rows))
        row_of, first, counts = torch.tensor(links, device=device).T
        words, within = segment_layout(counts)

        def is_before(ends: list[int]) -> Tensor:
            return torch.arange(longest, device=device) < torch.tensor(ends, device=device)[:, None]

        return Pieces(
            ids=torch.tensor([row + [0] * (longest - len(row)) for row in rows], device=device),
            mask=is_before(list(map(len, rows))),
            types=(~is_before(second_starts)).long() if self._has_types else None,
            places=(row_of * longest + first)[words] + within,
            words=words,
        )

    def _rows(self, texts: Sequence[Cut]) -> Iterator[Sequence[Cut]]:
        if len(texts) > 1:
            yield texts
            return
        (text,), start, size = texts, 0, 0
        room = self.room(1)
        for index, pieces in enumerate(text):
            if (size := size + len(pieces)) > room:
                yield [text[start:index]]
                start, size = index, len(pieces)
        yield [text[start:]]
