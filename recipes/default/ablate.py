"""Train each kind of phrase head on the same part of a stage's data, and score it on rows aside.

python -m recipes.default.ablate DATA words|nodes --start MODEL [--scale 0.08]

`MODEL` must have no phrase head yet.
"""

import json
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from recipes.default import mix
from recipes.default.train import train
from recipes.grounding.rows import Row
from recipes.records import percent, record
from treewise.data.answers import WRONG, read_spans
from treewise.evaluation.ranking import auc
from treewise.model.folder import load_folder
from treewise.model.marking import Passage, label_words
from treewise.model.predictor import Predictor
from treewise.reading.formats import read_document


def score(predictor: Predictor, rows: list[Row]) -> dict[str, float]:
    """Each word takes the window that supports it best."""
    passages = [
        Passage(read_document(_text(row["sources"])).statements, row["question"], row["answer"])
        for row in rows
    ]
    doubts, truths = [], []
    for row, (answer, readings) in zip(rows, label_words(predictor, passages), strict=True):
        doubt = np.ones(len(answer.tokens))
        for start, labels, _ in readings:
            part = doubt[start : start + len(labels)]
            np.minimum(part, labels[:, WRONG].sum(axis=1), out=part)
        wrong = [s for s in read_spans(row["spans"], row["answer"]) if s.labels[0] in WRONG]
        truths.append(
            [any(s.start < t.end and t.start < s.end for s in wrong) for t in answer.tokens]
        )
        doubts.append(doubt)
    return {
        "answers": len(rows),
        "answer_auc": percent(auc(list(map(max, doubts)), list(map(any, truths)))),
        "word_auc": percent(auc(np.concatenate(doubts), np.concatenate(truths))),
    }


def _text(sources: list[object]) -> str:
    return "\n\n".join(x if isinstance(x, str) else json.dumps(x) for x in sources)


def main(data: Path, head: str, start: Annotated[str, typer.Option()], scale: float = 0.08) -> None:
    output = Path(f"runs/head-{head}")
    train(data, output, stage=1, start=start, scale=scale, n_checkpoints=1, phrases=head)
    aside, predictor = mix.answers(data, Random(0), 1, aside=True), load_folder(output)
    record(
        f"head-{head}", {x: score(predictor, aside[x]) for x in ("ragtruth", "written passages")}
    )


if __name__ == "__main__":
    typer.run(main)
