"""Write the fast runs' teacher, and their files that are not public corpora as they stand.

python -m recipes.fast_data DATA

Run `recipes.teaching` first.
"""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import typer

from recipes import recombining
from recipes.default import mix
from recipes.default.sets import Record, read_pairs
from recipes.teaching.pairs import TEACHING
from treewise.model.folder import BUNDLED_MODELS, load_folder, model_files, write_folder
from treewise.training.split import choose_dev_rows

FOLDER = Path("runs/data")
# MultiNLI's own dev set is kept for scoring, so calibration takes a part of its training set.
HELD_OUT_SHARE = 0.05
# The corpora only pair texts on one subject, so a network would call unrelated ones contradictory.
N_UNRELATED = {"snli": 1500, "mnli": 3000}
# How many new pairs to make of each corpus, in each way.
RECOMBINED = {
    recombining.reversed_pairs: {"snli": 5_000, "mnli": 12_000},
    recombining.neighbours: {"snli": 45_000, "mnli": 15_000},
    recombining.replaced: {"snli": 22_000, "mnli": 25_000},
    recombining.scrambled: {"snli": 4_000, "mnli": 10_000},
}
N_OF_EACH_FAMILY = 3_000
TEACHER = Path("runs/teacher")


def write(name: str, records: Iterable[Record]) -> None:
    (FOLDER / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in records))


def main(data: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    snli, mnli = (read_pairs(data, f"{name}/train_part.jsonl.gz") for name in ("snli", "mnli"))
    held_out = choose_dev_rows([[row["premise"]] for row in mnli], fraction=HELD_OUT_SHARE, seed=0)
    write("mnli_held_out", (mnli[index] for index in sorted(held_out)))
    mnli = [row for index, row in enumerate(mnli) if index not in held_out]
    write("mnli_parsed", (row for row in mnli if "premise_parse" in row))
    write("mnli_rest", (row for row in mnli if "premise_parse" not in row))

    rng, corpora = random.Random(0), {"snli": snli, "mnli": mnli}
    unrelated = [
        {side: rng.choice(rows)["hypothesis"] for side in ("premise", "hypothesis")}
        | {"label": "neutral"}
        for name, rows in corpora.items()
        for _ in range(N_UNRELATED[name])
    ]
    write("unrelated", unrelated)
    recombined: dict[str, list[Record]] = {name: [] for name in corpora}
    for recombine, counts in RECOMBINED.items():
        for name, count in counts.items():
            recombined[name] += islice(recombine(corpora[name], rng), count)
    for name, rows in recombined.items():
        write(f"{name}_recombined", rows)
    families = (read_pairs(TEACHING, f"{name}.jsonl") for name in mix.GENERATED)
    write("generated", chain(*(rng.sample(rows, N_OF_EACH_FAMILY) for rows in families)))
    write("paws", mix.records_of(mix.paws(data, rng, aside=False)))

    # The student is joined with the same logic, so only the network has something to teach it.
    default = load_folder(BUNDLED_MODELS["default"])
    teacher = replace(default, config=default.config.model_copy(update={"logic": None}))
    write_folder(TEACHER, model_files(teacher, teacher.network.state_dict()))


if __name__ == "__main__":
    typer.run(main)
