"""Collect the evidence on a batch of pairs, in one call of the parser and two of a network."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from treewise.judging.policy import (
    CheckedProof,
    Example,
    check_proof,
    needs_estimate,
    network_answers,
    questions_to_ask,
)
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
    """The first call checks the proofs, and the second reads the pairs that they leave open.

    A `fallback` takes the second call.
    """
    estimates: dict[Example, Prediction] = {}

    def ask(estimator: Estimator, pairs: Iterable[Example]) -> None:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in estimates]:
            estimates.update(zip(new, estimator(new), strict=True))

    def checked(pair: Example, evidence: Evidence) -> CheckedProof:
        asked = questions_to_ask(evidence, config)
        answers = {q: estimates[q[:2]].probabilities[q.expected] for q in asked}
        return check_proof(pair, evidence, answers)

    pairs: list[Example] = [tidy(*example) for example in examples]
    evidences = _examine(pairs, prover)
    ask(network, (q[:2] for each in evidences for q in questions_to_ask(each, config)))
    proofs = list(map(checked, pairs, evidences))
    open_ones = [] if logic_only else [i for i, each in enumerate(proofs) if needs_estimate(each)]
    if fallback:
        estimates.clear()
    ask(fallback or network, (pairs[i] for i in open_ones))
    answers = {
        i: estimates[pairs[i]] for i in open_ones if network_answers(proofs[i], estimates[pairs[i]])
    }
    return [Gathered(pair, proofs[i], answers.get(i)) for i, pair in enumerate(pairs)]


def _examine(pairs: Sequence[Example], prover: Prover) -> list[Evidence]:
    """Only the pairs whose words leave hope of a proof are parsed."""
    hopeful = {i: pair for i, pair in enumerate(pairs) if prover.may_decide(*pair)}
    trees = bundled_parser().parse([*chain(*hopeful.values())]) if hopeful else []
    found = dict(zip(hopeful, map(prover.examine, trees[::2], trees[1::2]), strict=True))
    return [found.get(i, NO_EVIDENCE) for i in range(len(pairs))]
