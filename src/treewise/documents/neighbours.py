"""For each statement, the few others that are most like it in words or in meaning."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize

from treewise.documents.index import Index
from treewise.documents.words import content_stems, stem, words_of
from treewise.english.numerals import is_numeral
from treewise.english.words import STOP_WORDS
from treewise.model.folder import BUNDLED_MODELS, load_folder
from treewise.model.predictor import Predictor
from treewise.stopping import stop_if_asked

N_BY_WORDS, N_BY_MEANING = 3, 1
_LEAST_OVERLAP, _LEAST_COSINE = 0.3, 0.35
_SHORTLIST = 12
_SAME_SECTION_BONUS = 0.05  # chooses among look-alikes that recur in many sections
_SMOOTHING = 10  # keeps the mean of a few texts from taking away all that they share

Vectors = NDArray[np.float32]


class Neighbours:
    """`can_pair` is asked about two texts' numbers. A text is no neighbour of its own copy."""

    def __init__(
        self,
        texts: Sequence[str],
        sections: Sequence[Hashable],
        can_pair: Callable[[int, int], bool],
    ) -> None:
        distinct = list(dict.fromkeys(texts))
        self._texts, self._sections = _numbered(texts), _numbered(sections)
        self._can_pair = can_pair
        self._index = Index(list(map(content_stems, texts)))
        self._vectors = _text_vectors(distinct, self._index)

    def pairs(self, numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each of these texts with its neighbours, the earlier of the two first."""
        cosines = self._vectors[self._texts[list(numbers)]] @ self._vectors.T
        for number, row in zip(numbers, cosines, strict=True):
            found = self._first(N_BY_WORDS, number, self._by_words(number))
            others = (each for each in self._by_meaning(number, row) if each not in found)
            for other in found + self._first(N_BY_MEANING, number, others):
                yield min(number, other), max(number, other)

    def _first(self, n_wanted: int, number: int, others: Iterable[int]) -> list[int]:
        unlike = (other for other in others if self._texts[other] != self._texts[number])
        return list(islice((other for other in unlike if self._can_pair(number, other)), n_wanted))

    def _by_words(self, number: int) -> Iterator[int]:
        stems = self._index.entries[number]
        for other in self._index.search(stems, _SHORTLIST):
            if self._index.similarity(stems, self._index.entries[other]) >= _LEAST_OVERLAP:
                yield other

    def _by_meaning(self, number: int, cosines: Vectors) -> Iterator[int]:
        """`cosines` are with the distinct texts."""
        scores = cosines[self._texts]
        scores[self._texts == self._texts[number]] = -1
        scores[self._sections == self._sections[number]] += _SAME_SECTION_BONUS
        for _ in range(_SHORTLIST):
            best = int(scores.argmax())
            if cosines[self._texts[best]] < _LEAST_COSINE:
                return
            scores[best] = -1
            yield best


def _numbered(items: Sequence[Hashable]) -> NDArray[np.intp]:
    """Equal items get one number, counting from 0 in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], np.intp)


@torch.no_grad()
def _text_vectors(texts: Sequence[str], index: Index) -> Vectors:
    """Sums of word vectors weighted by rarity, less what all the texts share, at unit length."""
    rows, embedding = _glove().vocabulary.rows, _glove().network.embedding
    vectors = torch.zeros(len(texts), embedding.tuned.shape[1])
    for vector, text in zip(vectors.numpy(), texts, strict=True):
        stop_if_asked()
        norms = sorted({word.norm for word in words_of(text)} - STOP_WORDS)
        if known := [norm for norm in norms if norm in rows and not is_numeral(norm)]:
            weights = torch.tensor([index.weight([stem(norm)]) for norm in known])
            vector += (weights @ embedding(torch.tensor([rows[norm] for norm in known]))).numpy()
    has_words = vectors.any(dim=1, keepdim=True)
    normalize(vectors, out=vectors)
    vectors -= vectors.sum(dim=0) / (len(texts) + _SMOOTHING)
    return normalize(vectors, out=vectors).mul_(has_words).numpy()


@cache
def _glove() -> Predictor:
    """The `fast` model holds GloVe's vectors, whichever model judges."""
    return load_folder(BUNDLED_MODELS["fast"])
