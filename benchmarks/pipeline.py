"""The default model from raw text, against a small transformer."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import treewise
from benchmarks.harness import Row, seconds

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"
_THEIR_SHARE, _N_ALONE, _N_WARMING = 10, 200, 256


def rows(pairs: list[tuple[str, str]], others: list[tuple[str, str]], device: str) -> Iterator[Row]:
    """Each pair is met once, as the model remembers parses. `others` are for the single calls."""
    ours = treewise.load(device=device)
    # This runs the transformer alone, in length-sorted batches of 32.
    theirs = treewise.load(fallback=TRANSFORMER, logic=False, device=device)
    for model in (ours, theirs):
        model.predict(others[-_N_WARMING:])

    # The transformer's rate does not depend on the neighbours, so it gets every tenth pair.
    sample = pairs[::_THEIR_SHARE]
    rates = (
        len(each) / seconds(partial(m.predict, each))
        for m, each in ((ours, pairs), (theirs, sample))
    )
    yield Row("Default model, SNLI test", "DeBERTa", *rates)

    alone = others[: 3 * _N_ALONE : 3]  # no two with one premise
    latencies = ([seconds(partial(m.predict, [pair])) for pair in alone] for m in (ours, theirs))
    yield Row("Default model, one pair at a time", "DeBERTa", *(1 / median(t) for t in latencies))
