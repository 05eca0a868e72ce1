"""Labelled pairs stacked into a source and an answer, so that each claim must find its sentence.

Some sources disagree with themselves, take a sentence back, or only report it.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from recipes.default.sets import read_pairs
from recipes.grounding import marked
from recipes.grounding.phrasing import chatty, pick
from recipes.grounding.rows import (
    CONTRADICTED,
    NO_CLAIM,
    SUPPORTED,
    UNSUPPORTED,
    WRONG,
    Row,
    Segment,
    changed_span,
    is_aside,
    joined,
    make_row,
    with_stop,
)
from recipes.teaching.pairs import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    TEACHING,
    Pair,
)

_FAMILIES = ("working", "structure", "quantities", "quantities", "qualifiers")
_LABELS = {
    ENTAILMENT: SUPPORTED,
    NEUTRAL: UNSUPPORTED,
    CONTRADICTION: CONTRADICTED,
    NOT_ENTAILMENT: WRONG,
}


class Rule(NamedTuple):
    """A statement, the same in other words, one that conflicts, and one that only seems to."""

    statement: str
    same: str
    conflict: str
    compatible: str | None = None


def pairs(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. Each pair is of another family, so that no premise bears on a stranger."""
    families = [
        [Pair(r["premise"], r["hypothesis"], r["label"]) for r in read_pairs(TEACHING, name)]
        for name in (f"{family}.jsonl" for family in _FAMILIES)
    ]
    families += [list(marked.edits(rng, aside=aside))] * 3
    families = [[p for p in each if is_aside(p.premise) == aside] for each in families]
    while True:
        chosen = [rng.choice(family) for family in rng.sample(families, rng.randint(2, 6))]
        if len({pair.premise[:12] for pair in chosen}) == len(chosen):
            claims = list(map(_hypothesis, rng.sample(chosen, rng.randint(1, len(chosen)))))
            source = rng.choice([" ", "\n\n"]).join(with_stop(pair.premise) for pair in chosen)
            yield make_row([source], chatty(joined(claims, rng), rng))


def _hypothesis(pair: Pair) -> list[Segment]:
    text, label = with_stop(pair.hypothesis), _LABELS[pair.label]
    if label == SUPPORTED or not (span := changed_span(pair.premise, text)):
        return [Segment(text, label, is_exact=label == SUPPORTED)]
    start, end = span
    return [Segment(text[:start]), Segment(text[start:end], label), Segment(text[end:])]


def remarks(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end: an honest refusal, or a claim after words that only point to the source."""
    rows = [row for row in marked.read("conflicts*") if is_aside(row["statement"]) == aside]
    questions = [row["question"] for row in marked.read("workplace*") if row["question"]]
    while True:
        some = rng.sample(rows, rng.randint(1, 3))
        sources = [row["statement"] for row in some]
        if rng.random() < 0.5:
            refusal = Segment(pick("refusals", rng), NO_CLAIM)
            question = rng.choice([None, *rng.sample(questions, 3)])
            yield make_row(sources if rng.random() < 0.9 else [], chatty([refusal], rng), question)
            continue
        key, label = rng.choice([("statement", SUPPORTED)] * 2 + [("conflict", CONTRADICTED)])
        text = rng.choice(some)[key]
        claim = Segment(f" {text[0].lower()}{text[1:]}", label, label == SUPPORTED)
        yield make_row(sources, [Segment(pick("attributions", rng), NO_CLAIM), claim])


def revisions(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Without end. One rule of a few meets a later sentence, which may or may not undo it."""
    rules = [
        Rule(row["old"], row["same"], row["changed"])
        for row in marked.read("edits*")
        if row["relation"] == "conflicting"
    ] + [
        Rule(row["statement"], row["statement"], row["conflict"], row["compatible"])
        for row in marked.read("conflicts*")
    ]
    rules = [rule for rule in rules if is_aside(rule.statement) == aside]
    while True:
        rule, *others = rng.sample(rules, rng.randint(2, 4))
        passages, labels = rng.choice(_SOURCES)(rule, [each.statement for each in others], rng)
        said = {rng.choice([rule.statement, rule.same]): labels[0], rule.conflict: labels[1]}
        claims = [*rng.sample(sorted(said.items()), 1), (others[0].same, SUPPORTED)]
        claims = rng.sample(claims, 2)[: rng.choice([1, 2, 2])]
        segments = [[Segment(text, label, label == SUPPORTED)] for text, label in claims]
        if rng.random() < 0.2 and not any(text.startswith("#") for text in passages):
            passages = [f"# {pick('topics_of_pages', rng)}\n\n{text}" for text in passages]
        sources = passages if rng.random() < 0.4 else ["\n\n".join(passages)]
        yield make_row(sources, joined(segments, rng))


# Each gives passages, and the labels of the rule and of what conflicts with it.
_Source = tuple[list[str], tuple[str, str]]


def _shuffled(texts: Sequence[str], rng: Random) -> list[str]:
    return rng.sample(texts, len(texts))


def _disagreeing(rule: Rule, others: Sequence[str], rng: Random) -> _Source:
    return _shuffled([rule.statement, rule.conflict, *others], rng), (CONTRADICTED, CONTRADICTED)


def _agreeing(rule: Rule, others: Sequence[str], rng: Random) -> _Source:
    passages = _shuffled([rule.statement, rule.compatible or rule.same, *others], rng)
    if rng.random() < 0.3:
        passages[-1] = f"{pick('updates', rng)} {passages[-1]}"
    return passages, (SUPPORTED, CONTRADICTED)


def _updated(rule: Rule, others: Sequence[str], rng: Random) -> _Source:
    passages = _shuffled([rule.statement, *others], rng)
    return [*passages, f"{pick('updates', rng)} {rule.conflict}"], (CONTRADICTED, SUPPORTED)


def _withdrawn(rule: Rule, others: Sequence[str], rng: Random) -> _Source:
    """By the next sentence, or by its number. Now and then another is withdrawn instead."""
    is_spared = len(others) > 1 and rng.random() < 0.4
    gone, passages = others[-1] if is_spared else rule.statement, [rule.statement, *others]
    place = (passages := _shuffled(passages, rng)).index(gone)
    if rng.random() < 0.5:
        passages[place] += rng.choice([" ", "\n\n"]) + pick("withdrawals", rng)
    else:
        name, first = pick("clause_names", rng), rng.randint(1, 12)
        passages = [f"{name} {n}{rng.choice('.:')} {x}" for n, x in enumerate(passages, first)]
        passages.append(pick("repeals", rng).replace("KEY", f"{name} {first + place}"))
    return passages, (SUPPORTED, CONTRADICTED) if is_spared else (CONTRADICTED, WRONG)


def _reported(rule: Rule, others: Sequence[str], rng: Random) -> _Source:
    """As a myth or a rejected proposal, under a heading or after a label."""
    doubted, held = pick("reports", rng).split(" // ")
    form = rng.choice(["# {}\n\n{}", "## {}\n\n- {}", "{}: {}"])
    is_corrected = rng.random() < 0.6
    facts = [form.format(held, each) for each in [rule.conflict] * is_corrected + [*others]]
    facts.insert(rng.choice([0, 0, len(facts)]), form.format(doubted, rule.statement))
    return facts, (CONTRADICTED, SUPPORTED) if is_corrected else (WRONG, WRONG)


_SOURCES = (_disagreeing, _disagreeing, *[_agreeing] * 3, _updated, _withdrawn, _reported)
