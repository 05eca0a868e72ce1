"""Policies, manuals, notes and queries: changes of meaning beside mere rewordings."""

from collections.abc import Iterator
from random import Random

from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import ENTAILMENT, NOT_ENTAILMENT, Kind, Pair, either_way
from recipes.teaching.polarity import is_plain
from recipes.teaching.structure import moved_phrases, swapped_conjuncts
from recipes.teaching.templates import Filling, frames, lines
from recipes.teaching.trees import Parsed, tidy
from recipes.teaching.words import reword, substitutions


def mistyped(text: str, rng: Random) -> str:
    words = text.split(" ")
    long = [
        i for i, word in enumerate(words) if len(word) > 6 and word.isalpha() and word.islower()
    ]
    if long:
        word = words[index := rng.choice(long)]
        at = rng.randrange(2, len(word) - 2)
        slip = rng.choice([word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1]])
        words[index] = word[:at] + slip + word[at + 2 :]
    return " ".join(words)


def restated(sentence: Parsed, rng: Random) -> str:
    text, chance = sentence.text, rng.random()
    if chance < 0.08:
        return mistyped(text, rng)
    if chance < 0.14:
        return text.replace(", and ", " and ").replace(", but ", " but ").replace(", or ", " or ")
    if chance < 0.35:
        text = rng.choice([text, *moved_phrases(sentence), *swapped_conjuncts(sentence)])
    return tidy(reword(text, rng, rng.randint(1, 3)))


def changed_word(sentence: Parsed, rng: Random) -> Iterator[Pair]:
    changed, twin = (
        tidy(substitutions("changes").apply(sentence.text, rng)),
        restated(sentence, rng),
    )
    if sentence.text not in (changed, twin):
        yield either_way(rng.choice([sentence.text, twin]), changed, NOT_ENTAILMENT, rng)
        yield either_way(sentence.text, twin, ENTAILMENT, rng)


def qualified(sentence: Parsed, rng: Random) -> Iterator[Pair]:
    """A statement with a condition or a hedge does not give the bare one; with an aside it does."""
    root, text = sentence.root, sentence.text
    for clause in root.dependents("advcl"):
        if clause.marker("mark") in {"if", "unless"} and not root.dependent("conj"):
            yield Pair(text, sentence.edit((clause.extent(), "")), NOT_ENTAILMENT, "dropped")
    if root.dependent("conj", "ccomp", "advcl", "parataxis", "cc") or len(sentence.words) > 22:
        return
    is_rule = root.marker("aux") in {"must", "should", "shall", "will", "can", "may"}
    if is_rule:
        templates = ("{clause}[,|] {condition}.", "{clause}, {aside}.")
    elif is_plain(sentence) and sentence.subject and not sentence.subject.extent()[0]:
        templates = ("{doubt} {clause}.", "{assurance} {clause}.")
    else:
        return
    if is_rule or rng.random() < 0.15:
        filling = Filling(rng, {"clause": lambda: sentence.clause})
        for template, label in zip(templates, (NOT_ENTAILMENT, ENTAILMENT), strict=True):
            yield filling.pair(template, "{clause}.", label, "rule" if is_rule else "hedge")


def written_kinds(rng: Random) -> list[Kind]:
    return [
        Kind("policies", 9_000, lines("working", "policies", rng)),
        Kind("notes", 7_000, lines("working", "notes", rng)),
        Kind("queries", 4_000, lines("working", "queries", rng)),
        Kind("rules", 9_000, frames("working", "rules", rng)),
    ]


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    prose = corpus.prose + corpus.wiki[::3]
    return [
        *written_kinds(rng),
        Kind("requests", 3_000, frames("working", "requests", rng)),
        Kind("modifiers", 3_500, frames("working", "modifiers", rng)),
        Kind("changed_word", 10_000, lambda: changed_word(rng.choice(prose), rng)),
        Kind("qualified", 4_000, lambda: qualified(rng.choice(prose), rng)),
    ]
