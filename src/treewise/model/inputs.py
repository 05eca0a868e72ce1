"""From a user's text to what the network reads."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from treewise.data.row import Text, check_decoded
from treewise.errors import InputError, TooLongError
from treewise.logic.analysis.polarity import polarity_signs
from treewise.model.pieces import Cut, PieceCutter
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.markup import without_emphasis
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

# Longer than any real text within the token limit, so a huge one is refused before tokenising.
_MAX_CHARACTERS_PER_TOKEN = 200
_TEXTS_PARSED_AT_ONCE = 4096


class Words(NamedTuple):
    """All that the network sees of a text, so texts with equal `Words` are encoded once."""

    norms: tuple[str, ...]
    heads: tuple[int, ...] = ()
    polarities: tuple[int, ...] = ()  # for each word: 1 upward, -1 downward, 0 neither
    pieces: Cut = ()  # for a network that reads its texts together

    @classmethod
    def of(
        cls, sentence: Sentence, *, polarity: bool = False, cutter: PieceCutter | None = None
    ) -> "Words":
        pieces = cutter.cut_as_written(sentence) if cutter else ()
        if not isinstance(sentence, DependencyTree):
            return cls(sentence.norms, pieces=pieces)
        polarities = polarity_signs(sentence) if polarity else ()
        return cls(sentence.norms, sentence.heads, polarities, pieces)


def read_text(text: Text | Sentence, max_tokens: int) -> Sentence:
    """Tokenise a text unless that has been done, and refuse it if it is empty or too long."""
    if isinstance(text, Sentence):
        sentence = text
    elif not isinstance(text, str):
        raise InputError(f"expected text, not {text!r:.40}")
    elif len(text) > (limit := _MAX_CHARACTERS_PER_TOKEN * max_tokens):
        raise TooLongError(
            f"a text has {len(text):,} characters, and --max-tokens allows {limit:,}"
        )
    else:
        sentence = _tokenised(text)
    if not sentence.tokens:
        raise InputError("a text is empty")
    check_length(len(sentence.tokens), max_tokens)
    return sentence


def check_length(n_tokens: int, max_tokens: int) -> None:
    if n_tokens > max_tokens:
        raise TooLongError(f"a text has {n_tokens:,} tokens, and --max-tokens is {max_tokens:,}")


@lru_cache(4)  # files often repeat a premise on the next rows
def _tokenised(text: str) -> Sentence:
    return Sentence(text, tuple(tokenise(without_emphasis(check_decoded(text)))))


def with_heads(texts: Sequence[Words], *, polarity: bool = False) -> list[Words]:
    """Parse the texts that came without a tree."""
    parsed: dict[Words, Words] = {}
    unparsed = list(dict.fromkeys(words for words in texts if not words.heads))
    for start in range(0, len(unparsed), _TEXTS_PARSED_AT_ONCE):
        chunk = unparsed[start : start + _TEXTS_PARSED_AT_ONCE]
        trees = bundled_parser().parse([Sentence.of_words(words.norms) for words in chunk])
        for words, tree in zip(chunk, trees, strict=True):
            parsed[words] = Words.of(tree, polarity=polarity)._replace(
                norms=words.norms, pieces=words.pieces
            )
    return [parsed.get(words, words) for words in texts]
