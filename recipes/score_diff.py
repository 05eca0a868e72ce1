"""Score `diff` beside its baselines.

python -m recipes.score_diff DATA [--rows N] [--cache FILE]

`--rows` takes a sample of Re3-Sci, which is only ever scored.
"""

import csv
import json
import random
import re
import shelve
from collections import Counter
from collections.abc import MutableMapping, Sequence
from functools import cached_property
from pathlib import Path

import typer

import treewise
from recipes.parts import Figures, Row, by_part, plain_words, read_rows
from recipes.records import record
from treewise.findings import Span

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"
# Model-labelled. In each edit, `{old|new}` marks what differs.
LABELLED_EFFECTS = Path(__file__).with_name("labelled_effects.tsv")
_EDIT = re.compile(r"\{(.*?)\|(.*?)\}")
_ITEM_LETTER = re.compile(r"^\(\w\) ")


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


def versions(edit: str) -> tuple[str, str]:
    return _EDIT.sub(r"\1", edit), _EDIT.sub(r"\2", edit)


def read_labelled_effects() -> list[Row]:
    with LABELLED_EFFECTS.open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        dict(zip(("old", "new"), versions(row["edit"]), strict=True))
        | {"effect": row["effect"] or None, "party": row["party"] or None, "index": index}
        for index, row in enumerate(rows)
    ]


def score_effects(model: treewise.Model, rows: list[Row]) -> Figures:
    """A party is right if it has the label's words. The baseline always says "stricter"."""
    for row in rows:
        changes = model.diff(row["old"], row["new"]).changes
        effect, party = next(((c.effect, c.party) for c in changes if c.effect), (None, None))
        has_party = (row["party"] or "").lower() in (party or "").lower()
        row["result"] = _result(row["effect"], effect, has_party=has_party)
        row["baseline"] = _result(row["effect"], "stricter", has_party=True)

    return by_part(
        rows,
        lambda part: {
            "edits": len(part),
            "treewise": dict(Counter(row["result"] for row in part)),
            "always_stricter": dict(Counter(row["baseline"] for row in part)),
        },
    )


def _result(label: str | None, effect: str | None, *, has_party: bool) -> str:
    if effect == label:
        return "right" if has_party else "wrong_party"
    return "wrong_direction" if effect else "no_answer"


def score_contract(model: treewise.Model, folder: Path) -> Figures:
    """Each edit is looked up in the diff of the whole contract."""
    result = model.diff(folder / "contract.old.md", folder / "contract.new.md")
    rows = read_rows(folder / "contract_edits.jsonl")
    for row in rows:
        places = [
            each
            for each in result.aligned
            if _overlaps(each.old, row["old"]) or _overlaps(each.new, row["new"])
        ]
        if not places:
            raise ValueError(f"edit {row['index']} is not in the contract")
        row["meaning"] = "changed" if row["changed"] else "same"
        row["flagged"] = {
            "treewise": any(each.change and each.change.changes_meaning for each in places),
            "word_diff": plain_words(row["old"]) != plain_words(row["new"]),
        }
    is_cap = [bool(c.old and "total liability" in c.old.plain) for c in result.changes]
    return by_part(rows, _count_flags) | {"rank_of_the_liability_cap": is_cap.index(True) + 1}


def _overlaps(span: Span | None, text: str) -> bool:
    if not (span and text):
        return False
    own, text = span.text.strip("| "), _ITEM_LETTER.sub("", text).strip("| ")
    return text in own or (own in text and own.endswith("."))


def score_pairs(
    model: treewise.Model, rows: list[Row], transformer: Transformer | None = None
) -> Figures:
    for row in rows:
        old, new = row["old"], row["new"]
        row["flagged"] = {
            "treewise": any(change.changes_meaning for change in model.diff(old, new).changes),
            "word_diff": plain_words(old) != plain_words(new),
        }
        if transformer:
            labels = transformer.labels([(old, new), (new, old)])
            row["flagged"]["deberta_both_ways"] = labels != ["entailment"] * 2
    return by_part(rows, _count_flags)


def _count_flags(part: list[Row]) -> Figures:
    changed, same = ([r for r in part if r["meaning"] == kind] for kind in ("changed", "same"))
    return {"changes": len(changed), "rewordings": len(same)} | {
        system: {
            "missed": sum(not row["flagged"][system] for row in changed),
            "rewordings_flagged": sum(row["flagged"][system] for row in same),
        }
        for system in part[0]["flagged"]
    }


def read_revisions(data: Path, n_rows: int | None) -> list[Row]:
    """Of the edits that keep the meaning, only those of grammar do so reliably."""
    rows = read_rows(data / "grounded/eval/re3sci_dev.jsonl.gz")
    rows = [row for row in rows if row["meaning"] == "changed" or row["intention"] == "Grammar"]
    return random.Random(0).sample(rows, min(n_rows or len(rows), len(rows)))


def main(data: Path, rows: int | None = None, cache: Path = Path("runs/deberta-answers")) -> None:
    model, folder = treewise.load(), data / "documents"
    cache.parent.mkdir(parents=True, exist_ok=True)
    with shelve.open(str(cache)) as answers:
        edits = score_pairs(model, read_rows(folder / "edits.jsonl"), Transformer(answers))
    figures = {
        "effects": score_effects(model, read_rows(folder / "effects.jsonl")),
        "labelled_effects": score_effects(model, read_labelled_effects()),
        "contract": score_contract(model, folder),
        "re3sci": score_pairs(model, read_revisions(data, rows)),
        "edits": edits,
    }
    record("diff", figures)


if __name__ == "__main__":
    typer.run(main)
