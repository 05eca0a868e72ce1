"""Each recipe keeps what it measured in `recipes/results/`, which the docs quote."""

import json
from collections.abc import Mapping
from pathlib import Path

RESULTS = Path(__file__).with_name("results")


def record(name: str, figures: Mapping[str, object]) -> None:
    text = json.dumps(figures, indent=2)
    RESULTS.mkdir(exist_ok=True)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    print(text)
