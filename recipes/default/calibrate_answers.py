"""Fit the support that the default gives to claims. It trains nothing.

python -m recipes.default.calibrate_answers DATA
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from recipes.default import mix
from recipes.grounding import public
from recipes.grounding.rows import Row
from treewise.data.answers import read_sources
from treewise.documents.check import batches
from treewise.documents.claims import Case, ClaimReader
from treewise.judging.claims import ClaimEvidence, judge_claim
from treewise.judging.judge import Judge
from treewise.model.config import SupportConfig
from treewise.model.folder import BUNDLED_MODELS, CONFIG, load_folder
from treewise.reading.formats import read_document

# Rows about sources that training leaves aside: the most to take, and how much they count in all.
# Real answers count most, since the others hold far more errors than chat models make.
ANSWERS = {
    "ragtruth": (200, 5),
    "written passages": (70, 1),
    "written records": (20, 0.5),
    "written workplace": (100, 2),
    "grids": (60, 1),
    "sections": (60, 1),
    "revisions": (60, 1),
    "contractnli": (30, 0.5),
    "single records": (100, 1),
    "factcg": (40, 0.5),
    "wice": (30, 0.5),
    "fool me twice": (60, 0.5),
}
_STEPS = (0.4, 0.2, 0.1)


class Answer(NamedTuple):
    claims: Sequence[ClaimEvidence]
    is_supported: bool
    weight: float


def evidence(reader: ClaimReader, row: Row) -> list[ClaimEvidence]:
    sources = list(map(read_document, read_sources(row["sources"])))
    case = Case.of(sources, read_document(row["answer"], as_written=True), row["question"])
    return [each for runs in batches([case]) for each in reader.evidence(reader.claims(runs))]


def fit(answers: Sequence[Answer]) -> SupportConfig:
    """By the likelihood of the labels of whole answers.

    A short source gets no bias. A fitted one gained little likelihood, and passed claims
    that the network held to be more likely wrong than right.
    """

    def config(point: np.ndarray) -> SupportConfig:
        weight, *bias = point.round(2).tolist()
        return SupportConfig(weight=max(weight, 0.1), length_bias=bias)

    def loss(point: np.ndarray) -> float:
        tried = config(point)
        claims, is_supported, weights = zip(*answers, strict=True)
        support = np.array(
            [min((judge_claim(each, tried).support for each in own), default=1) for own in claims]
        )
        return -np.dot(weights, np.log(np.where(is_supported, support, 1 - support).clip(1e-6)))

    return config(_descend(loss, np.array([1.0, 0, 0])))


def _descend(loss: Callable[[np.ndarray], float], point: np.ndarray) -> np.ndarray:
    """Along one coordinate at a time, since the policy has no gradient."""
    moves = np.concatenate([np.eye(len(point)), -np.eye(len(point))])
    for step in _STEPS:
        while (best := min([point, *(point + step * moves)], key=loss)) is not point:
            point = best
    return point


def main(data: Path) -> None:
    predictor, rng = load_folder(BUNDLED_MODELS["default"]), random.Random(0)
    reader = ClaimReader(Judge(predictor=predictor, logic=predictor.config.logic))
    aside = mix.answers(data, rng, 1, aside=True)
    aside["single records"] = list(public.claims("infotabs", data, rng, aside=True))
    answers = [
        Answer(evidence(reader, row), row["supported"], weight / min(most, len(aside[name])))
        for name, (most, weight) in ANSWERS.items()
        for row in rng.sample(aside[name], min(most, len(aside[name])))
    ]
    config = predictor.config.model_copy(update={"support": fit(answers)})
    (BUNDLED_MODELS["default"] / CONFIG).write_text(config.model_dump_json(indent=2) + "\n")
    print(config.support)


if __name__ == "__main__":
    typer.run(main)
