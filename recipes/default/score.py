"""Score the bundled models beside their networks alone and the transformer that was the start.

python -m recipes.default.score DATA [SYSTEM...]
"""

from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated

import typer

import treewise
from recipes.default.mix import changed_words
from recipes.default.sets import MED, OWN_PAIRS, SETS, read_set
from recipes.default.start import TRANSFORMER
from recipes.records import percent, record, summarise
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.syntax.tokeniser import tokenise

# What `treewise.load` is given for each.
SYSTEMS = {
    "default": {},
    "network": {"logic": False},
    "deberta": {"model": "fast", "fallback": TRANSFORMER, "logic": False},
    "fast": {"model": "fast"},
}
MINIMAL_PAIRS = (OWN_PAIRS, "sick/SICK_test_annotated.txt.gz", "eval/conjnli_dev.jsonl.gz")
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


def marked_phrases(data: Path) -> dict[str, float]:
    """On minimal pairs that the network rejects: do its phrases hold the words that changed?

    The baseline marks as many characters, at a random place.
    """
    rows = [row for name in MINIMAL_PAIRS for row in read_set(data, name) if changed_words(row)]
    rng, hits, shares, by_chance = Random(0), [], [], []
    for row, prediction in zip(rows, treewise.load(logic=False).predict(rows), strict=True):
        if prediction.label != "entailment":
            ((start, end),), text = changed_words(row), row["hypothesis"]
            changed = {n for n in range(start, end) if text[n].isalnum()}
            marked = {n for phrase in prediction.phrases for n in range(phrase.start, phrase.end)}
            first = rng.randint(0, len(text) - len(marked))
            hits.append(2 * len(changed & marked) >= len(changed))
            by_chance.append(2 * sum(0 <= n - first < len(marked) for n in changed) >= len(changed))
            shares.append(len(marked) / len(text))
    figures = {"holds_the_change": hits, "by_chance": by_chance, "share_marked": shares}
    return {"pairs": len(hits)} | {name: percent(fmean(each)) for name, each in figures.items()}


def score(data: Path, model: treewise.Model) -> dict[str, object]:
    return {name: describe(model.evaluate(read_set(data, name), by=["part"])) for name in SETS}


def main(data: Path, systems: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for system in systems or SYSTEMS:
        scores = score(data, treewise.load(**SYSTEMS[system]))
        if system == "default":
            scores["negation_and_length"] = negation_and_length(data / MED)
            scores["phrases"] = marked_phrases(data)
            scores["polarity/gold.txt"] = polarity(data / "polarity/gold.txt")
        record(f"scores-{system}", scores)


if __name__ == "__main__":
    typer.run(main)
