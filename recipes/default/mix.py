"""What one stage of the default's training reads: a fresh draw from each source."""

import re
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from recipes.default.sets import Record, read_pairs
from recipes.grounding import grids, marked, public, records, sections, sentences, stacks, talks
from recipes.grounding.passages import read_set
from recipes.grounding.phrasing import as_retrieved
from recipes.grounding.rows import Row, changed_span, is_aside
from recipes.teaching.pairs import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
    TEACHING,
    Pair,
)

# How many pairs a stage reads, and a label that says only that the hypothesis does not follow.
CORPORA = {
    "mnli/train_part.jsonl.gz": (18_000, ""),
    "snli/train_part.jsonl.gz": (2_500, ""),
    "extra_train/counterfactual_nli.jsonl.gz": (600, ""),
    "help/train.jsonl.gz": (1_200, NEUTRAL),
    "extra_train/fever_part.jsonl.gz": (400, ""),
    "extra_train/conjnli_adversarial.jsonl.gz": (300, CONTRADICTION),
}
GENERATED = {
    "monotonicity": 2_400,
    "neutrality": 1_300,
    "structure": 1_200,
    "quantities": 2_400,
    "working": 1_400,
    "passages": 400,
    "qualifiers": 1_500,
}
N_PAWS, N_CLAUSES = 2_200, 300


def _written(pattern: str):
    return lambda data, rng, aside: marked.answers(data, pattern, rng, aside=aside)


# What draws the rows, how many a stage reads, and the share that get other passages around them.
ANSWERS = {
    "ragtruth": (public.ragtruth, 500, 0),
    "written passages": (_written("passages*"), 2_800, 0.1),
    "written records": (_written("records*"), 600, 0),
    "written workplace": (_written("workplace*"), 2_400, 0.1),
    "written contracts": (_written("contracts*"), 2_400, 0),
    "written summaries": (_written("summaries*"), 1_600, 0),
    "written searches": (_written("search*"), 400, 0),
    "infotabs": (public.infotabs, 1_000, 0),
    "tabfact": (public.tabfact, 150, 0),
    "contractnli": (public.contracts, 1_000, 0),
    "wice": (public.wice, 300, 0),
    "factcg": (partial(public.claims, "factcg"), 300, 0),
    "expertqa": (partial(public.claims, "expertqa"), 100, 0),
    "begin": (partial(public.claims, "begin_dev"), 50, 0),
    "fool me twice": (partial(public.claims, "fool_me_twice_dev"), 300, 0),
    "symmetric fever": (partial(public.claims, "fever_symmetric_dev"), 200, 0),
    "listings": (records.listing, 550, 0),
    "sections": (sections.sections, 1_700, 0.06),
    "look-ups": (records.lookups, 200, 0),
    "grids": (grids.grids, 3_000, 0.03),
    "remarks": (stacks.remarks, 800, 0),
    "scales": (records.scales, 200, 0),
    "stacked pairs": (stacks.pairs, 1_500, 0.03),
    "revisions": (stacks.revisions, 2_000, 0.03),
    "talks": (talks.talks, 2_500, 0),
    "extracts": (sentences.extracts, 300, 0.1),
}
_MOST_DRAWN, _STRESS = 5_000, 5
_MOST_WORDS = 170  # a few longer pairs would set the memory that the run needs
_SHORT_NOUNS = {"man", "men", "boy", "dog", "cat"}


def answers(
    data: Path, rng: Random, scale: float, *, aside: bool = False, stress: Collection[str] = ()
) -> dict[str, list[Row]]:
    """The rows `aside` are about sources that no stage trains on.

    `stress` names sets to read more of.
    """
    news, web = ([row["source"] for row in read_set(data, x)] for x in ("factcg", "expertqa"))
    strangers = [text for text in news + web if len(text.split()) < 180 and not is_aside(text)]
    drawn = {}
    for name, (draw, count, share) in ANSWERS.items():
        wanted = scale * count * (_STRESS if name in stress else 1)
        rows = _some(list(islice(draw(data, rng, aside=aside), _MOST_DRAWN)), wanted, rng)
        drawn[name] = [as_retrieved(row, strangers, share, rng) for row in rows]
    return drawn


def pairs(data: Path, rng: Random, scale: float) -> list[Record]:
    rows = []
    for name, (count, doubted) in CORPORA.items():
        for row in _some(read_pairs(data, name), scale * count, rng):
            is_doubtful = row["label"] == doubted or _are_other_scenes(name, row)
            rows.append(row | {"label": NOT_ENTAILMENT} if is_doubtful else row)
    for name, count in GENERATED.items():
        rows += _some(read_pairs(TEACHING, f"{name}.jsonl"), scale * count, rng)
    edits = [*marked.edits(rng, aside=False), *marked.conflicts(rng, aside=False)]
    for found, count in (
        (edits, 1.5 * len(edits)),  # a small stage reads more than its share
        (paws(data, rng, aside=False), N_PAWS),
        (sentences.clauses(data, rng, aside=False), N_CLAUSES),
    ):
        rows += records_of(_some(list(found), scale * count, rng))
    short = (r for r in rows if len(f"{r['premise']} {r['hypothesis']}".split()) <= _MOST_WORDS)
    return [row | {"spans": changed_words(row)} for row in short]


def pairs_aside(data: Path, rng: Random, count: int) -> list[Record]:
    """Of kinds that only this training teaches, and from sentences that it leaves out."""
    kinds = (marked.edits(rng, aside=True), paws(data, rng, aside=True))
    return [row for kind in kinds for row in records_of(_some(list(kind), count / 2, rng))]


def _some(rows: list, count: float, rng: Random) -> list:
    return rng.sample(rows, min(round(count), len(rows)))


def records_of(found: Iterable[Pair]) -> list[Record]:
    return [{"premise": p.premise, "hypothesis": p.hypothesis, "label": p.label} for p in found]


def paws(data: Path, rng: Random, *, aside: bool) -> Iterable[Pair]:
    for row in read_set(data, "paws_wiki_dev"):
        # The pairs made from one sentence share its words.
        if (
            is_aside(sorted(set(row["old"].lower().split()), key=lambda w: (len(w), w))[-3:])
            == aside
        ):
            label = ENTAILMENT if row["meaning"] == "same" else NOT_ENTAILMENT
            yield Pair(*rng.sample([row["old"], row["new"]], 2), label)


def changed_words(row: Record) -> list[list[int]] | None:
    """Where one edit makes a hypothesis wrong, the words that it brings are the wrong ones."""
    span = row["label"] != ENTAILMENT and changed_span(row["premise"], row["hypothesis"])
    return [list(span)] if span else None


def _are_other_scenes(corpus: str, row: Record) -> bool:
    """Two captions with no word in common conflict only because they describe one picture."""
    is_apart = _stems(row["premise"]).isdisjoint(_stems(row["hypothesis"]))
    is_caption = corpus.startswith("snli") or "counterfactual" in corpus
    return is_caption and is_apart and row["label"] == CONTRADICTION


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {word[:4] for word in words if len(word) > 3 or word in _SHORT_NOUNS}
