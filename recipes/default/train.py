"""Fine-tune the default network, in `runs/default`. It takes an hour on one core.

python -m recipes.default.train DATA [--no-trees] [--scale 8] [--device cuda]

Run `recipes.default.start` and `recipes.teaching` first.
"""

import logging
import random
import re
from pathlib import Path
from typing import Any

import typer

import treewise
from recipes.default.sets import Record, read_pairs

START = "runs/start"
TEACHING = Path("runs/data/teaching")
SETTINGS: dict[str, Any] = {
    "transformer": START,
    "batch_size": 32,
    "epochs": 1,
    "transformer_rate_factor": 0.04,
    "guide_weight": 0.05,
    "task_weights": {"captions": 0.15},
    "dev_fraction": 0,  # the rate falls to nothing, and the last epoch is kept
}
NO_TREES = {"composer": "none", "guide_weight": 0}
# How much of each source an epoch reads.
SHARES = {
    "mnli": 0.13,
    "snli": 0.09,
    "counterfactual": 0.4,
    "help": 0.12,
    "fever": 0.08,
    "conjunctions": 0.08,
    "generated": 0.13,
}
_MOST_WORDS = 120  # a few longer pairs would set the memory that the run needs
_SHORT_NOUNS = {"man", "men", "boy", "dog", "cat"}


def tasks(data: Path, scale: float) -> dict[str, list[Record]]:
    """Captions get a head of their own, since there two different scenes are a contradiction."""
    rng = random.Random(0)

    def corpus(name: str, share: float = 1, doubting: str = "") -> list[Record]:
        """Rows with the label `doubting` only say that the hypothesis does not follow."""
        rows, share = read_pairs(data, name), scale * share
        return [
            row | {"label": "not_entailment"} if row["label"] == doubting else row
            for row in int(share) * rows + rng.sample(rows, round(share % 1 * len(rows)))
            if len(f"{row['premise']} {row['hypothesis']}".split()) <= _MOST_WORDS
        ]

    captions = [
        *corpus("snli/train_part.jsonl.gz", SHARES["snli"]),
        *corpus("extra_train/counterfactual_nli.jsonl.gz", SHARES["counterfactual"]),
    ]
    main = [
        *corpus("mnli/train_part.jsonl.gz", SHARES["mnli"]),
        *map(_as_prose, captions),
        *corpus("help/train.jsonl.gz", SHARES["help"], doubting="neutral"),
        *corpus("extra_train/fever_part.jsonl.gz", SHARES["fever"]),
        *corpus(
            "extra_train/conjnli_adversarial.jsonl.gz",
            SHARES["conjunctions"],
            doubting="contradiction",
        ),
    ]
    for file in sorted(TEACHING.glob("*.jsonl")):
        main += corpus(str(file.absolute()), SHARES["generated"])
    return {"main": main, "captions": captions}


def _as_prose(row: Record) -> Record:
    """Two captions with no word in common conflict only because they describe one picture."""
    is_apart = _stems(row["premise"]).isdisjoint(_stems(row["hypothesis"]))
    is_doubtful = is_apart and row["label"] == "contradiction"
    return row | {"label": "not_entailment"} if is_doubtful else row


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {word[:4] for word in words if len(word) > 3 or word in _SHORT_NOUNS}


def output(trees: bool, scale: float) -> str:
    return "runs/default" + "-no-trees" * (not trees) + f"-{scale}" * (scale != 1)


def main(data: Path, trees: bool = True, scale: float = 1, device: str = "auto") -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    treewise.train(
        tasks(data, scale),
        output=output(trees, scale),
        preset="pair-tree",
        set=SETTINGS if trees else SETTINGS | NO_TREES,
        resume=True,
        device=device,
    )


if __name__ == "__main__":
    typer.run(main)
