"""Mend negations, capitals and numbers, and drop decoration. Tokens keep their offsets."""

from collections.abc import Sequence

import regex

from treewise.syntax.dependency import DependencyTree
from treewise.syntax.normalise import normalise_word
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import Token, tokenise

_EMOJI = regex.compile(r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_MIXED_NUMBER = regex.compile(r"(\d+)([¼-¾⅐-⅞])")
_CODE = regex.compile(r"\b[0-9]+\([A-Za-z]\)(?:\(\w\))*")
_SHORTEST_SHOUT = 3  # words; fewer capitals may be a name or a unit, as in "5 MW"
_DENIALS = frozenset("❌❎✖🚫⛔🛑👎🙅")
# An apostrophe that was escaped for SQL or HTML, or decoded as the wrong encoding.
_DAMAGED = regex.compile(
    r"(?<=[a-z]n)(?:\\+['’]|''|&(?:amp;)?(?:#0?39|#x27|#8217|apos|rsquo);|â€™|‚Äô|[Õ\x92\ufffd])t\b",
    regex.IGNORECASE,
)


def tidy(first: Sentence, second: Sentence) -> tuple[Sentence, Sentence]:
    first, second = _with_mended_negations(first), _with_mended_negations(second)
    first, second = _in_sentence_case(first, second), _in_sentence_case(second, first)
    first, second = with_whole_codes(first), with_whole_codes(second)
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


def _in_sentence_case(text: Sentence, other: Sentence) -> Sentence:
    """A text all in capitals, which a network reads badly. Names are spelled as the other has them.

    A lone letter stays, since it may be a flag or a unit.
    """
    n_words = sum(token.text.isalpha() for token in text.tokens)
    if not text.text.isupper() or n_words < _SHORTEST_SHOUT or isinstance(text, DependencyTree):
        return text
    spelled = () if other.text.isupper() else (token.text for token in other.tokens[1:])
    names = {word.upper(): word for word in spelled if len(word) > 2 or word.isupper()}
    tokens = []
    for index, token in enumerate(text.tokens):
        is_first = not index or text.norms[index - 1] in ".!?"
        word = token.text.capitalize() if is_first else names.get(token.text, token.text.lower())
        is_a_letter = len(token.text) == 1 and token.norm != "a"
        tokens.append(token if is_a_letter else token._replace(text=word))
    return Sentence(text.text, tuple(tokens))


def with_whole_codes(text: Sentence) -> Sentence:
    """As four tokens, "401(k)" would be a number and a letter."""
    ends = dict(found.span() for found in _CODE.finditer(text.text))
    if not ends or isinstance(text, DependencyTree):
        return text
    tokens: list[Token] = []
    for token in text.tokens:
        if end := ends.get(token.start):
            code = text.text[token.start : end]
            tokens.append(Token(code, normalise_word(code), token.start, end))
        elif not tokens or token.start >= tokens[-1].end:
            tokens.append(token)
    return Sentence(text.text, tuple(tokens))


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
