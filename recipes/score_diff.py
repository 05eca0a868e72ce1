"""Score `diff` beside its baselines.

python -m recipes.score_diff DATA [--cache FILE]
"""

import json
import shelve
from collections.abc import MutableMapping, Sequence
from functools import cached_property
from pathlib import Path

import typer

import treewise
from recipes.parts import Figures, Row, by_part, plain_words, read_rows
from recipes.records import record

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"


class Transformer:
    """The baseline. It is slow and never changes, so its answers are kept from run to run."""

    def __init__(self, answers: MutableMapping[str, dict[str, float]]) -> None:
        self._answers = answers

    @cached_property
    def _model(self) -> treewise.Model:
        return treewise.load(fallback=TRANSFORMER, logic=False)

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        if new := [pair for pair in pairs if json.dumps(pair) not in self._answers]:
            for pair, prediction in zip(new, self._model.predict(new), strict=True):
                self._answers[json.dumps(pair)] = prediction.probabilities
        return [self._answers[json.dumps(pair)] for pair in pairs]

    def labels(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        return [max(each, key=each.__getitem__) for each in self.probabilities(pairs)]


def score_edits(model: treewise.Model, transformer: Transformer, rows: list[Row]) -> Figures:
    for row in rows:
        old, new = row["old"], row["new"]
        row["flagged"] = {
            "treewise": any(change.changes_meaning for change in model.diff(old, new).changes),
            "deberta_both_ways": transformer.labels([(old, new), (new, old)]) != ["entailment"] * 2,
            "word_diff": plain_words(old) != plain_words(new),
        }

    def score(part: list[Row]) -> Figures:
        changed, same = ([r for r in part if r["meaning"] == kind] for kind in ("changed", "same"))
        return {"changes": len(changed), "rewordings": len(same)} | {
            system: {
                "missed": sum(not row["flagged"][system] for row in changed),
                "rewordings_flagged": sum(row["flagged"][system] for row in same),
            }
            for system in rows[0]["flagged"]
        }

    return by_part(rows, score)


def main(data: Path, cache: Path = Path("runs/deberta-answers")) -> None:
    cache.parent.mkdir(parents=True, exist_ok=True)
    with shelve.open(str(cache)) as answers:
        rows = read_rows(data / "documents/edits.jsonl")
        record("diff", {"edits": score_edits(treewise.load(), Transformer(answers), rows)})


if __name__ == "__main__":
    typer.run(main)
