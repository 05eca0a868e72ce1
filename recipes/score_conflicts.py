"""Score `conflicts` beside word overlap.

python -m recipes.score_conflicts DATA [--statements 1000]
"""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from pathlib import Path

import typer

import treewise
from recipes.parts import Figures, Row, by_part, plain_words, read_rows
from recipes.records import record
from treewise.documents.words import content_stems, numbers_in
from treewise.english.words import NEGATIVE_WORDS
from treewise.reading.formats import read_document

POLICIES = ("github-terms", "github-acceptable-use")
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
    written = tomllib.loads(Path(__file__).with_name("planted_conflicts.toml").read_text("utf-8"))
    for index, (first, second) in enumerate(written["pairs"]):
        yield {"kind": "written", "statement": second, "against": [first], "index": index}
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


def score_conflicts(model: treewise.Model, data: Path, n_statements: int) -> Figures:
    """Every conflict between two real statements counts as false.

    A planted statement often contradicts others than its own, so those pairs are counted apart.
    """
    real = list(islice(real_statements(data), n_statements))
    planted = list(plantings(data, real))
    own = (text for row in planted for text in (row["statement"], *row["against"]))
    statements = list(dict.fromkeys([*real, *own]))
    random.Random(0).shuffle(statements)
    found = model.conflicts("\n\n".join(statements)).conflicts
    reported = {
        "treewise": [
            (statements[c.first.line // 2], statements[c.second.line // 2]) for c in found
        ],
        "word_overlap": list(overlapping_conflicts(statements)),
    }
    plants = {frozenset((row["statement"], each)) for row in planted for each in row["against"]}

    def is_found(row: Row, pairs: list[tuple[str, str]]) -> bool:
        return any({row["statement"], other} == set(p) for other in row["against"] for p in pairs)

    def score(part: list[Row]) -> Figures:
        kinds = {row["kind"]: [r for r in part if r["kind"] == row["kind"]] for row in planted}
        return {"planted": {kind: len(rows) for kind, rows in kinds.items()}} | {
            system: {kind: sum(is_found(r, pairs) for r in rows) for kind, rows in kinds.items()}
            for system, pairs in reported.items()
        }

    def unplanted(pairs: list[tuple[str, str]]) -> Figures:
        others = set(map(frozenset, pairs)) - plants
        n_false = sum(pair.isdisjoint(row["statement"] for row in planted) for pair in others)
        return {"false": n_false, "with_a_planted_statement": len(others) - n_false}

    others = {system: unplanted(pairs) for system, pairs in reported.items()}
    return {"real_statements": len(real), "other_conflicts": others} | by_part(planted, score)


def main(data: Path, statements: int = 1000) -> None:
    record("conflicts", score_conflicts(treewise.load(), data, statements))


if __name__ == "__main__":
    typer.run(main)
