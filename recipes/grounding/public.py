"""The public sets of `grounded/train`, cut and packed so that a row teaches much for its size."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

from recipes.grounding.passages import read_set
from recipes.grounding.phrasing import phrasing
from recipes.grounding.rows import (
    CONTRADICTED,
    SUPPORTED,
    UNSUPPORTED,
    WRONG,
    Row,
    Segment,
    is_aside,
    joined,
    make_row,
    with_stop,
)
from recipes.teaching.templates import Filling
from treewise.documents.evidence import Sources
from treewise.reading.formats import read_document

_LABELS = {"entailment": SUPPORTED, "neutral": UNSUPPORTED, "contradiction": CONTRADICTED}
_WORDS_OF_A_LURE = (40, 80, 140)
_NEEDS_COUNTING = re.compile(
    r"\b(\w+est|\w+er than|more|most|less|least|fewer|only|all|every|each|total|average|times|no|"
    r"not|never|none|same|both|there|first|last|before|after|between|out of|of the \d+|one|two|"
    r"three|four|five|six|seven|eight|nine|ten|twice|once|over|under|combined|difference)\b"
)


def _claim(text: str, label: str) -> list[Segment]:
    return [Segment(with_stop(text.strip()), label, is_exact=label == SUPPORTED)]


def _grouped(data: Path, name: str, key: str, aside: bool) -> list[list[dict[str, Any]]]:
    groups = defaultdict(list)
    for row in read_set(data, name):
        groups[row[key]].append(row)
    return [rows for value, rows in groups.items() if is_aside(value) == aside]


def ragtruth(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    for row in read_set(data, "ragtruth_part"):
        if is_aside(row["source"], one_in=4) == aside:
            spans = [
                {"start": a, "end": b, "label": CONTRADICTED if "Conflict" in kind else UNSUPPORTED}
                for (a, b), kind in zip(row["spans"], row["span_types"], strict=True)
            ]
            kept = {key: row[key] for key in ("question", "answer", "supported")}
            yield kept | {"sources": [row["source"]], "spans": spans}


def infotabs(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """All of a record's claims, shared between two answers."""
    for rows in _grouped(data, "infotabs", "table_id", aside):
        claims = [_claim(row["answer"], _LABELS[row["label"]]) for row in rows]
        rng.shuffle(claims)
        for some in filter(None, (claims[: (cut := rng.randint(1, 7))], claims[cut : cut + 7])):
            yield make_row([rows[0]["source"]], joined(some, rng))


def claims(name: str, data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """One claim with a label for the whole. Distractors come from the same page."""
    wrong = {"fool_me_twice_dev": CONTRADICTED, "fever_symmetric_dev": CONTRADICTED}
    for row in read_set(data, name):
        if is_aside(row["source"]) == aside and len(row["source"].split()) < 250:
            others = row.get("distractors") or []
            others = ast.literal_eval(others) if isinstance(others, str) else others
            source = " ".join([row["source"], *rng.sample(others, min(len(others), 1))])
            claim = _claim(row["answer"], SUPPORTED if row["supported"] else wrong.get(name, WRONG))
            yield make_row([source], claim, row["question"])


def wice(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """The lines that bear on the claim, with a few others of the page."""
    for row in read_set(data, "wice_dev"):
        if is_aside(row["source"]) == aside:
            lines = row["source"].split("\n")
            kept = {0, *(n for each in row["supporting_lines"] for n in each)}
            kept |= set(rng.sample(range(len(lines)), min(3, len(lines))))
            source = "\n".join(line for number, line in enumerate(lines) if number in kept)
            yield make_row(
                [source], _claim(row["answer"], SUPPORTED if row["supported"] else WRONG)
            )


def contracts(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Positions against their evidence, and silent ones against what `check` would find for them.

    Clauses that share a position's words and do not settle it are what most often fool it.
    """
    for rows in _grouped(data, "contractnli_part", "doc_id", aside):
        text = rows[0]["premise"]
        sources = Sources([read_document(text)])
        silent = [row for row in rows if row["label"] == "neutral"]
        for row in rows:
            lure = rng.choice(silent or rows) if row["evidence"] else row
            claim = _position(lure, rng)
            found = sources.nearest(claim[0].text, n_words=rng.choice(_WORDS_OF_A_LURE))
            ranges = [
                *row["evidence"],
                *lure["evidence"],
                *((s.span.start, s.span.end) for s in found),
            ]
            held = {place for start, end in ranges for place in range(start, end)}
            settled = [
                other
                for other in rows
                if other["evidence"] and all(_is_held(held, *each) for each in other["evidence"])
            ]
            others = [other for other in settled[:3] if other is not lure]
            claims = [claim, *(_position(other, rng) for other in others)]
            runs = groupby(range(len(text)), held.__contains__)
            source = "\n\n".join("".join(text[n] for n in run) for is_held, run in runs if is_held)
            if len(source.split()) < 330:
                yield make_row([source], joined(rng.sample(claims, len(claims)), rng))


def _is_held(held: set[int], start: int, end: int) -> bool:
    return len(held.intersection(range(start, end))) > 0.9 * (end - start)


def _position(row: dict[str, Any], rng: Random) -> list[Segment]:
    """Reworded or denied, since there are only 17, whose labels could be learned by heart."""
    said, denied = phrasing()["positions"][row["hypothesis_id"]]
    label, chance = _LABELS[row["label"]], rng.random()
    if chance < 0.35:
        opposite = {SUPPORTED: CONTRADICTED, CONTRADICTED: SUPPORTED}.get(label, label)
        text, label = Filling(rng).fill(denied), opposite
    else:
        text = Filling(rng).fill(said) if chance < 0.8 else row["hypothesis"]
    return _claim(text, label)


def tabfact(data: Path, rng: Random, *, aside: bool) -> Iterator[Row]:
    """Look-ups whose false twin differs in one place, against the rows that they are about."""
    for rows in _grouped(data, "tabfact", "table_id", aside):
        title, header, *lines = rows[0]["source"].split("\n")
        twins = [
            sorted(pair, key=lambda row: row["supported"])
            for pair in zip(rows[::2], rows[1::2], strict=False)
            if pair[0]["supported"] != pair[1]["supported"]
            and not any(_NEEDS_COUNTING.search(row["answer"]) for row in pair)
        ]
        found = [(false["answer"], true["answer"]) for false, true in twins]
        found = [(marked, true) for false, true in found if (marked := _one_change(true, false))]
        if found:
            words = {word for marked, true in found for word in f"{true} {marked[1].text}".split()}
            near = sorted(lines, key=lambda line: -len(words & set(line.split())))[:4]
            table = markdown_table(title, header, [line for line in lines if line in near])
            chosen = [rng.choice([marked, _claim(true, SUPPORTED)]) for marked, true in found]
            yield make_row([table], joined(chosen, rng))


def markdown_table(title: str, header: str, lines: Sequence[str]) -> str:
    rule = " | ".join("---" for _ in header.split(" | "))
    return "\n".join([f"# {title}\n", *(f"| {line} |" for line in (header, rule, *lines))])


def _one_change(true: str, false: str) -> list[Segment]:
    words = false.split()
    edits = SequenceMatcher(None, true.split(), words, autojunk=False).get_opcodes()
    if [action for action, *_ in edits if action != "equal"] != ["replace"]:
        return []
    start, stop = next(edit[3:] for edit in edits if edit[0] == "replace")
    before, changed, after = (" ".join(x) for x in (words[:start], words[start:stop], words[stop:]))
    return [Segment(f"{before} "), Segment(changed, WRONG), Segment(f" {after}".rstrip() + ".")]
