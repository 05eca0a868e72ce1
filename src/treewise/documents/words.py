"""The classes of English words that matter in comparing and retrieving statements."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import snowballstemmer

from treewise.logic.quantities.numerals import is_numeral, read_number
from treewise.syntax.tokeniser import Token, tokenise


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = _set("a an the this these those")
NEGATIONS = _set("not no never none nor neither nobody nothing without unable")
# What each modal makes of its clause.
MODALS = (
    dict.fromkeys(_set("may might can could"), "allowed or possible")
    | dict.fromkeys(_set("must shall"), "required")
    | dict.fromkeys(_set("should ought"), "advised")
    | dict.fromkeys(_set("will would"), "promised")
)
# Words that set how far a rule reaches. Those of one row may stand for each other.
LIMITS = {
    word: row.split()[0]
    for row in (
        "only solely exclusively",
        "all every each",
        "some",
        "always",
        "if when whenever",
        "unless except excluding",
        "before prior",
        "after",
        "until",
        "within",
        "least minimum",
        "most maximum",
        "more over above",
        "less fewer below",
    )
    for word in row.split()
}
POINTERS = _set("it its they their them he his him she her this these those that such")
WE, YOU = _set("we us our ours"), _set("you your yours")
READERS = _set("customer customers user users client subscriber licensee")  # names for "you"
LINKS = _set(
    "and or but if as of to in on at by for with from into than which who whose is are was were "
    "be been being am has have had do does did 's"
)
FUNCTION_WORDS = (
    ARTICLES
    | NEGATIONS
    | POINTERS
    | WE
    | YOU
    | LINKS
    | MODALS.keys()
    | _set("i me my also any all so then there here what when where while whom about other")
)
# Signs that carry meaning, as commas and quotation marks seldom do.
SIGNS = frozenset("%$€£¥₹<>≤≥=≠+±×°&✓✔✗✘✅❌")


def words_of(text: str) -> list[Token]:
    """The tokens without punctuation."""
    return [
        token
        for token in tokenise(text)
        if any(map(str.isalnum, token.norm)) or token.norm in SIGNS or _is_minus(token, text)
    ]


def _is_minus(token: Token, text: str) -> bool:
    is_joined = text[token.start - 1 : token.start].isalnum()
    return token.norm == "-" and not is_joined and text[token.end : token.end + 1].isdigit()


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer has state, so threads cannot share one.
    return snowballstemmer.stemmer("english").stemWord(word)


def content_stems(text: str) -> frozenset[str]:
    """A number counts by its value, however it is written."""
    norms = [word.norm for word in words_of(text)]
    stems = (stem(norm) for norm in norms if norm not in FUNCTION_WORDS and not is_numeral(norm))
    return frozenset((*stems, *numbers_in(norms)))


def numbers_in(norms: Sequence[str]) -> Iterator[str]:
    """The value of each number, and the spelling of each code such as "2fa" or "4.1.2"."""
    place = 0
    while place < len(norms):
        number = read_number(norms, place) if is_numeral(norms[place]) else None
        if number:
            yield str(number.value)
        elif norms[place][0].isdigit():
            yield norms[place]
        place = number.stop if number else place + 1
