"""Set aside emoji that only decorate a text. Those that may stand for a word stay."""

from collections.abc import Sequence

import regex

from treewise.syntax.dependency import DependencyTree
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token

_EMOJI = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_DENIALS = frozenset("❌❎✖🚫⛔🛑👎🙅")


def without_decoration(first: Sentence, second: Sentence) -> tuple[Sentence, Sentence]:
    """The tokens that are left keep their offsets."""
    if first.text.isascii() and second.text.isascii():
        return first, second
    ours, theirs = ([t.norm for t in text.tokens if _is_emoji(t)] for text in (first, second))
    if ours and theirs and ours != theirs:  # the change of emoji may be the whole point
        return first, second
    return _trimmed(first, second), _trimmed(second, first)


def new_emoji(premise: Sentence, hypothesis: Sentence) -> list[str]:
    if hypothesis.text.isascii():
        return []
    return [t.text for t in hypothesis.tokens if _is_emoji(t) and t.norm not in premise.norms]


def _trimmed(text: Sentence, other: Sentence) -> Sentence:
    """Emoji at either end go if the words do not need them: a capital or a stop sets them off, they
    sit where the stop would, or the other text ends at the same word.
    """
    own, others = _words(text.tokens), _words(other.tokens)
    if isinstance(text, DependencyTree) or not own or not others:
        return text
    first, last = own[0], own[-1]
    before = [token for token in text.tokens if token.start < first.start]
    after = [token for token in text.tokens if token.start > last.start]
    opens = first.text[0].isupper() or first.norm == others[0].norm
    closes = last.norm == others[-1].norm or any(
        t.start == last.end or t.norm[0] in ".!?" for t in after[:1]
    )
    spare = {
        t for t in before * opens + after * closes if _is_emoji(t) and t.text[0] not in _DENIALS
    }
    return Sentence(text.text, tuple(t for t in text.tokens if t not in spare)) if spare else text


def _words(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.norm[:1].isalnum() and not _is_emoji(token)]


def _is_emoji(token: Token) -> bool:
    return _EMOJI.match(token.text) is not None
