"""Score `check` on answers and their sources, beside the overlap of word pairs.

python -m recipes.score_answers DATA [SET...] [--model MODEL] [--no-logic]

The rows of a third of the sources are put aside. The larger sets are sampled.
"""

import gzip
import json
import random
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

import treewise
from recipes.grounding.rows import Row, is_aside
from recipes.records import percent, record, recorded
from treewise.evaluation.ranking import auc, span_f1
from treewise.judging.claims import LEAST_SUPPORT

# Each set's file, and the most rows to take.
SETS = {
    "ragtruth": ("grounded/eval/ragtruth_test_half.jsonl.gz", 500),
    "infotabs": ("grounded/eval/infotabs_dev.jsonl.gz", 600),
    "summedits": ("eval/summedits.jsonl.gz", 240),
    "wice": ("eval/wice_test.jsonl.gz", 100),
    "claims": ("documents/claims.jsonl", 78),
}
THRESHOLDS = (0.3, 0.5, 0.7, 0.8, 0.9)
_N_BINS = 10


def read_set(data: Path, name: str) -> list[Row]:
    file, most = SETS[name]
    with (gzip.open if file.endswith(".gz") else open)(
        data / file, "rt", encoding="utf-8"
    ) as lines:
        rows = [json.loads(line) for line in lines]
    return [
        row
        | {
            "sources": row.get("sources") or [row.get("source") or row["premise"]],
            "answer": row.get("answer") or row.get("claim") or row["hypothesis"],
            "supported": row.get("supported", row.get("label") in ("entailment", "supported")),
        }
        for row in random.Random(0).sample(rows, len(rows))[:most]
    ]


def by_check(model: treewise.Model, row: Row) -> dict[str, Any]:
    result = model.check(row["sources"], row["answer"], row.get("question"))
    spans = [(phrase.start, phrase.end) for claim in result.claims for phrase in claim.phrases]
    return {"support": result.support, "spans": spans}


def by_overlap(row: Row) -> dict[str, Any]:
    """The share of the answer's word pairs that the source has. It marks words that are new."""
    given = re.findall(r"\w+", " ".join(row["sources"]).lower())
    words, known, pairs = (
        list(re.finditer(r"\w+", row["answer"].lower())),
        {*given},
        {*pairwise(given)},
    )
    shared = [(first[0], second[0]) in pairs for first, second in pairwise(words)]
    spans = [word.span() for word in words if word[0] not in known]
    return {"support": fmean(shared or [0]), "spans": spans}


def figures(rows: Sequence[Row], system: str, threshold: float) -> dict[str, Any]:
    """F1 is for finding the wrong answers. AUC is the mean over the set's tasks."""
    right, wrong = ([r for r in rows if r["supported"] == kind] for kind in (True, False))
    false_alarms, caught = (
        sum(r[system]["support"] < threshold for r in x) for x in (right, wrong)
    )
    tasks = {
        task: [r for r in rows if r.get("task") == task] for task in {r.get("task") for r in rows}
    }
    aucs = {
        task: auc([r[system]["support"] for r in own], [r["supported"] for r in own])
        for task, own in sorted(tasks.items())
    }
    found = {
        "auc": percent(fmean(aucs.values())),
        "f1": percent(2 * caught / (caught + false_alarms + len(wrong))),
        "precision": percent(caught / max(caught + false_alarms, 1)),
        "recall": percent(caught / len(wrong)),
        "balanced_accuracy": percent((1 - false_alarms / len(right) + caught / len(wrong)) / 2),
        "true_rejected": percent(false_alarms / len(right)),
        "false_passed": percent(1 - caught / len(wrong)),
        "calibration_error": round(_calibration_error(rows, system), 3),
    }
    if len(aucs) > 1:
        found["auc_by_task"] = {task: percent(each) for task, each in aucs.items()}
    if any(row.get("spans") for row in rows):
        found["span_f1"] = percent(
            span_f1(
                (r["spans"] or (), r[system]["spans"] if r[system]["support"] < threshold else ())
                for r in rows
            )
        )
    return found


def _calibration_error(rows: Sequence[Row], system: str) -> float:
    """The mean gap between confidence and accuracy, as `evaluate` has it."""
    gaps = [0.0] * _N_BINS
    for row in rows:
        support = row[system]["support"]
        confidence, is_right = max(support, 1 - support), (support >= 0.5) == row["supported"]
        gaps[min(int(confidence * _N_BINS), _N_BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps)) / len(rows)


def score(model: treewise.Model, rows: list[Row]) -> dict[str, Any]:
    """treewise keeps its own threshold. Overlap gets its best on the open rows."""
    rows = [row | {"treewise": by_check(model, row), "overlap": by_overlap(row)} for row in rows]
    parts = {
        part: [row for row in rows if is_aside(row["sources"], one_in=3) == (part == "aside")]
        for part in ("open", "aside")
    }
    best = max(
        (n / 50 for n in range(51)),
        key=lambda cut: figures(parts["open"], "overlap", cut)["balanced_accuracy"],
    )
    thresholds = {"treewise": LEAST_SUPPORT, "overlap": best}
    scores = {
        part: {"rows": len(own)}
        | {name: figures(own, name, cut) for name, cut in thresholds.items()}
        for part, own in (parts | {"all": rows}).items()
    }
    at = {cut: figures(rows, "treewise", cut) for cut in THRESHOLDS}
    keys = ("precision", "recall", "true_rejected")
    return scores | {"thresholds": {cut: {key: at[cut][key] for key in keys} for cut in at}}


def main(
    data: Path,
    sets: Annotated[list[str] | None, typer.Argument()] = None,
    model: str = "default",
    logic: bool = True,
) -> None:
    loaded, file = treewise.load(model, logic=logic), "answers" if logic else "answers-network"
    for name in sets or SETS:
        scores = score(loaded, read_set(data, name))
        record(file, recorded(file) | {name: scores})


if __name__ == "__main__":
    typer.run(main)
