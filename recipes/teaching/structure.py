"""Real sentences with their words moved: some moves change the meaning, and some do not."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from random import Random

from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import (
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    Kind,
    Pair,
    either_way,
    one_way,
)
from recipes.teaching.polarity import UP, direction, is_plain
from recipes.teaching.templates import frames, slot
from recipes.teaching.trees import Parsed, Span, Word, apart, tidy
from recipes.teaching.words import inflect_word, reword, word_set

_INSIDE_NAME = {"flat", "compound"}
_INSIDE_NOUN = _INSIDE_NAME | {"det", "amod", "nmod:poss", "nummod"}
_MOVABLE = {"in", "on", "at", "during", "after", "before", "since", "despite", "throughout"}
_CONJUNCTIONS = {"because", "when", "if", "although", "while", "after", "before", "unless", "until"}
Edit = Callable[[Parsed], Iterator[str]]


def core(word: Word, inside: set[str] = _INSIDE_NAME) -> Span:
    return word.extent(*{child.relation for child in word.children} - inside)


def names(sentence: Parsed) -> list[Word]:
    """The heads of names that are whole: no capitalised word stands next to them."""
    found = []
    for word in sentence.words:
        if word.upos == "PROPN" and word.relation not in _INSIDE_NAME:
            start, end = core(word)
            around = sentence.text[:start].split()[-1:] + sentence.text[end:].split()[:1]
            is_whole = not any(text[0].isupper() and text[-1] != "," for text in around)
            is_date = word.text in slot("month") or word.text in slot("weekday")
            if is_whole and not is_date and sentence[start, end].istitle():
                found.append(word)
    return found


def conjunct_spans(sentence: Parsed, first: Word) -> list[Span]:
    """The members of a plain list of names, nouns or adjectives, or nothing."""
    others = first.dependents("conj")
    if not others or first.upos not in {"PROPN", "NOUN", "ADJ"}:
        return []
    inside = _INSIDE_NOUN if others[0].dependent("det", "amod", "nmod:poss") else _INSIDE_NAME
    allowed = inside | {"cc", "punct"}
    if any(w.upos != first.upos or {c.relation for c in w.children} - allowed for w in others):
        return []
    if first.upos == "NOUN" and first.dependent("compound") and inside is _INSIDE_NAME:
        return []
    if inside is _INSIDE_NOUN and bool(first.dependent("det")) != bool(others[-1].dependent("det")):
        return []
    spans = [core(word, inside) for word in [first, *others]]
    gaps = [sentence.text[left[1] : right[0]].strip(", ") for left, right in pairwise(spans)]
    return spans if gaps[-1] in {"and", "or"} and not any(gaps[:-1]) else []


def swapped_conjuncts(sentence: Parsed) -> Iterator[str]:
    if not {"respectively", "other", "others", "then"} & {word.lower for word in sentence.words}:
        for word in sentence.words:
            for first, second in combinations(conjunct_spans(sentence, word), 2):
                yield sentence.swap(first, second)


def moved_phrases(sentence: Parsed) -> Iterator[str]:
    root, end = sentence.root, len(sentence.text) - 1
    if root.dependent("conj", "ccomp", "parataxis", "cc", "acl"):
        return
    for word in root.dependents("obl", "advcl"):
        is_free = word.marker("case") in _MOVABLE and word.lemma not in word_set("light_words")
        if (is_free and is_plain(sentence)) or word.marker("mark") in _CONJUNCTIONS:
            start, stop = word.extent()
            if start == 0:
                yield tidy(f"{sentence.text[stop:end]} {sentence[start, stop]}.")
            elif stop == end and sentence.subject and sentence.subject.extent()[0] == 0:
                yield tidy(f"{sentence[start, stop]}, {sentence[0, start]}.")


def turned_appositives(sentence: Parsed) -> Iterator[str]:
    for word in sentence.having("appos"):
        if word.head and {word.upos, word.head.upos} == {"PROPN", "NOUN"}:
            first, second = core(word.head, _INSIDE_NOUN), word.extent()
            is_set_off = sentence.text[first[1] : second[0]] == ", "
            if is_set_off and (word.dependent("det") or word.head.dependent("det")):
                yield sentence.swap(first, second)


def changed_voice(sentence: Parsed, swap_roles: bool = False) -> Iterator[str]:
    verb, subject = sentence.root, sentence.subject
    other = verb.dependent("obj") or next(
        (w for w in verb.dependents("obl", "obl:agent") if w.marker("case") == "by"), None
    )
    if not subject or not other or verb.lemma in word_set("no_passive") or not is_plain(sentence):
        return
    if verb.dependent("conj", "xcomp", "compound:prt", "iobj") or "PRON" in (
        subject.upos,
        other.upos,
    ):
        return
    first, second = subject.extent(), other.extent("case")
    between = sentence.text[first[1] : second[0]].split()
    roles = [subject, other] if swap_roles else [other, subject]
    new_first, new_second = (sentence[first if role is subject else second] for role in roles)
    plural = roles[0].xpos in {"NNS", "NNPS"} or bool(roles[0].dependent("conj"))
    participle, present = inflect_word(verb.lemma, "VBN"), "are" if plural else "is"
    match between:
        case [_] if verb.xpos == "VBD":
            middle = f"{'were' if plural else 'was'} {participle} by"
        case [_] if verb.xpos in {"VBZ", "VBP"}:
            middle = f"{present} {participle} by"
        case ["is" | "are", _] if verb.xpos == "VBG":
            middle = f"{present} being {participle} by"
        case ["was" | "were", _, "by"]:
            middle = inflect_word(verb.lemma, "VBD")
        case _:
            return
    if not any(word.xpos == "PRP$" for word in other.subtree()):
        yield sentence.edit(((first[0], second[1]), f"{new_first} {middle} {new_second}"))


def swapped_adjuncts(sentence: Parsed) -> Iterator[str]:
    """ "Released in Japan on 3 May" and "released on 3 May in Japan"."""
    for verb in sentence.words:
        for first, second in pairwise(verb.dependents("obl", "obl:agent")):
            left, right = first.extent(), second.extent()
            markers = {first.marker("case"), second.marker("case")}
            is_free = markers <= {"in", "on", "at", "by", "from", "to", "during"}
            is_dated = any(word.upos == "NUM" for word in [*first.subtree(), *second.subtree()])
            is_range = markers == {"from", "to"}
            if (
                is_free
                and is_dated
                and not is_range
                and verb.span < left
                and left[1] + 1 == right[0]
            ):
                yield sentence.swap(left, right)


def swapped_predicates(sentence: Parsed) -> Iterator[str]:
    """ "Written by Ann and directed by Raj", turned round."""
    for second in sentence.having("conj"):
        first = second.head
        if not first or first.xpos != second.xpos or first.xpos not in {"VBN", "VBZ", "VBG"}:
            continue
        if second.dependent("nsubj", "nsubj:pass", "aux", "aux:pass", "advmod"):
            continue
        left, right = (first.span[0], first.extent("conj")[1]), second.extent("cc")
        is_parallel = bool(first.dependent("obj", "obl")) == bool(second.dependent("obj", "obl"))
        has_pronoun = any(word.upos == "PRON" for word in second.subtree())
        if is_parallel and not has_pronoun and sentence.text[left[1] : right[0]] == " and ":
            yield sentence.swap(left, right)


def swapped_attributes(sentence: Parsed) -> Iterator[str]:
    for noun in sentence.words:
        for first, second in pairwise(noun.dependents("amod")):
            is_free = {first.lower, second.lower} <= word_set("plain_adjectives")
            if is_free and first.span[1] + 1 == second.span[0] and not first.children:
                yield sentence.swap(first.span, second.span)


def turned_possessives(sentence: Parsed) -> Iterator[str]:
    for owner in names(sentence):
        noun = owner.head
        if not noun or noun.upos != "NOUN" or owner.relation != "nmod:poss":
            continue
        if not noun.dependent("nmod", "acl", "acl:relcl", "conj", "appos"):
            owned = sentence.text[owner.extent()[1] : noun.span[1]]
            whole = owner.extent()[0], noun.span[1]
            yield sentence.edit((whole, f"the{owned} of {sentence[owner.extent('case')]}"))


def expanded_participles(sentence: Parsed) -> Iterator[str]:
    for word in sentence.having("acl"):
        if word.xpos == "VBN" and word.head and word.head.span[1] + 1 == word.span[0]:
            be = "were" if word.head.xpos == "NNS" else "was"
            if word.lemma in {"direct", "write", "produce", "create", "release", "found", "build"}:
                yield sentence.edit((word.span, f"that {be} {word.text}"))


def turned_dates(sentence: Parsed) -> Iterator[str]:
    months = "|".join(slot("month"))
    for pattern in (rf"({months}) (\d\d?),? (\d{{4}})", rf"\b(\d\d?) ({months}) (\d{{4}})"):
        if match := re.search(pattern, sentence.text):
            comma = "," if match[1].isdigit() else ""
            yield sentence.edit((match.span(), f"{match[2]} {match[1]}{comma} {match[3]}"))


def _are_peers(first: Word, second: Word) -> bool:
    """Whether the two may name one thing, or play one role, so that a swap may be harmless."""

    def leader(word: Word) -> Word:
        while word.head and word.relation in {"conj", "appos"}:
            word = word.head
        return word

    first, second = leader(first), leader(second)
    is_equated = any(
        b.head is a and a.dependent("cop") for a, b in [(first, second), (second, first)]
    )
    return first is second or is_equated or first.lemma == second.lemma


def _swaps(sentence: Parsed, spans: dict[Word, Span]) -> Iterator[str]:
    if not word_set("symmetric") & {word.lemma for word in sentence.words}:
        for first, second in combinations(spans, 2):
            if not _are_peers(first, second) and apart(spans[first], spans[second]):
                yield sentence.swap(spans[first], spans[second])


def swapped_names(sentence: Parsed) -> Iterator[str]:
    yield from _swaps(sentence, {word: core(word) for word in names(sentence)})


def swapped_numbers(sentence: Parsed) -> Iterator[str]:
    numbers = [word for word in sentence.words if word.upos == "NUM" and word.lower != "one"]
    for is_year in (True, False):
        alike = [
            word for word in numbers if (word.text.isdigit() and len(word.text) == 4) == is_year
        ]
        yield from _swaps(sentence, {w: w.span for w in alike if not w.dependent("compound")})


def swapped_adjectives(sentence: Parsed) -> Iterator[str]:
    adjectives = [
        word for word in sentence.having("amod") if word.xpos == "JJ" and not word.children
    ]
    adjectives = [word for word in adjectives if word.head and word.head.upos == "NOUN"]
    for first, second in combinations(adjectives, 2):
        if first.head and second.head and first.head.lemma != second.head.lemma:
            yield sentence.swap(first.span, second.span)


def swapped_nouns(sentence: Parsed) -> Iterator[str]:
    for tag in ("NN", "NNS"):
        nouns = [w for w in sentence.having("nsubj", "nsubj:pass", "obj", "obl") if w.xpos == tag]
        yield from _swaps(sentence, {word: core(word) for word in nouns if word.upos == "NOUN"})


def swapped_voice(sentence: Parsed) -> Iterator[str]:
    if sentence.root.lemma not in word_set("symmetric"):
        yield from changed_voice(sentence, swap_roles=True)


HARMLESS: list[Edit] = [
    swapped_conjuncts,
    swapped_adjuncts,
    swapped_predicates,
    swapped_attributes,
    moved_phrases,
    turned_appositives,
    turned_possessives,
    turned_dates,
    expanded_participles,
    changed_voice,
]
HARMFUL: list[Edit] = [
    swapped_names,
    swapped_numbers,
    swapped_adjectives,
    swapped_nouns,
    swapped_voice,
]


def reordered(sentence: Parsed, rng: Random) -> Iterator[Pair]:
    """A harmless move and a harmful one of the same sentence; the harmful one against either."""
    harmless, harmful = (
        [(edit.__name__, rng.choice(texts)) for edit in edits if (texts := list(edit(sentence)))]
        for edits in (HARMLESS, HARMFUL)
    )
    if not (harmless and harmful) and rng.random() < (0.5 if harmless else 0.93):
        return
    for options, label in [(harmless, ENTAILMENT), (harmful, NOT_ENTAILMENT)]:
        if options:
            (name, text), original = rng.choice(options), sentence.text
            if harmless and rng.random() < 0.3:
                original = rng.choice(harmless)[1]
            if rng.random() < 0.5:
                text = tidy(reword(text, rng, rng.randint(1, 3)))
            yield either_way(original, text, label, rng)._replace(kind=name)


def inner_subject(sentence: Parsed) -> Iterator[Pair]:
    """The noun next to the verb is not its subject."""
    subject = sentence.subject
    if not subject or subject.extent()[0] or not subject.dependent("det") or not is_plain(sentence):
        return
    for modifier in subject.dependents("nmod", "acl", "acl:relcl"):
        inner = modifier if modifier.relation == "nmod" else modifier.dependent("obj", "obl")
        is_noun = inner and inner.xpos == subject.xpos and inner.dependent("det")
        if inner and is_noun and modifier.marker("case") != "of" and not subject.dependent("conj"):
            yield Pair(sentence.text, sentence.edit((modifier.extent(), "")), ENTAILMENT)
            moved = sentence.edit((subject.extent(), sentence[inner.extent("case")]))
            yield Pair(sentence.text, moved, NOT_ENTAILMENT)


def conjuncts(sentence: Parsed, stranger: Parsed, rng: Random) -> Iterator[Pair]:
    """Drop a member of an asserted list, or put another in its place."""
    if word_set("collective") & {word.lemma for word in sentence.words}:
        return
    for word in sentence.words:
        spans = conjunct_spans(sentence, word)
        if not spans or direction(sentence, word) != UP or word is sentence.subject:
            continue
        if word.dependents("conj")[-1].marker("cc") != "and" or word.marker("case") == "of":
            continue
        kept = [sentence[span] for span in spans]
        gone = kept.pop(rng.randrange(len(kept)))
        whole = spans[0][0], spans[-1][1]
        shorter = sentence.edit((whole, _listed(kept)))
        yield from one_way(sentence.text, shorter)
        for other in stranger.words:
            new = stranger[core(other)]
            if other.xpos == word.xpos and other.relation == "conj" and new not in sentence.text:
                yield Pair(sentence.text, sentence.text.replace(gone, new), NEUTRAL)
                break


def _listed(members: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(members[:-1]), members[-1]]))


def short_clauses(corpus: Corpus) -> list[str]:
    """Statements that can be embedded in another sentence."""
    return [
        s.clause
        for s in corpus.statements
        if len(s.words) <= 12
        and s.subject
        and s.subject.extent()[0] == 0
        and s.subject.upos != "PRON"
        and "," not in s.text
        and not s.root.dependent("ccomp", "advcl", "conj")
        and is_plain(s)
    ]


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    wiki, clauses = corpus.wiki, short_clauses(corpus)
    mixed = corpus.statements + corpus.captions[::3]
    sources = {"clause": lambda: rng.choice(clauses)}
    return [
        Kind("wiki", 16_000, lambda: reordered(rng.choice(wiki), rng)),
        Kind("prose", 13_000, lambda: reordered(rng.choice(mixed), rng)),
        Kind("inner_subject", 1_200, lambda: inner_subject(rng.choice(mixed))),
        Kind("conjuncts", 4_000, lambda: conjuncts(rng.choice(mixed), rng.choice(wiki), rng)),
        Kind("roles", 10_000, frames("structure", "roles", rng)),
        Kind("embedded", 6_000, frames("structure", "embedded", rng, sources)),
    ]
