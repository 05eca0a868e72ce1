"""Write ListOps (Nangia and Bowman 2018) to train on, and its test file in the same layout.

python -m recipes.listops DATA

An operator is written `MAX`, not `[MAX`, which treewise would read as two tokens.
"""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

import typer

Expression = tuple[str, ...]

FOLDER = "runs/data/listops"
OPERATORS: dict[str, Callable[[list[int]], int]] = {
    "MIN": min,
    "MAX": max,
    "MED": lambda values: int(median(values)),
    "SM": lambda values: sum(values) % 10,
}
CLOSE = "]"
MOST_TOKENS, MOST_TOKENS_AT_FIRST = 100, 20
BANDS = {"1-25": 25, "26-100": 100, "101-200": 200, "201-500": 500, "501-1000": 1000}
# The test file was drawn with these.
_OPERATOR_SHARE, _MOST_ARGUMENTS, _MOST_DEPTH = 0.25, 5, 20
_N_DEV = 2000


def draw(rng: Random, depth: int = 1) -> Iterator[str]:
    if depth > 1 and (depth == _MOST_DEPTH or rng.random() > _OPERATOR_SHARE):
        yield str(rng.randrange(10))
        return
    yield rng.choice(list(OPERATORS))
    for _ in range(rng.randint(2, _MOST_ARGUMENTS)):
        yield from draw(rng, depth + 1)
    yield CLOSE


def value_of(expression: Expression) -> int:
    operators: list[str] = []
    lists: list[list[int]] = [[]]
    for token in expression:
        if token in OPERATORS:
            operators.append(token)
            lists.append([])
        else:
            value = OPERATORS[operators.pop()](lists.pop()) if token == CLOSE else int(token)
            lists[-1].append(value)
    return lists[0][0]


def new_expressions(rng: Random, taken: Iterable[Expression]) -> Iterator[Expression]:
    """Each once, and none of those `taken`."""
    seen = set(taken)
    while True:
        expression = tuple(islice(draw(rng), MOST_TOKENS + 1))
        if len(expression) <= MOST_TOKENS and expression not in seen:
            seen.add(expression)
            yield expression


def read_test(path: Path) -> list[tuple[Expression, str, str]]:
    """Each row's expression, label and tree."""
    with gzip.open(path, "rt") as lines:
        rows = [line.replace("[", "").strip().split("\t") for line in lines]
    return [(tuple(t for t in tree.split() if t not in "()"), label, tree) for label, tree in rows]


def write(path: Path, rows: Iterable[tuple[Expression, str]]) -> None:
    with path.open("w") as file:
        for expression, label in rows:
            band = next(name for name, most in BANDS.items() if len(expression) <= most)
            row = {"text": " ".join(expression), "label": label, "length": band}
            print(json.dumps(row), file=file)


def main(data: Path, output: Path = Path(FOLDER), n_train: int = 100_000, seed: int = 0) -> None:
    test = read_test(data / "listops/test_d20s.tsv.gz")
    output.mkdir(parents=True, exist_ok=True)
    write(output / "test.jsonl", (row[:2] for row in test))
    trees = (f"{tree}\n" for expression, _, tree in test if len(expression) > 1)
    (output / "test.trees").write_text("".join(trees))
    rng = Random(seed)
    drawn = list(islice(new_expressions(rng, (row[0] for row in test)), n_train + _N_DEV))
    rng.shuffle(drawn)  # the short expressions run out first
    dev, train = drawn[:_N_DEV], drawn[_N_DEV:]
    short = [each for each in train if len(each) <= MOST_TOKENS_AT_FIRST]
    for name, part in {"dev": dev, "train": train, "short": short}.items():
        write(output / f"{name}.jsonl", ((each, str(value_of(each))) for each in part))


if __name__ == "__main__":
    typer.run(main)
