"""Fit the bundled models' confidence again, as after a change to the logic. It trains nothing.

python -m recipes.default.calibrate DATA [default] [fast]
"""

import random
from itertools import product
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from recipes.default import mix
from recipes.default.sets import OWN_PAIRS, SCOPE_PAIRS, Record, read_set
from recipes.grounding import public
from recipes.grounding.rows import Row
from treewise.data.answers import read_sources
from treewise.data.labels import class_indices
from treewise.documents.evidence import Sources
from treewise.judging.claims import MarkedClaim, calibrated, marked_claim
from treewise.model.config import LOGIC_LABELS, SupportConfig
from treewise.model.folder import BUNDLED_MODELS, CONFIG, load_folder
from treewise.model.marking import GroundedText, label_words
from treewise.model.phrases import doubts
from treewise.model.predictor import Predictor
from treewise.reading.formats import read_document
from treewise.training.calibrate import calibrate

# The most rows to take from each. No network has trained on them. The hard ones keep the
# confidence from suiting only text like the training data.
MIX = {
    "snli/snli_1.0_dev.jsonl.gz": 400,
    "mnli/dev_matched.csv.gz": 800,
    "sick/SICK_trial.txt.gz": 200,
    "fragments/hard_dev.jsonl.gz": 300,
    "eval/conjnli_dev.jsonl.gz": 400,
    "eval/equate_reddit.jsonl.gz": 200,
    OWN_PAIRS: 330,
    SCOPE_PAIRS: 140,
}
# Rows about sources that training leaves aside: the most to take, and how much they count in all.
# Real answers count most, since the others hold far more errors than chat models make.
ANSWERS = {
    "ragtruth": (200, 6),
    "written passages": (100, 1),
    "written records": (40, 0.5),
    "written workplace": (60, 1),
    "written searches": (40, 0.5),
    "single records": (150, 1),
    "factcg": (60, 0.5),
    "wice": (30, 0.5),
    "fool me twice": (80, 0.5),
}


def word_labels(predictor: Predictor, rows: list[Row]) -> list[MarkedClaim]:
    """Each whole answer as one claim."""
    texts = []
    for row in rows:
        source = Sources(list(map(read_document, read_sources(row["sources"])))).statements
        units = predictor.answer_layout.read_source(source)
        texts.append(GroundedText(units, row["question"], row["answer"]))
    labelled = label_words(predictor, texts)
    return [marked_claim(text, parts, range(len(text.tokens))) for text, parts in labelled]


def fit_support(data: Path, predictor: Predictor) -> SupportConfig:
    """By the likelihood of the labels of whole answers, on a grid."""
    rng, answers = random.Random(0), []
    aside = mix.answers(data, rng, 1, aside=True)
    aside["single records"] = list(public.claims("infotabs", data, rng, aside=True))
    for name, (most, weight) in ANSWERS.items():
        rows = rng.sample(aside[name], min(most, len(aside[name])))
        for row, claim in zip(rows, word_labels(predictor, rows), strict=True):
            answers.append((claim.labels, row["supported"], weight / len(rows)))
    labels, is_supported, weights = zip(*answers, strict=True)
    starts, words = np.cumsum([0, *map(len, labels[:-1])]), np.concatenate(labels)

    def loss(config: SupportConfig) -> float:
        doubt = np.maximum.reduceat(doubts(calibrated(words, config)), starts)
        return -np.dot(weights, np.log(np.where(is_supported, 1 - doubt, doubt).clip(1e-6)))

    biases = [step / 4 for step in range(-10, 5)]
    grid = product([step / 10 for step in range(5, 15)], product(biases, biases))
    return min((SupportConfig(weight=weight, bias=bias) for weight, bias in grid), key=loss)


def labelled_pairs(data: Path) -> list[Record]:
    rows = []
    for name, most in MIX.items():
        usable = [row for row in read_set(data, name) if row["part"] == "open"]
        rows += random.Random(0).sample(usable, min(most, len(usable)))
    return rows


def main(data: Path, models: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    rows = labelled_pairs(data)
    texts = [(row["premise"], row["hypothesis"]) for row in rows]
    classes = [class_indices(tuple(row["label"].split("|")), LOGIC_LABELS) for row in rows]
    for name in models or BUNDLED_MODELS:
        predictor = load_folder(BUNDLED_MODELS[name])
        logic = calibrate(predictor, texts, classes)
        fitted = {"logic": logic}
        if predictor.marks_phrases:
            fitted["support"] = fit_support(data, predictor)
        config = predictor.config.model_copy(update=fitted)
        (BUNDLED_MODELS[name] / CONFIG).write_text(config.model_dump_json(indent=2) + "\n")
        print(name, fitted)


if __name__ == "__main__":
    typer.run(main)
