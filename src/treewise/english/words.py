"""The lists of `words.toml`, each as a set under its own name."""

from treewise.english import read_table

SAME_WORD = {"an": "a", "me": "i", "him": "he", "them": "they", "us": "we"}
SAME_WORD |= dict.fromkeys(("people", "human", "humans"), "person")
_ENDINGS = {"body": "person", "one": "person", "thing": "thing", "where": "place"}
# Pronouns that are a determiner and a noun in one word.
FUSED_PRONOUNS = {"none": ("no", "thing")} | {
    determiner + ending: (determiner, noun)
    for determiner in ("no", "some", "any", "every")
    for ending, noun in _ENDINGS.items()
}

_LISTS: dict[str, frozenset[str]] = {}
for _name, _words in read_table("words").items():
    _LISTS[_name] = frozenset(w for part in _words.split() for w in _LISTS.get(part, [part]))


def __getattr__(name: str) -> frozenset[str]:
    if name not in _LISTS:
        raise AttributeError(name)
    return _LISTS[name]
