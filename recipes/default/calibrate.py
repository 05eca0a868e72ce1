"""Fit the bundled models' confidence again, as after a change to the logic. It trains nothing.

python -m recipes.default.calibrate DATA [default] [fast]
"""

import random
from pathlib import Path
from typing import Annotated

import typer

from recipes.default.sets import OWN_PAIRS, SCOPE_PAIRS, Record, read_set
from treewise.data.labels import class_indices
from treewise.model.config import LOGIC_LABELS
from treewise.model.folder import BUNDLED_MODELS, CONFIG, load_folder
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
# The labels' biases also learn how common each is in this mix, which other text does not share.
# In full, they turned more right answers wrong than wrong ones right on SNLI's dev set.
_SHARE_OF_THE_BIAS = 0.5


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
        bias = tuple(round(_SHARE_OF_THE_BIAS * each, 4) for each in logic.network_bias)
        logic = logic.model_copy(update={"network_bias": bias})
        config = predictor.config.model_copy(update={"logic": logic})
        (BUNDLED_MODELS[name] / CONFIG).write_text(config.model_dump_json(indent=2) + "\n")
        print(name, config.logic)


if __name__ == "__main__":
    typer.run(main)
