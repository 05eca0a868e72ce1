"""Read pretrained word vectors, keeping only the rows that a model will use."""

import codecs
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from treewise.data.files import PathLike, open_bytes
from treewise.errors import InputError
from treewise.syntax.normalise import normalise_word
from treewise.syntax.tokeniser import tokenise

Vector = NDArray[np.float32]
# Parsing numbers is the slow part, so a source offers each word with a way to fetch its vector.
_Entry = tuple[str, Callable[[], Vector]]


@dataclass(frozen=True)
class WordVectors:
    """Normalised words, most frequent first, and their `(n_words, width)` table."""

    words: list[str]
    table: Vector


def read_vectors(source: PathLike, *, wanted: Collection[str], n_common: int) -> WordVectors:
    """Read the `wanted` words and the first `n_common` from a text file or a spaCy pipeline.

    Of several spellings of a word, the normalised one wins ("paris"), else the first ("Paris").
    """
    is_file = Path(source).exists() and not Path(source).is_dir()
    vectors: dict[str, Vector] = {}
    n_seen_common = 0
    for word, fetch in _text_entries(source) if is_file else _spacy_entries(source):
        norm = normalise_word(word)
        if norm in vectors:
            if word == norm:
                vectors[norm] = fetch()
        elif n_seen_common < n_common and len(tokenise(word)) == 1:
            vectors[norm] = fetch()
            n_seen_common += 1
        elif norm in wanted:
            vectors[norm] = fetch()
    if not vectors:
        raise InputError(f"{source}: has no vector for any word of the training data")
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _text_entries(path: PathLike) -> Iterator[_Entry]:
    """Stream GloVe text, or word2vec text, which starts with a line of count and width."""
    with open_bytes(path) as stream:
        all_lines = chain.from_iterable(map(bytes.splitlines, stream))
        first_line = next(all_lines, b"").removeprefix(codecs.BOM_UTF8)
        fields = first_line.split()
        has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
        width = int(fields[1]) if has_header else _count_trailing_numbers(fields[1:])
        if width == 0:
            raise InputError(f"{path}, line 1: expected a word and its numbers, as in GloVe text")
        lines = all_lines if has_header else chain([first_line], all_lines)
        for number, raw_line in enumerate(lines, start=1 + has_header):
            line = raw_line.rstrip().replace(b"\t", b" ")
            n_spaces = line.count(b" ")
            if line and n_spaces < width:
                raise InputError(
                    f"{path}, line {number}: expected a word and {width} numbers, found "
                    f"{n_spaces}; binary word2vec files must be saved as text first"
                )
            # More spaces than numbers means a word that holds spaces, which no token can match.
            if n_spaces == width:
                word, _, numbers = line.partition(b" ")
                yield word.decode(errors="replace"), partial(_parse, numbers, path, number)


def _count_trailing_numbers(fields: list[bytes]) -> int:
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _parse(numbers: bytes, path: PathLike, line_number: int) -> Vector:
    with suppress(ValueError):
        vector = np.array(numbers.split(b" "), dtype=np.float32)
        if np.isfinite(vector).all():
            return vector
    raise InputError(f"{path}, line {line_number}: the vector holds something that is not a number")


def _spacy_entries(source: PathLike) -> Iterator[_Entry]:
    import spacy

    is_package = str(source).isidentifier() and spacy.util.is_package(str(source))
    if not is_package and not Path(source, "config.cfg").is_file():
        raise InputError(f"{source}: not a vectors file, a spaCy pipeline folder or its package")
    try:
        vocab = spacy.load(str(source), config={"nlp": {"pipeline": []}}).vocab
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"{source}: spaCy cannot load this pipeline: {error}") from error
    if not getattr(vocab.vectors, "key2row", None):
        raise InputError(f"{source}: this spaCy pipeline has no table of word vectors")
    table = np.asarray(vocab.vectors.data, dtype=np.float32)
    for key, row in vocab.vectors.key2row.items():
        if key in vocab.strings:
            yield vocab.strings[key], table[row].copy
