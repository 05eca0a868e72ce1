"""Each recipe keeps what it measured in `recipes/results/`, which the docs quote."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from treewise import Report, TreeReport

RESULTS = Path(__file__).with_name("results")
_DIRECTIONS_AND_ORIGINS = ("upward_monotone", "downward_monotone", "non_monotone", "crowd", "paper")


def record(name: str, figures: Mapping[str, object]) -> None:
    text = json.dumps(figures, indent=2)
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    print(text)


def is_recorded(name: str) -> bool:
    return (RESULTS / f"{name}.json").exists()


def recorded(name: str) -> dict[str, Any]:
    return json.loads((RESULTS / f"{name}.json").read_text()) if is_recorded(name) else {}


def percent(share: float) -> float:
    return round(100 * share, 1)


def summarise(report: Report) -> dict[str, object]:
    """The accuracy and its baseline, with the file's parts, lengths and MED's main groups."""
    genres = report.breakdown.get("genre", {})
    groups = {tag: genres[tag] for tag in _DIRECTIONS_AND_ORIGINS if tag in genres}
    groups |= report.breakdown.get("part", {}) | report.breakdown.get("length", {})
    return {
        "examples": report.examples,
        "accuracy": percent(report.accuracy),
        "macro_f1": percent(report.macro_f1),
        "commonest_label": percent(report.majority_accuracy),
    } | {name: percent(score.accuracy) for name, score in groups.items()}


def summarise_trees(report: TreeReport) -> dict[str, object]:
    """The first system's scores, then the baselines'."""
    own, *others = (
        {name: round(x, 2) if name == "depth" else percent(x) for name, x in vars(score).items()}
        for score in (next(iter(report.systems.values())), *report.baselines.values())
    )
    return own | {"baselines": dict(zip(report.baselines, others, strict=True))}
