"""Pairs from the templates in `tables/`.

| Markup | Meaning |
|---|---|
| `{role}`, `{role2}` | an entry of a slot, the same in both texts; a digit asks for another entry |
| `{task.1}`, `{act:ed}` | a field of an entry (fields are divided by ` / `); an inflection |
| `[a|b]` | wordings of one meaning |
| `[=a|b]` | a choice that both texts share |
| `<a|b>`, `<a!b>`, `<a/b>` | details: neither gives the other; they conflict; both may hold |
| `<a~b>` | the first gives the second, but not the reverse |
| `<a^b>` | the first does not give the second; the reverse is left open |

A table holds `lines`, each with its own details, and `frames`. A frame lists templates that mean
the `same`, and those that `follow` from them, are left `open`, are `contrary` or just `differ`.
Its `vary` names the slots whose change breaks the entailment, and `conflict` and `coexist` those
whose change gives a contradiction or a neutral pair. A frame may instead have a `hypothesis`, with
premises in which it is `given` and premises in which it is `withheld`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from random import Random
from typing import Any

from recipes.teaching.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, Pair
from recipes.teaching.trees import tidy
from recipes.teaching.words import entries, inflect, reword, table

_RETRIES = 3
_SLOT = re.compile(r"\{([a-z_]+\d?)(?:\.(\d))?(?::(\w+))?\}")
_WORDING = re.compile(r"\[([^\[\]]*)\]")
_DETAIL = re.compile(r"<([^<>]*)>")
_DIVIDER = re.compile(r"[|!/~^](?![^\[]*\])")
_DETAIL_LABELS = {"|": NOT_ENTAILMENT, "^": NOT_ENTAILMENT, "!": CONTRADICTION, "/": NEUTRAL}
_LIST_LABELS = {"open": NEUTRAL, "contrary": CONTRADICTION, "differ": NOT_ENTAILMENT}
_SLOT_LABELS = {"vary": NOT_ENTAILMENT, "conflict": CONTRADICTION, "coexist": NEUTRAL}

Sources = Mapping[str, Callable[[], str]]


@cache
def slot(name: str) -> list[str]:
    listed = table("slots")[name]
    if isinstance(listed, dict):
        return [str(number) for number in range(*listed["range"])]
    return entries(listed)


class Filling:
    """The slot entries and wordings that the texts of one pair share."""

    def __init__(self, rng: Random, sources: Sources | None = None) -> None:
        self._rng, self._sources = rng, sources or {}
        self._entries: dict[str, str] = {}
        self._wordings: dict[str, str] = {}

    def entry(self, name: str) -> str:
        if name not in self._entries:
            base = name.rstrip("0123456789")
            draw = self._sources.get(base) or (lambda: self._rng.choice(slot(base)))
            while (entry := draw()) in self._entries.values():
                pass
            self._entries[name] = entry
        return self._entries[name]

    def fill(self, template: str, freedom: float = 0.0) -> str:
        """`freedom` is the chance that a wording is chosen afresh."""

        def choose(match: re.Match[str]) -> str:
            fresh = self._rng.choice(match[1].removeprefix("=").split("|"))
            kept = self._wordings.setdefault(match[1], fresh)
            return fresh if self._rng.random() < freedom and match[1][0] != "=" else kept

        def expand(match: re.Match[str]) -> str:
            text = self.fill(self.entry(match[1]), freedom)
            fields = text.split(" / ")
            text = fields[int(match[2])] if match[2] else " ".join(fields)
            return inflect(text, match[3] or "")

        while _WORDING.search(template):
            template = _WORDING.sub(choose, template)
        return _SLOT.sub(expand, template)

    def pair(self, premise: str, hypothesis: str, label: str, kind: str = "") -> Pair:
        """Wordings vary alike under every label, so that overlap does not tell them apart."""
        freedom = self._rng.choice([0.0, 0.4, 1.0])
        texts = [self.fill(premise), self.fill(hypothesis, freedom)]
        for _ in range(_RETRIES):
            if texts[0] == texts[1]:
                texts[1] = self.fill(hypothesis, 0.7)
        if self._rng.random() < 0.2:
            side = self._rng.randrange(2)
            texts[side] = reword(texts[side], self._rng)
        return Pair(tidy(texts[0]), tidy(texts[1]), label, kind)


def from_line(line: str, rng: Random) -> Iterator[Pair]:
    """A rewording of the line, and its twin with one detail changed."""
    parts = _DETAIL.split(line)
    details = {i: _DIVIDER.split(parts[i]) for i in range(1, len(parts), 2)}
    changed = rng.choice(list(details))
    divider = _DIVIDER.findall(parts[changed])[0]
    for index, options in details.items():
        parts[index] = rng.choice(options)
    first, second = rng.sample(range(len(details[changed])), 2)
    if divider == "^":
        first, second = 0, max(first, second)
    premise, hypothesis = (
        "".join([*parts[:changed], details[changed][option], *parts[changed + 1 :]])
        for option in (first, second)
    )
    filling = Filling(rng)
    if divider == "~":
        yield filling.pair(premise, hypothesis, ENTAILMENT if first < second else NEUTRAL, "scale")
    else:
        yield filling.pair(premise, hypothesis, _DETAIL_LABELS[divider], "changed")
    kept = rng.choice([premise, hypothesis])
    yield filling.pair(kept, kept, ENTAILMENT, "reworded")


def from_frame(frame: dict[str, Any], rng: Random, sources: Sources | None) -> Iterator[Pair]:
    """A pair that is entailed, and a twin that is not."""
    filling = Filling(rng, sources)

    def pick(key: str) -> str:
        return rng.choice(entries(frame[key]))

    name = frame["name"]
    if "hypothesis" in frame:
        hypothesis = pick("hypothesis")
        yield filling.pair(pick("given"), hypothesis, ENTAILMENT, name)
        yield filling.pair(pick("withheld"), hypothesis, frame.get("label", NOT_ENTAILMENT), name)
        return
    premise = pick("same")
    weaker = "follow" in frame and (len(entries(frame["same"])) == 1 or rng.random() < 0.5)
    entailed = pick("follow" if weaker else "same")
    yield filling.pair(premise, entailed, ENTAILMENT, name)
    key = rng.choice([key for key in (*_LIST_LABELS, *_SLOT_LABELS) if key in frame])
    if key in _LIST_LABELS:
        yield filling.pair(premise, pick(key), _LIST_LABELS[key], name)
    else:
        varied, kept = rng.choice(frame[key].split()), rng.choice([premise, pick("same")])
        changed = re.sub(rf"\{{{varied}(?=[.:}}])", "{" + varied.rstrip("0123456789") + "9", kept)
        if changed != kept and "{" + varied in premise:
            yield filling.pair(premise, changed, _SLOT_LABELS[key], name)


def lines(name: str, key: str, rng: Random) -> Callable[[], Iterator[Pair]]:
    listed = table(name)["lines"][key].strip().splitlines()
    return lambda: from_line(rng.choice(listed), rng)


def frames(
    name: str, key: str, rng: Random, sources: Sources | None = None
) -> Callable[[], Iterator[Pair]]:
    listed = table(name)[key]
    weights = [frame.get("weight", 1) for frame in listed]
    return lambda: from_frame(rng.choices(listed, weights)[0], rng, sources)
