"""Score `conflicts` beside word overlap, and show what other thresholds would give.

python -m recipes.score_conflicts DATA [--statements 1000]
"""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, starmap
from pathlib import Path
from unittest.mock import patch

import typer

import treewise
from recipes.parts import Figures, Row, by_part, plain_words, read_rows
from recipes.records import record
from treewise.documents.asking import Ask, Pair, asking
from treewise.documents.conflicts import candidates, conflicts
from treewise.documents.subjects import assertions
from treewise.documents.words import content_stems, numbers_in
from treewise.english.words import NEGATIVE_WORDS
from treewise.findings import Span
from treewise.judging import conflicts as policy
from treewise.judging.comparison import Judgement
from treewise.reading.formats import read_document

POLICIES = ("github-terms", "github-acceptable-use")
WRITTEN = tomllib.loads(Path(__file__).with_name("planted_conflicts.toml").read_text("utf-8"))
_CONFLICT_THRESHOLDS = (0.6, 0.7, 0.75, 0.8, 0.85, 0.9)
_N_PLANTED_BY_RULE = 30
_HIGH_OVERLAP = 0.5
_REVERSALS = [
    (r"\b(may|will|must|is|are|do|does) not\b", r"\1"),
    (r"\b\d+(?= (days|months|years|million)\b)", lambda number: str(3 * int(number[0]))),
    (r"^(You|We|GitHub) (may|will|must|are|is)\b", r"\1 \2 not"),
]


def sentences(text: str | Path) -> list[str]:
    return [statement.reading for statement in read_document(text).statements]


def real_statements(data: Path) -> Iterator[str]:
    """One company's policies, then news and abstracts, so that few conflict by nature.

    Table rows are left out, since shuffling would take them from their table.
    """
    others = read_rows(data / "eval/summedits.jsonl.gz")
    texts = [
        *(row["source"] for row in read_rows(data / "documents/claims.jsonl")),
        *(data / f"documents/{name}.new.md" for name in POLICIES),
        *(r["premise"] for kind in ("news", "scitldr") for r in others if r["kind"] == kind),
    ]
    found = (s for text in dict.fromkeys(texts) for s in read_document(text).statements)
    kept = (
        s for s in found if s.is_assertion and s.kind != "row" and len(content_stems(s.reading)) > 2
    )
    return iter(dict.fromkeys(s.reading for s in kept))


def plantings(data: Path, real: Sequence[str]) -> Iterator[Row]:
    """Each is a `statement` to plant, and the statements of which it contradicts at least one."""
    for row in read_rows(data / "documents/claims.jsonl"):
        if row["label"] == "contradicted":
            against = sentences(row["source"])
            yield {"kind": "claims", "statement": row["claim"], "against": against} | row
    for kind in ("written", "reworded"):
        for index, (first, second) in enumerate(WRITTEN[kind]):
            yield {"kind": kind, "statement": second, "against": [first], "index": index}
    reversed_ones = [
        (statement, other)
        for statement in real
        for other in (re.sub(*rule, statement, count=1) for rule in _REVERSALS)
        if other != statement and len(statement.split()) <= 30
    ]
    chosen = random.Random(0).sample(sorted(dict(reversed_ones).items()), _N_PLANTED_BY_RULE)
    for index, (first, second) in enumerate(chosen):
        yield {"kind": "by_rule", "statement": second, "against": [first], "index": index}


def overlapping_conflicts(statements: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The baseline: half of their words in common, and another negation or number."""
    stems = {statement: content_stems(statement) for statement in statements}

    def marks(statement: str) -> tuple[bool, set[str]]:
        words = plain_words(statement)
        return NEGATIVE_WORDS.isdisjoint(words), set(numbers_in(words))

    for first, second in combinations(statements, 2):
        shared, both = stems[first] & stems[second], stems[first] | stems[second]
        if len(shared) >= _HIGH_OVERLAP * len(both) and marks(first) != marks(second):
            yield first, second


def remembering(ask: Ask) -> Ask:
    """So that another threshold costs no time."""
    answers: dict[Pair, Judgement] = {}

    def remembered(pairs: Sequence[Pair]) -> list[Judgement]:
        new = [pair for pair in pairs if pair not in answers]
        answers.update(zip(new, ask(new), strict=True))
        return [answers[pair] for pair in pairs]

    return remembered


def n_found(planted: Sequence[Row], pairs: Iterable[Pair]) -> Figures:
    """For each kind of plant."""
    reported = set(map(frozenset, pairs))
    counts = dict.fromkeys((row["kind"] for row in planted), 0)
    for row in planted:
        counts[row["kind"]] += any({row["statement"], each} in reported for each in row["against"])
    return counts


def n_unplanted(planted: Sequence[Row], pairs: Iterable[Pair]) -> Figures:
    """Every conflict between two real statements counts as false.

    A written statement often contradicts others than its own, so those pairs are counted apart.
    """
    plants = {frozenset((row["statement"], each)) for row in planted for each in row["against"]}
    others = set(map(frozenset, pairs)) - plants
    written = {row["statement"] for row in planted} | {pair[0] for pair in WRITTEN["reworded"]}
    n_false = sum(pair.isdisjoint(written) for pair in others)
    return {"false": n_false, "with_a_planted_statement": len(others) - n_false}


def score_planted(ask: Ask, data: Path, n_statements: int) -> Figures:
    """`candidates` are the plants that reach the judge, whatever it then says."""
    real = list(islice(real_statements(data), n_statements))
    planted = list(plantings(data, real))
    own = (text for row in planted for text in (row["statement"], *row["against"]))
    statements = list(dict.fromkeys([*real, *own]))
    random.Random(0).shuffle(statements)
    document = read_document("\n\n".join(statements))

    def as_written(first: Span, second: Span) -> Pair:
        return statements[first.line // 2], statements[second.line // 2]

    def reported() -> list[Pair]:
        return [as_written(c.first, c.second) for c in conflicts([document], ask).conflicts]

    def at_threshold(threshold: float) -> Figures:
        with patch.object(policy, "SURE_OF_A_CONFLICT", threshold):
            pairs = reported()
        return by_part(planted, partial(n_found, pairs=pairs))["tuning"] | n_unplanted(
            planted, pairs
        )

    def score(part: list[Row]) -> Figures:
        sizes = {
            "planted": Counter(row["kind"] for row in part),
            "candidates": n_found(part, asked),
        }
        return sizes | {system: n_found(part, pairs) for system, pairs in systems.items()}

    batches = candidates(assertions(document))
    asked = [as_written(a.span, b.span) for batch in batches for a, b in batch.values()]
    systems = {"treewise": reported(), "word_overlap": list(overlapping_conflicts(statements))}
    return {
        "real_statements": len(real),
        "pairs": len(asked),
        "other_conflicts": {name: n_unplanted(planted, pairs) for name, pairs in systems.items()},
        **by_part(planted, score),
        "SURE_OF_A_CONFLICT": {each: at_threshold(each) for each in _CONFLICT_THRESHOLDS},
    }


def has_a_conflict(text: str, ask: Ask, suffix: str = ".md") -> bool:
    document = read_document(treewise.Upload(f"text{suffix}", text.encode()))
    return bool(conflicts([document], ask).conflicts)


def score_small_documents(ask: Ask, data: Path) -> Figures:
    """Those that are answered rightly, of those with a conflict and those with none."""
    field = [r for r in read_rows(data / "documents/field_cases.jsonl") if r["job"] == "conflicts"]
    written = [
        {"text": text, "suffix": ".md", "expect": expect, "index": index}
        for expect, texts in WRITTEN["small"].items()
        for index, text in enumerate(texts)
    ]

    def score(rows: list[Row]) -> Figures:
        sizes, right = Counter(row["expect"] for row in rows), Counter[str]()
        for row in rows:
            answer = "conflict" if has_a_conflict(row["text"], ask, row["suffix"]) else "none"
            right[row["expect"]] += answer == row["expect"]
        return {expect: f"{right[expect]} of {size}" for expect, size in sizes.items()}

    return {"field_cases": score(field)} | by_part(written, score)


def score_headings(ask: Ask) -> Figures:
    """Two prices should conflict under topics, and not under cases."""
    form = "# {}\nThe fee is $15.\n# {}\nThe fee is $20."
    texts = {kind: list(starmap(form.format, pairs)) for kind, pairs in WRITTEN["headings"].items()}
    found = {kind: sum(has_a_conflict(text, ask) for text in own) for kind, own in texts.items()}
    return {"headings": {kind: f"{found[kind]} of {len(texts[kind])}" for kind in texts}}


def score_twins(ask: Ask) -> Figures:
    def both(form: str) -> str:
        return "\n\n".join(re.sub(r"<(.*)\|(.*)>", choice, form) for choice in (r"\1", r"\2"))

    texts = {kind: list(map(both, forms)) for kind, forms in WRITTEN["twins"].items()}
    return _swept("SURE_OF_TWINS", (0.25, 0.35, 0.5, 0.6, 0.7, 0.85), texts, ask)


def _swept(
    name: str, thresholds: Sequence[float], texts: dict[str, list[str]], ask: Ask
) -> Figures:
    """At each threshold, in how many texts of each kind a conflict is found."""

    def at_threshold(threshold: float) -> Figures:
        with patch.object(policy, name, threshold):
            return {
                kind: f"{sum(has_a_conflict(text, ask) for text in group)} of {len(group)}"
                for kind, group in texts.items()
            }

    return {name: {each: at_threshold(each) for each in thresholds}}


def main(data: Path, statements: int = 1000) -> None:
    ask = remembering(asking(treewise.load()._judge))
    small = {"small_documents": score_small_documents(ask, data)}
    swept = score_headings(ask) | score_twins(ask)
    record("conflicts", score_planted(ask, data, statements) | swept | small)


if __name__ == "__main__":
    typer.run(main)
