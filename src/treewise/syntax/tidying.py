"""Mend negations and mixed numbers, and drop decoration. Tokens still point into the text."""

from collections.abc import Sequence

import regex

from treewise.syntax.dependency import DependencyTree
from treewise.syntax.normalise import normalise_word
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token, tokenise

_EMOJI = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_MIXED_NUMBER = regex.compile(r"(\d+)([¼-¾⅐-⅞])")
_DENIALS = frozenset("❌❎✖🚫⛔🛑👎🙅")
# An apostrophe that was escaped for SQL or HTML, or decoded as the wrong encoding.
_DAMAGED = regex.compile(
    r"(?<=[a-z]n)(?:\\+['’]|''|&(?:amp;)?(?:#0?39|#x27|#8217|apos|rsquo);|â€™|‚Äô|[Õ\x92\ufffd])t\b",
    regex.IGNORECASE,
)


def tidy(first: Sentence, second: Sentence) -> tuple[Sentence, Sentence]:
    first, second = _with_mended_negations(first), _with_mended_negations(second)
    if first.text.isascii() and second.text.isascii():
        return first, second
    first, second = _with_mixed_numbers_split(first), _with_mixed_numbers_split(second)
    ours, theirs = ([t.norm for t in text.tokens if _is_emoji(t)] for text in (first, second))
    if ours and theirs and ours != theirs:  # the change of emoji may be the whole point
        return first, second
    return _trimmed(first, second), _trimmed(second, first)


def differ_in_emoji(first: Sentence, second: Sentence) -> bool:
    """Whether, once tidied, the second has an emoji that the first lacks, or lacks its denial."""
    if first.text.isascii() and second.text.isascii():
        return False
    ours, theirs = ({t.text[0] for t in text.tokens if _is_emoji(t)} for text in (first, second))
    return bool(theirs - ours or (ours - theirs) & _DENIALS)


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


def _with_mixed_numbers_split(sentence: Sentence) -> Sentence:
    """As one token, 1½ has the normal form 11/2."""
    if isinstance(sentence, DependencyTree) or not _MIXED_NUMBER.search(sentence.text):
        return sentence
    tokens: list[Token] = []
    for token in sentence.tokens:
        start = token.start
        for part in filter(None, _MIXED_NUMBER.split(token.text)):
            end = start + len(part)
            tokens.append(
                token if part == token.text else Token(part, normalise_word(part), start, end)
            )
            start = end
    return Sentence(sentence.text, tuple(tokens))


def _with_mended_negations(sentence: Sentence) -> Sentence:
    text = sentence.text
    ends = {found.start() + 2: found.end() for found in _DAMAGED.finditer(text)}
    if not ends or isinstance(sentence, DependencyTree):
        return sentence
    mended = tokenise(_DAMAGED.sub(lambda found: "'t".ljust(len(found[0])), text))
    tokens = (token._replace(end=ends.get(token.end, token.end)) for token in mended)
    return Sentence(text, tuple(tokens))
