"""Who "we" are. A policy says "we", where its other version or a claim about it gives a name."""

import re
from collections import Counter
from collections.abc import Iterable

from treewise.documents import dictionary
from treewise.documents.words import words_of
from treewise.reading.statement import Statement

_WE = re.compile(r"\b(?:[Ww]e(?: (?:are|have|do)\b)?|us|[Oo]ur)\b(?!['’])")
_AS_A_NAME = {"we are": " is", "we have": " has", "we do": " does", "our": "'s"}
_SPEECH = re.compile(r"\b(?:I|said|says|told)\b")


def author_of(statements: Iterable[Statement]) -> str | None:
    """The commonest name that is not an ordinary word, in lower case."""
    texts = {each.span.plain for each in statements}
    names = Counter(w.norm for text in texts for w in words_of(text) if dictionary.is_name(w, text))
    ranked = (each for each in names.most_common() if not dictionary.is_word(each[0]))
    (name, count), (_, runner_up) = next(ranked, (None, 0)), next(ranked, (None, 0))
    return name if count > runner_up else None


def name_for_we(claim: str, passage: str, author: str | None) -> str | None:
    """The name that opens a claim, if the passage has "we" in its place and no other author.

    In speech, "we" are whoever speaks.
    """
    if not _WE.search(passage) or _SPEECH.search(passage):
        return None
    for word in words_of(claim)[:1]:
        is_author = word.norm == author or not (author or dictionary.is_word(word.norm))
        if is_author and dictionary.is_name(word, claim):
            return word.text
    return None


def with_we_as(name: str, text: str) -> str:
    return _WE.sub(lambda found: name + _AS_A_NAME.get(found[0].lower(), ""), text)
