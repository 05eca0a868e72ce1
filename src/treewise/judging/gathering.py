"""Collect the evidence on a batch of pairs, in one call of the parser and two of a network."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from treewise.judging.policy import CheckedProof, Example, check_proof, pairs_to_ask
from treewise.logic.evidence import NO_EVIDENCE, Evidence
from treewise.logic.prover import Prover
from treewise.model.config import LogicConfig
from treewise.results import Prediction
from treewise.syntax.parser import bundled_parser
from treewise.syntax.tidying import tidy

Estimator = Callable[[Sequence[Example]], list[Prediction]]


class Gathered(NamedTuple):
    """`pair` is as it was read, and `estimate` is None unless it is for the network to answer."""

    pair: Example
    checked: CheckedProof
    estimate: Prediction | None


def gather(
    examples: Sequence[Example],
    prover: Prover,
    network: Estimator,
    config: LogicConfig,
    *,
    fallback: Estimator | None = None,
    logic_only: bool = False,
) -> list[Gathered]:
    """The first call checks the proofs and reads the pairs that have none. Few need the second.

    A `fallback` takes the second call, with every pair that is open.
    """
    estimates: dict[Example, Prediction] = {}

    def ask(estimator: Estimator, pairs: Iterable[Example]) -> None:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in estimates]:
            estimates.update(zip(new, estimator(new), strict=True))

    pairs: list[Example] = [tidy(*example) for example in examples]
    found = list(zip(pairs, examine(pairs, prover), strict=True))
    wanted = [pairs_to_ask(pair, evidence, config) for pair, evidence in found]
    unproved = (pair for pair, evidence in found if evidence.grounds is None)
    ask(network, chain(*wanted, () if fallback or logic_only else unproved))
    # Each sees only its own questions, so that no answer depends on the rest of the batch.
    proofs = [
        check_proof(pair, evidence, {each: estimates[each] for each in asked}, config)
        for (pair, evidence), asked in zip(found, wanted, strict=True)
    ]
    if fallback:  # the calibration was fitted to the model's own network
        estimates.clear()
        proofs = [each if each.stands else each._replace(probabilities=None) for each in proofs]
    open_ones = [] if logic_only else [i for i, each in enumerate(proofs) if not each.stands]
    ask(fallback or network, (pairs[i] for i in open_ones))
    answers = {i: estimates[pairs[i]] for i in open_ones}
    return [Gathered(pair, proofs[i], answers.get(i)) for i, pair in enumerate(pairs)]


def examine(pairs: Sequence[Example], prover: Prover) -> list[Evidence]:
    """Only the pairs whose words leave hope of a proof are parsed."""
    hopeful = {i: pair for i, pair in enumerate(pairs) if prover.may_decide(*pair)}
    trees = bundled_parser().parse([*chain(*hopeful.values())]) if hopeful else []
    found = dict(zip(hopeful, map(prover.examine, trees[::2], trees[1::2]), strict=True))
    return [found.get(i, NO_EVIDENCE) for i in range(len(pairs))]
