"""The ways to rearrange a sentence that leave its meaning alone."""

from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from treewise.english import clauses, equivalents, words

Words = list[str]

_HELPERS = words.ARTICLES | words.RELATIVE_PRONOUNS | {"that", "-"}
_SEPARATORS = (",", "and", "or")


def is_rearranged(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether one known rearrangement leads from either text to the other."""
    first, second = ([word for word in text if word not in _HELPERS] for text in (old, new))
    forms = _is_fronted, _is_split, _is_possessive, _is_passive, _is_reordered_list
    return any(is_form(first, second) or is_form(second, first) for is_form in forms)


def _is_fronted(plain: Words, other: Words) -> bool:
    """As "We pay if it rains" and "If it rains, we pay"."""
    if not other or other[0] not in words.FRONTED or "," not in other:
        return False
    opening, rest = other[: other.index(",")], other[other.index(",") + 1 :]
    # Beside a second clause or condition, the move might change what it governs.
    is_one_clause = words.COORDINATORS.isdisjoint(rest) and not _has_a_condition(rest)
    return is_one_clause and plain in (rest + opening, [*rest, ",", *opening])


def _is_split(whole: Words, parts: Words) -> bool:
    """As "We wash and dry" and "We wash. We dry", with no negation or condition to share."""
    joint, cut = _middles(whole, parts)
    if joint not in (["and"], [",", "and"]) or cut[:1] not in (["."], [";"]):
        return False
    is_plain = words.NEGATIVE_WORDS.isdisjoint(" ".join(whole).split())
    return is_plain and not _has_a_condition(whole) and cut[1:] == whole[: len(cut) - 1]


def _is_possessive(long: Words, short: Words) -> bool:
    """As "the name of the firm" and "the firm's name"."""
    long, short = _middles(long, short)
    if "'s" not in short[1:-1]:
        return False
    owner, owned = short[: short.index("'s")], short[short.index("'s") + 1 :]
    return words.COORDINATORS.isdisjoint(owner) and long == [*owned, "of", *owner]


def _is_passive(active: Words, passive: Words) -> bool:
    """As "we own the data" and "the data is owned by us"."""
    active, passive = _middles(active, passive)
    if "by" not in passive[1:-1]:
        return False
    by = passive.index("by", 1)
    before, verb, agent = passive[: by - 1], passive[by - 1], passive[by + 1 :]
    tense = before.pop() if before and before[-1] in words.BE else "is"
    modal = [before.pop()] if tense == "be" and before else []
    place = len(agent) + len(modal)
    if _as_subjects(active[:place] + active[place + 1 :]) != _as_subjects(agent + modal + before):
        return False
    return any(
        equivalents.base_forms(word) & equivalents.base_forms(verb)
        and equivalents.is_past(word) == equivalents.is_past(tense)
        for word in active[place : place + 1]
    )


def _is_reordered_list(first: Words, second: Words) -> bool:
    """Of single words, as "tea, milk and jam" and "jam, tea and milk"."""
    old, new = _middles(first, second)
    is_list = len(old) > 1 and old[1::2] == new[1::2] and set(old[1::2]) <= set(_SEPARATORS)
    is_in_order = {"and", "or"} <= set(old) or "respectively" in first
    is_of_words = all(map(str.isalpha, old[::2]))
    return is_list and is_of_words and not is_in_order and sorted(old) == sorted(new)


def _middles(first: Words, second: Words) -> tuple[Words, Words]:
    """What is left of each without the opening and the ending that they share."""
    for _ in range(2):
        shared = Prefix.similarity(first, second)
        first, second = first[shared:][::-1], second[shared:][::-1]
    return first, second


def _as_subjects(text: Words) -> Words:
    return [words.SAME_WORD.get(word, word) for word in text]


def _has_a_condition(text: Words) -> bool:
    tokens = " ".join(text).split()
    return any(clauses.find(clauses.QUALIFIERS, tokens, start) for start in range(len(tokens)))
