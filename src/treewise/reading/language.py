"""Tell text that is surely not English. In doubt it is English, so that it is still checked."""

import re
from functools import cache
from typing import Any

import regex

# Common in English and in no other language, so one of them settles it.
_ENGLISH = frozenset(
    "the and that with this from you your they their there which who what when have has been are "
    "were would should must shall can not it its his she our".split()
)
# Small words of the commonest other languages, less those of names and borrowed phrases.
_OTHERS = frozenset(
    "le les une des est sont pas ne vous nous dans sur pour avec aux qui que cette doit peut être "
    "der das ist sind nicht und ein eine im mit für wird werden kein keine sie wir auf zu "
    "el los las es una por para se está puede debe não são uma os é em il gli è sono che della può "
    "het een niet zijn wordt voor och att är inte og ikke er på jest nie się".split()
)
_NOT_A_WORD = re.compile(r"[\d_/\\@=<>{}|]|\w\.\w")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}")
_LEAST_LETTERS = 6  # of another script
_LEAST_WORDS, _MANY_WORDS = 2, 8  # in lower case; many need none of the small words
_LEAST_MARGIN = 12.0  # by which the likeliest language beats English, in log odds


def is_foreign(text: str) -> bool:
    """For one sentence. Names are no evidence, and only capitals tell them from other words."""
    words = _WORD.findall(" ".join(each for each in text.split() if not _NOT_A_WORD.search(each)))
    folded = [word.lower() for word in words]
    if not _ENGLISH.isdisjoint(folded):
        return False
    n_latin = sum(len(word) for word in words if _LATIN.match(word))
    n_others = sum(map(len, words)) - n_latin
    if n_others >= _LEAST_LETTERS and n_others > 3 * n_latin:
        return True
    common = [word for word in words[1:] if word.islower()]
    n_small = sum(word in _OTHERS for word in [*folded[:1], *common])
    if text.islower() and 5 * n_small < max(10, len(words)):
        return False
    if len(common) < (_LEAST_WORDS if n_small else _MANY_WORDS):
        return False
    scores = dict(_identifier().rank(" ".join(folded if n_small else common)))
    return max(scores.values()) - scores["en"] > _LEAST_MARGIN * (1 if n_small else 3)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
