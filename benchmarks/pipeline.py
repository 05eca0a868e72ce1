"""The bundled models from raw text to verdict, against the small DeBERTa."""

import compileall
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import treewise
from benchmarks import peers
from benchmarks.growth import TREEWISE, measure
from benchmarks.harness import (
    MNLI,
    SNLI_DEV,
    SNLI_TEST,
    Pair,
    Row,
    forget_texts,
    in_batches,
    read_pairs,
    seconds,
)

_N_ROUNDS, _N_WARMING, _N_ALONE, _N_STARTS = 3, 256, 100, 3
# A peer's time for a batch does not depend on the other batches, so it gets an even sample.
_N_THEIR_BATCHES = 12


def rows(data: Path, model: str | None, n_pairs: int) -> Iterator[Row]:
    ours = {"Default": treewise.load(model), "Fast": treewise.load("fast")}
    others = read_pairs(data / SNLI_DEV, 3 * _N_ALONE + _N_WARMING)
    theirs = peers.with_the_fastest(peers.TRANSFORMER, others[-peers.BATCH_SIZE :])
    for each in ours.values():
        each.predict(others[-_N_WARMING:])
    exact, rounded = (peer.predict([others[-64:]]) for peer in theirs.values())
    assert sum(map(int.__eq__, exact, rounded)) >= 60, "the two peers disagree"

    for corpus, path in (("SNLI", SNLI_TEST), ("MultiNLI", MNLI)):
        pairs = read_pairs(data / path, n_pairs)
        rates = _rates(pairs, ours, theirs)
        for name, peer in [*(("Default", peer) for peer in theirs), ("Fast", "transformers")]:
            yield Row(f"{name}, {corpus}", peer, rates[name], rates[peer])

    calls = ours["Default"].predict, lambda pairs: theirs["transformers"].predict([pairs])
    alone = others[: 3 * _N_ALONE : 3]  # no two with one premise
    latencies = ([seconds(partial(call, [pair])) for pair in alone] for call in calls)
    yield Row("Default, one pair", "transformers", *(1 / median(t) for t in latencies))


def _rates(
    pairs: Sequence[Pair], ours: dict[str, treewise.Model], theirs: dict[str, peers.Peer]
) -> dict[str, float]:
    """All take turns. A model starts each turn with no parse remembered."""
    every = theirs["transformers"].sorted_batches(pairs)
    batches = [
        every[int((n + 0.5) * len(every) / _N_THEIR_BATCHES)] for n in range(_N_THEIR_BATCHES)
    ]
    taken, done = Counter[str](), Counter[str]()
    for turn, part in enumerate(in_batches(pairs, -(-len(pairs) // _N_ROUNDS))):
        for name, model in ours.items():
            forget_texts()
            taken[name] += seconds(partial(model.predict, part))
            done[name] += len(part)
        for name, peer in theirs.items():
            share = batches[turn::_N_ROUNDS]
            taken[name] += seconds(partial(peer.predict, share))
            done[name] += sum(map(len, share))
    return {name: done[name] / taken[name] for name in done}


def cold_start(model: str | None) -> Iterator[Row]:
    """The slower case: the parser, the lexicon and the network are all needed."""
    compileall.compile_dir(Path(treewise.__file__).parent, quiet=1)  # as pip does
    pair = "The dog sleeps on the sofa.", "The dog sleeps on the floor."
    options = ["--model", model] if model else []
    commands = [*TREEWISE, "predict", *options], [sys.executable, "-c", peers.SCRIPT]
    rounds = [[measure(*command, *pair)[0] for command in commands] for _ in range(_N_STARTS)]
    rates = (1 / median(times) for times in zip(*rounds, strict=True))
    yield Row("`predict`, cold start", "a transformers script", *rates)
