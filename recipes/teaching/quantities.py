"""Amounts, bounds, dates and names. A bound is an interval, and labels come from arithmetic."""

import math
import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from num2words import num2words

from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    Kind,
    Pair,
    either_way,
)
from recipes.teaching.polarity import is_plain
from recipes.teaching.structure import core, moved_phrases, names
from recipes.teaching.templates import Filling, frames, slot
from recipes.teaching.trees import Parsed, tidy
from recipes.teaching.words import entries, reword, table, word_set

_AMOUNT = re.compile(r"\{(count|money|percent|small|year|day|hour|month_name)#\}")
_TIMES = {"year": (1950, 2030), "day": (2, 28), "hour": (7, 21), "month_name": (2, 11)}
_SPELLED = {num2words(number): number for number in range(2, 21)}


class Bound(NamedTuple):
    relation: str  # =, >, >=, < or <=
    value: int

    @property
    def interval(self) -> tuple[float, float]:
        n = self.value
        low = {"=": n, ">": n + 0.1, ">=": n}.get(self.relation, -math.inf)
        return low, {"=": n, "<": n - 0.1, "<=": n}.get(self.relation, math.inf)

    def label(self, other: "Bound") -> str:
        (low, high), (other_low, other_high) = self.interval, other.interval
        if other_low <= low and high <= other_high:
            return ENTAILMENT
        return CONTRADICTION if high < other_low or other_high < low else NEUTRAL


def written(value: int, unit: str, rng: Random) -> str:
    """One of the ways to write an amount."""
    match unit:
        case "year":
            return str(value)
        case "month_name":
            return slot("month")[value - 1]
        case "day":
            return rng.choice([f"{{month}} {value}", f"{value} {{month}}"])
        case "hour":
            clock, half = (value - 1) % 12 + 1, "am" if value < 12 else "pm"
            return rng.choice(
                [f"{clock} {half}", f"{clock}{half}", f"{clock}:00 {half}", f"{value:02}:00"]
            )
    forms = [f"{value:,}"] * 3 + [str(value)]
    if value <= 20 or len(str(value).rstrip("0")) == 1:
        forms += [num2words(value)] * 2
    for size, suffixes in [(10**3, ["k", " thousand"]), (10**6, ["m", " million", " million"])]:
        if size <= value < size * 1000 and value % (size // 10) == 0:
            forms += [f"{value / size:g}{suffix}" for suffix in suffixes]
    form = rng.choice(forms)
    is_digits = form[0].isdigit()
    if unit == "money":
        return f"${form}" if is_digits and rng.random() < 0.85 else f"{form} dollars"
    if unit == "percent":
        return f"{form}%" if is_digits and rng.random() < 0.7 else f"{form} percent"
    return form


def draw_value(unit: str, rng: Random) -> int:
    if unit in _TIMES:
        return rng.randint(*_TIMES[unit])
    if unit == "percent":
        return rng.choice([rng.randint(3, 90), rng.randrange(10, 90, 5)])
    if unit == "small":
        return rng.choice([rng.randint(3, 20), rng.randint(3, 60), rng.randrange(10, 95, 5)])
    return rng.choice([rng.randint(3, 99), rng.randint(3, 9)]) * 10 ** rng.choice(
        [0, 0, 1, 1, 2, 3, 5]
    )


def nearby(value: int, unit: str, rng: Random) -> int:
    if unit in _TIMES:
        low, high = _TIMES[unit]
        reach = 12 if unit == "year" else 5
        near = range(value - reach, value + reach + 1)
        return rng.choice(
            [n for n in near if n != value and (unit == "year" or low - 1 <= n <= high + 1)]
        )
    step = 10 ** max(len(str(value)) - rng.choice([1, 1, 2]), 0)
    options = [(value // step + shift) * step for shift in (-4, -3, -2, -1, 0, 1, 2, 3, 4)]
    options += [value * 10, value * 2, value // 2]
    return rng.choice([n for n in options if 1 < n != value and (unit != "percent" or n < 100)])


def phrase(bound: Bound, unit: str, rng: Random) -> str:
    wordings = table("quantities")["bounds"][unit if unit in _TIMES else "amount"]
    return rng.choice(entries(wordings[bound.relation])).replace(
        "#", written(bound.value, unit, rng)
    )


def bounded(
    templates: list[str], rng: Random, value: int = 0, is_rule: bool = False
) -> Iterator[Pair]:
    """One premise against two bounds. In a rule's condition, the narrower bound follows."""
    unit, filling = _AMOUNT.findall(templates[0])[0], Filling(rng)
    value, relations = value or draw_value(unit, rng), [">", ">=", "<", "<="]
    first = Bound(rng.choice(relations if is_rule else relations + ["="] * 5), value)
    premise = _AMOUNT.sub(phrase(first, unit, rng), rng.choice(templates))
    wanted = [ENTAILMENT, rng.choice([NEUTRAL, CONTRADICTION])]
    if is_rule or first.relation == "=":
        wanted[1] = NEUTRAL if is_rule else CONTRADICTION
    alike = [relation for relation in relations if relation[0] == first.relation[0]]
    for _ in range(12):
        other_value = value if rng.random() < 0.25 else nearby(value, unit, rng)
        second = Bound(rng.choice([*relations, "=", *alike, *alike, *alike]), other_value)
        label = second.label(first) if is_rule else first.label(second)
        label = NEUTRAL if is_rule and label == CONTRADICTION else label
        # Between whole numbers, "more than 4" is "at least 5".
        is_edge = abs(value - other_value) == 1 and "=" not in (first.relation, second.relation)
        if label in wanted and not is_edge:
            wanted.remove(label)
            hypothesis = _AMOUNT.sub(phrase(second, unit, rng), rng.choice(templates))
            yield filling.pair(premise, hypothesis, label)


def rounded(templates: list[str], rng: Random) -> Iterator[Pair]:
    unit, filling = _AMOUNT.findall(templates[0])[0], Filling(rng)
    if unit not in {"count", "money"}:
        return
    size = 10 ** rng.randint(2, 6)
    round_value = rng.randint(1, 9) * size
    exact = round_value + rng.choice([-1, 1]) * rng.randint(1, size // 25)
    hedges = ["about", "around", "roughly", "approximately", "close to"]
    hedges += ["nearly", "almost", "just under"] if exact < round_value else ["just over"] * 2
    far = rng.choice([round_value * 2, round_value * 3, round_value * 10, round_value // 2])
    premise, hedge = (
        _AMOUNT.sub(written(exact, unit, rng), rng.choice(templates)),
        rng.choice(hedges),
    )
    for value, label in [(round_value, ENTAILMENT), (far, CONTRADICTION)]:
        hypothesis = _AMOUNT.sub(f"{hedge} {written(value, unit, rng)}", rng.choice(templates))
        yield filling.pair(premise, hypothesis, label)


def amount_templates(sentence: Parsed) -> Iterator[tuple[str, int]]:
    """The sentence with a slot in place of each exact count or year, and the value that it had."""
    if not is_plain(sentence) or word_set("hedges") & {word.lower for word in sentence.words}:
        return
    for before, word in zip(sentence.words, sentence.words[1:], strict=False):
        digits = word.text.replace(",", "")
        value = int(digits) if digits.isdecimal() else _SPELLED.get(word.text, 0)
        is_alone = sentence.text[word.span[1] :][:1] in " ,." and not word.dependent(
            "compound", "conj", "nmod"
        )
        if value < 2 or not is_alone:
            continue
        if before.lower == "in" and len(word.text) == 4 and 1000 < value < 2030:
            if word.relation == "obl":
                yield sentence.edit(((before.span[0], word.span[1]), "{year#}")), value
        elif word.relation == "nummod" and word.head and word.head.xpos == "NNS":
            is_bare = not word.head.dependent("det", "nmod:poss")
            if is_bare and before.upos in {"VERB", "ADP", "AUX"}:
                yield sentence.edit((word.span, "{count#}")), value


def changed_detail(sentence: Parsed, strangers: list[str], rng: Random) -> Iterator[Pair]:
    """Another number, date or name, beside a twin that is only reworded."""
    changes = []
    for word in sentence.words:
        if word.text.isdecimal() and int(word.text) > 1:
            unit = "year" if len(word.text) == 4 else "count"
            changes += [(word.span, str(nearby(int(word.text), unit, rng)))] * 2
        for name in ("month", "weekday", "nationality", "time_units"):
            if word.text in slot(name):
                changes += [(word.span, rng.choice(slot(name)))] * 2
    changes += [(core(word), rng.choice(strangers)) for word in names(sentence)]
    if (
        changes
        and is_plain(sentence)
        and not word_set("hedges") & {w.lower for w in sentence.words}
    ):
        span, new = rng.choice(changes)
        twin = tidy(reword(rng.choice([sentence.text, *moved_phrases(sentence)]), rng))
        if new not in sentence.text and twin != sentence.text:
            changed = sentence.edit((span, new))
            yield either_way(rng.choice([sentence.text, twin]), changed, NOT_ENTAILMENT, rng)
            yield either_way(sentence.text, twin, ENTAILMENT, rng)


def kinds(corpus: Corpus, rng: Random) -> list[Kind]:
    statements = corpus.statements
    real = [found for sentence in statements for found in amount_templates(sentence)]
    strangers = [sentence[core(word)] for sentence in corpus.claims for word in names(sentence)]
    reports, rules = (
        [line.split(" == ") for line in entries(table("quantities")[key])]
        for key in ("reports", "rules")
    )

    def real_bounds() -> Iterator[Pair]:
        template, value = rng.choice(real)
        return bounded([template], rng, value)

    return [
        Kind("real_bounds", 7_000, real_bounds),
        Kind("bounds", 9_000, lambda: bounded(rng.choice(reports), rng)),
        Kind("rule_bounds", 6_000, lambda: bounded(rng.choice(rules), rng, is_rule=True)),
        Kind("rounded", 2_000, lambda: rounded(rng.choice(reports), rng)),
        Kind("detail", 7_000, lambda: changed_detail(rng.choice(statements), strangers, rng)),
        Kind("forms", 5_000, frames("quantities", "forms", rng)),
    ]
