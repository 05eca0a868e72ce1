"""Train each kind of phrase head on the same part of a stage's data, and score it on rows aside.

python -m recipes.default.ablate DATA words|nodes --start MODEL [--scale 0.08]

`MODEL` must have no phrase head yet.
"""

from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from recipes.default import mix
from recipes.default.calibrate import word_labels
from recipes.default.train import train
from recipes.grounding.rows import Row
from recipes.records import percent, record
from treewise.data.answers import WRONG, read_spans
from treewise.evaluation.ranking import auc
from treewise.model.folder import load_folder
from treewise.model.phrases import doubts
from treewise.model.predictor import Predictor


def score(predictor: Predictor, rows: list[Row]) -> dict[str, float]:
    found, truths = [], []
    for row, (answer, labels) in zip(rows, word_labels(predictor, rows), strict=True):
        wrong = [s for s in read_spans(row["spans"], row["answer"]) if s.labels[0] in WRONG]
        truths.append(
            [any(s.start < t.end and t.start < s.end for s in wrong) for t in answer.tokens]
        )
        found.append(doubts(labels))
    return {
        "answers": len(rows),
        "answer_auc": percent(auc(list(map(max, found)), list(map(any, truths)))),
        "word_auc": percent(auc(np.concatenate(found), np.concatenate(truths))),
    }


def main(data: Path, head: str, start: Annotated[str, typer.Option()], scale: float = 0.08) -> None:
    output = Path(f"runs/head-{head}")
    train(data, output, stage=1, start=start, scale=scale, n_checkpoints=1, phrases=head)
    aside, predictor = mix.answers(data, Random(0), 1, aside=True), load_folder(output)
    record(
        f"head-{head}", {x: score(predictor, aside[x]) for x in ("ragtruth", "written passages")}
    )


if __name__ == "__main__":
    typer.run(main)
