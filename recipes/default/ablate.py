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
from treewise.model.marking import GroundedText, label_words
from treewise.model.phrases import doubts
from treewise.model.predictor import Predictor
from treewise.reading.formats import read_document


def score(predictor: Predictor, rows: list[Row]) -> dict[str, float]:
    """Each word takes the window that supports it best."""
    layout, sources = predictor.answer_layout, (read_document(_text(r["sources"])) for r in rows)
    texts = [
        GroundedText(layout.read_source(source.statements), row["question"], row["answer"])
        for row, source in zip(rows, sources, strict=True)
    ]
    found, truths = [], []
    for row, (answer, parts) in zip(rows, label_words(predictor, texts), strict=True):
        found.append(np.concatenate([np.min([*map(doubts, p.windows)], axis=0) for p in parts]))
        wrong = [s for s in read_spans(row["spans"], row["answer"]) if s.labels[0] in WRONG]
        truths.append(
            [any(s.start < t.end and t.start < s.end for s in wrong) for t in answer.tokens]
        )
    return {
        "answers": len(rows),
        "answer_auc": percent(auc(list(map(max, found)), list(map(any, truths)))),
        "word_auc": percent(auc(np.concatenate(found), np.concatenate(truths))),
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
