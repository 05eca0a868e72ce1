"""Count the proofs that a model gives, and the false ones among them.

python -m recipes.score_proofs DATA [--model fast] [--every 4]
"""

from collections import Counter
from itertools import islice
from pathlib import Path

import typer

import treewise
from recipes.default.sets import MED, SCOPE_PAIRS
from recipes.records import record
from treewise.data.labels import ENTAILMENT
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.logic.evidence import PROVED

SMALL = ["traps.jsonl", "field_cases.jsonl", "eval/conjnli_dev.jsonl.gz", SCOPE_PAIRS, MED]
LARGE = ["eval/hans.jsonl.gz", "snli/snli_1.0_test.jsonl.gz", "mnli/dev_matched.csv.gz"]
# These were looked at in making the rules, all but every third row.
TUNED_ON = [*SMALL[:4], LARGE[0]]


def is_right(answer: str, label: str) -> bool:
    denied = label.removeprefix("not_")
    return answer == label if denied == label else answer != denied


def count(model: treewise.Model, path: Path, every: int) -> list[Counter[str]]:
    """For each row. `model` answers by logic alone."""
    rows = list(islice(read_rows(make_source(path), n_texts=2), None, None, every))
    counts = []
    for row, ahead in zip(rows, model.predict([row.texts for row in rows]), strict=True):
        is_wrong = not any(is_right(ahead.label, label) for label in row.label)
        own = Counter(pairs=1, entailed=int(row.label == (ENTAILMENT,)))
        if ahead.label in PROVED:
            own.update(proofs=1, false_proofs=int(is_wrong))
        elif ahead.label == "neutral":
            own.update(neutrals=1, false_neutrals=int(is_wrong))
        if ahead.label == ENTAILMENT and is_wrong:
            own.update(false_equivalents=int(model.compare(*row.texts).relation == "equivalent"))
        counts.append(own)
    return counts


def main(data: Path, model: str | None = None, every: int = 1) -> None:
    """`every` takes a sample of the large files."""
    prover, scores = treewise.load(model, logic_only=True), {}
    for name in SMALL + LARGE:
        step = every if name in LARGE else 1
        counts = count(prover, Path(name) if name == SCOPE_PAIRS else data / name, step)
        scores[name] = sum(counts, Counter[str]())
        if name in TUNED_ON:
            aside = (own for index, own in enumerate(counts) if index * step % 3 == 2)
            scores[f"{name}, set aside"] = sum(aside, Counter[str]())
    record(f"proofs-{model}" if model else "proofs", scores)


if __name__ == "__main__":
    typer.run(main)
