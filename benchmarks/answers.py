"""`check` of real answers, from raw text to result, against ModernBERT on the same words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import treewise
from benchmarks import peers
from benchmarks.harness import Pair, Row, forget_texts, in_batches, seconds
from recipes.parts import read_rows

RAGTRUTH = "grounded/eval/ragtruth_test_half.jsonl.gz"
_N_ANSWERS, _N_ROUNDS, _N_WARMING = 24, 3, 4

Record = dict[str, str]


def rows(data: Path, model: str | None) -> Iterator[Row]:
    """A peer reads one answer at a time, since on a CPU a batch would only add padding."""
    every = read_rows(data / RAGTRUTH)
    chosen = every[:: len(every) // (_N_ANSWERS + _N_WARMING)][: _N_ANSWERS + _N_WARMING]
    records = [{key: row[key] for key in ("source", "answer", "question")} for row in chosen]
    warming, timed = records[:_N_WARMING], records[_N_WARMING:]
    theirs = peers.with_the_fastest(peers.TOKEN_CLASSIFIER, [_pair(warming[0])])
    ours = treewise.load(model)
    ours.check_rows(warming)
    taken = Counter[str]()
    for part in in_batches(timed, _N_ANSWERS // _N_ROUNDS):
        for way, size in (("in bulk", len(part)), ("one at a time", 1)):
            forget_texts()
            taken[way] += seconds(partial(_check, ours, in_batches(part, size)))
        for name, peer in theirs.items():
            taken[name] += seconds(partial(peer.predict, [[_pair(row)] for row in part]))
    for way in ("in bulk", "one at a time"):
        for name in theirs:
            rates = (len(timed) / taken[each] for each in (way, name))
            yield Row(f"`check`, {way}", f"ModernBERT, {name}", *rates)


def _check(model: treewise.Model, batches: Sequence[Sequence[Record]]) -> None:
    for batch in batches:
        model.check_rows(batch)


def _pair(row: Record) -> Pair:
    return f"{row['question'] or ''} {row['source']}", row["answer"]
