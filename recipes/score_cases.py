"""Score the small sets of field cases and contract positions, and ContractNLI.

python -m recipes.score_cases DATA [SET...] [--model MODEL]

"Let through" counts the wrong answers that are supported, and the changes or conflicts not found.
"""

from collections import Counter
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

import treewise
from recipes.parts import Figures, Row, by_part, read_rows
from recipes.records import percent, record, recorded

_CLEAN = ("supported", "same", "none")
_VERDICTS = {
    "absent": "unsupported",
    "entailment": "supported",
    "neutral": "unsupported",
    "contradiction": "contradicted",
}


def field_cases(model: treewise.Model, data: Path) -> list[Row]:
    def finds_a_fault(row: Row) -> bool:
        def file(key: str) -> treewise.Upload:
            return treewise.Upload(key + row["suffix"], row[key].encode())

        if row["job"] == "check":
            return not model.check(file("source"), row["answer"], row["question"])
        if row["job"] == "diff":
            return any(
                each.changes_meaning for each in model.diff(file("old"), file("new")).changes
            )
        return bool(model.conflicts(file("text")).conflicts)

    return [
        row | _outcome(row["expect"] in _CLEAN, not finds_a_fault(row))
        for row in read_rows(data / "documents/field_cases.jsonl")
    ]


def chat_answers(model: treewise.Model, data: Path) -> list[Row]:
    rows = read_rows(data / "documents/chat_answers.jsonl")
    return [
        row | _outcome(row["supported"], bool(result))
        for row, result in zip(rows, model.check_rows(rows), strict=True)
    ]


def positions(model: treewise.Model, data: Path) -> list[Row]:
    rows = read_rows(data / "documents/contract_positions.jsonl")
    return [
        row
        for name in sorted({row["document"] for row in rows})
        for row in _as_a_list(
            model,
            data / "documents" / name,
            [r | {"label": r["verdict"]} for r in rows if r["document"] == name],
            "position",
        )
    ]


def contractnli(model: treewise.Model, data: Path) -> list[Row]:
    """Every fourth contract. A third of those are put aside whole."""
    rows = read_rows(data / "grounded/eval/contractnli_dev.jsonl.gz")
    contracts = [list(own) for _, own in groupby(rows, lambda row: row["doc_id"])][::4]
    return [
        row | {"index": number}
        for number, own in enumerate(contracts)
        for row in _as_a_list(model, own[0]["premise"], own, "hypothesis")
    ]


def _as_a_list(model: treewise.Model, contract: Path | str, rows: list[Row], key: str) -> list[Row]:
    """A position that is skipped passes."""
    result = model.check(contract, "\n".join(f"- {row[key]}" for row in rows))
    verdicts = {claim.claim.line: claim.verdict for claim in result.claims}
    return [
        row | {"truth": _VERDICTS.get(row["label"], row["label"]), "said": said}
        for line, row in enumerate(rows, start=1)
        for said in [verdicts.get(line, "supported")]
    ]


def _outcome(is_clean: bool, is_passed: bool) -> Row:
    truth, said = ("supported" if each else "unsupported" for each in (is_clean, is_passed))
    return {"truth": truth, "said": said}


def figures(rows: list[Row]) -> Figures:
    """Supported against not, but for `same_verdict`, which tells contradicted from unsupported."""
    good, bad = ([r for r in rows if (r["truth"] == "supported") == x] for x in (True, False))
    alarms = sum(row["said"] != "supported" for row in good)
    passed = [row["truth"] for row in bad if row["said"] == "supported"]
    return {
        "rows": len(rows),
        "false_alarms": alarms,
        "let_through": len(passed),
        "contradicted_let_through": passed.count("contradicted"),
        "same_verdict": sum(row["said"] == row["truth"] for row in rows),
        "commonest_verdict": max(Counter(row["truth"] for row in rows).values()),
        "balanced_accuracy": percent(1 - fmean([alarms / len(good), len(passed) / len(bad)])),
    }


SETS = {each.__name__: each for each in (field_cases, chat_answers, positions, contractnli)}


def main(
    data: Path, sets: Annotated[list[str] | None, typer.Argument()] = None, model: str = "default"
) -> None:
    loaded = treewise.load(model)
    for name in sets or SETS:
        record("cases", recorded("cases") | {name: by_part(SETS[name](loaded, data), figures)})


if __name__ == "__main__":
    typer.run(main)
