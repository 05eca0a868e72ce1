"""Score the bundled model with and without its logic, or with a transformer behind the logic.

python -m recipes.score_default DATA [--fallback cross-encoder/nli-deberta-v3-xsmall]
"""

from pathlib import Path
from statistics import fmean

import typer

import treewise
from recipes.records import percent, record, summarise
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.syntax.tokeniser import tokenise

MED = "med/MED_half.tsv"
WORKING_TEXT = ["working_text.jsonl", "tests/logic/working_pairs_held_out.jsonl"]
FILES = [
    MED,
    "fragments/simple_test.jsonl.gz",
    "fragments/hard_test.jsonl.gz",
    "sick/SICK_trial.txt.gz",
    "sick/SICK_test_annotated.txt.gz",
    "snli/snli_1.0_dev.jsonl.gz",
    "snli/snli_1.0_test.jsonl.gz",
    "mnli/dev_matched.csv.gz",
    "tests/logic/working_pairs.jsonl",
    *WORKING_TEXT,
]
# A transformer is too slow for the large files on a CPU.
FALLBACK_FILES = [MED, "sick/SICK_trial.txt.gz", "mnli/dev_matched_parsed.jsonl.gz", *WORKING_TEXT]
NEGATION_WORDS = {"no", "not", "never", "nobody", "nothing", "none", "neither", "without"}


def describe(report: treewise.Report) -> dict[str, object]:
    others = (row for label, row in report.confusion.items() if label != "entailment")
    return summarise(report) | {
        "false_entailments": sum(row.get("entailment", 0) for row in others),
        "calibration_error": round(report.calibration_error, 3),
        "logic": {
            label: {"coverage": percent(score.coverage), "precision": percent(score.precision)}
            for label, score in report.logic.items()
        },
    }


def negation_and_length(path: Path) -> dict[str, float]:
    """Answer entailment if the hypothesis is longer exactly when the premise has a negation."""
    hits: dict[str, list[bool]] = {}
    for row in read_rows(make_source(path), n_texts=2):
        premise, hypothesis = row.texts
        is_negated = any(token.norm in NEGATION_WORDS for token in tokenise(premise))
        guess = (len(hypothesis) > len(premise)) == is_negated
        for tag in ("accuracy", *row.fields["genre"].split(":")):
            hits.setdefault(tag, []).append(guess == (row.label == ("entailment",)))
    return {tag: percent(fmean(right)) for tag, right in hits.items() if len(right) > 100}


def polarity(path: Path) -> dict[str, float]:
    gold = [line.split() for line in path.read_text().splitlines() if line.strip()]
    found = treewise.load().polarity([" ".join(word[:-1] for word in words) for words in gold])
    marks = [
        (word[-1], token.mark)
        for words, marked in zip(gold, found, strict=True)
        for word, token in zip(words, marked.tokens, strict=True)
    ]
    return {
        "tokens": len(marks),
        "accuracy": percent(fmean(expected == mark for expected, mark in marks)),
        "all_upward": percent(fmean(expected == "↑" for expected, _ in marks)),
    }


def main(data: Path, fallback: str | None = None) -> None:
    model, alone = (treewise.load(fallback=fallback, logic=logic) for logic in (True, False))
    scores = {}
    for name in FALLBACK_FILES if fallback else FILES:
        path = Path(name) if name.startswith("tests/") else data / name
        scores[name] = describe(model.evaluate(path)) | {"alone": summarise(alone.evaluate(path))}
    if not fallback:
        scores["negation_and_length"] = negation_and_length(data / MED)
        scores["polarity/gold.txt"] = polarity(data / "polarity/gold.txt")
    record("fallback" if fallback else "default-model", scores)


if __name__ == "__main__":
    typer.run(main)
