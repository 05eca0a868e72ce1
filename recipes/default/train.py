"""Train one stage of the default network. At full scale it takes 200 minutes on one core.

python -m recipes.default.train DATA STAGE [--start MODEL] [--scale 4] [--rate 0.1] [--stress SET]

A stage goes on from a trained model, by default the bundled one, on its own draw of the data. Its
checkpoints are in `runs/default-STAGE`, so that the same command resumes it, and its last weights
in `runs/default-STAGE-last`. Run `recipes.teaching` first.
"""

import logging
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import typer

import treewise
from recipes.default import mix
from treewise.model.folder import CHECKPOINT, load_folder, model_files, read_tensors, write_folder

N_CHECKPOINTS = 6  # each has its dev scores, which make the learning curve
SETTINGS: dict[str, Any] = {
    "phrases": "words",
    "batch_size": 32,
    "transformer_rate_factor": 0.2,
    "frozen_layers": 6,
    "guide_weight": 0.05,
    "logic": False,  # `recipes.default.calibrate` fits it to harder rows
}
_N_DEV_PAIRS, _DEV_SCALE = 200, 0.02


def train(
    data: Path,
    output: Path,
    *,
    stage: int,
    start: str,
    scale: float,
    stress: Collection[str] = (),
    n_checkpoints: int = N_CHECKPOINTS,
    device: str = "auto",
    **settings: Any,
) -> treewise.Model:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    rng, dev_rng = Random(stage), Random(0)
    rows = {
        "main": mix.pairs(data, rng, scale),
        "answers": list(chain(*mix.answers(data, rng, scale, stress=stress).values())),
    }
    dev = {
        "main": mix.pairs_aside(data, dev_rng, _N_DEV_PAIRS),
        "answers": list(chain(*mix.answers(data, dev_rng, _DEV_SCALE, aside=True).values())),
    }
    # The epochs together make one pass.
    shares = {"task_weights": dict.fromkeys(rows, 1 / n_checkpoints), "patience": n_checkpoints}
    return treewise.train(
        rows,
        dev=dev,
        output=output,
        init_from=start,
        preset="pair-tree",
        epochs=n_checkpoints,
        seed=stage,
        set=SETTINGS | shares | settings,
        resume=True,
        device=device,
    )


def main(
    data: Path,
    stage: int,
    start: str = "default",
    scale: float = 1,
    rate: float = SETTINGS["transformer_rate_factor"],
    stress: list[str] | None = None,
    checkpoints: int = N_CHECKPOINTS,
    device: str = "auto",
) -> None:
    output = Path(f"runs/default-{stage}")
    options = {"stress": stress or (), "n_checkpoints": checkpoints, "device": device}
    options |= {"scale": scale, "transformer_rate_factor": rate}
    train(data, output, stage=stage, start=start, **options)
    save_last(output)


def save_last(output: Path) -> None:
    """The rate falls to nothing, so the last weights are better than so few dev rows choose."""
    last, (tensors, _) = load_folder(output), read_tensors(output / CHECKPOINT)
    learned = {
        k.removeprefix("weights/"): v for k, v in tensors.items() if k.startswith("weights/")
    }
    card = re.sub(
        r"The weights are from epoch.*%\.", "The weights are its last.", last.card, count=1
    )
    files = model_files(replace(last, card=card), last.network.state_dict() | learned)
    write_folder(Path(f"{output}-last"), files)


if __name__ == "__main__":
    typer.run(main)
