"""Word lists, inflection, and rewordings that keep the meaning."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from lemminflect import getInflection

TABLES = Path(__file__).parent / "tables"
_TAGS = {"s": "VBZ", "ed": "VBD", "en": "VBN", "ing": "VBG", "pl": "NNS"}
_IRREGULAR = {("person", "NNS"): "people", ("be", "VBD"): "was", ("get", "VBN"): "got"}
_IRREGULAR |= {("sublet", "VBD"): "sublet", ("sublet", "VBN"): "sublet"}


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((TABLES / f"{name}.toml").read_text(encoding="utf-8"))


def entries(listed: str | list[str]) -> list[str]:
    """A table's list may be one string, divided by semicolons or lines."""
    if isinstance(listed, list):
        return listed
    return [entry.strip() for entry in re.split(r"[;\n]", listed) if entry.strip()]


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(table("words")[name].split())


@cache
def inflect_word(lemma: str, tag: str) -> str:
    return _IRREGULAR.get((lemma, tag)) or next(iter(getInflection(lemma, tag)), lemma)


def inflect(phrase: str, form: str) -> str:
    """Inflect the words marked with *, or else a verb phrase's first or a noun phrase's last."""
    if not form:
        return phrase.replace("*", "")
    if "*" not in phrase:
        phrase = phrase + "*" if form == "pl" else re.sub(r"^\S+", r"\g<0>*", phrase)
    return re.sub(r"([\w-]+)\*", lambda match: inflect_word(match[1], _TAGS[form]), phrase)


class Substitutions:
    """Replaces a phrase by another of its group. After `>` come phrases that are only targets."""

    def __init__(self, name: str) -> None:
        self._targets: dict[str, list[str]] = {}
        for group in entries(table("words")[name]):
            phrases = re.split(r"[|>]", group)
            for source in group.partition(">")[0].split("|"):
                self._targets.setdefault(source, []).extend(p for p in phrases if p != source)
        longest_first = sorted(self._targets, key=len, reverse=True)
        choices = "|".join(map(re.escape, longest_first))
        self._pattern = re.compile(rf"(?<![\w'-])(?:{choices})(?![\w'-])")

    def apply(self, text: str, rng: Random, most: int = 1) -> str:
        found = list(self._pattern.finditer(text))
        chosen = rng.sample(found, min(most, len(found)))
        for match in sorted(chosen, key=lambda match: -match.start()):
            text = text[: match.start()] + rng.choice(self._targets[match[0]]) + text[match.end() :]
        return text


substitutions = cache(Substitutions)


def reword(text: str, rng: Random, most: int = 2) -> str:
    return substitutions("rewordings").apply(text, rng, most)
