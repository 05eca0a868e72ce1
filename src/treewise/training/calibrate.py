"""Fit, on the dev examples, how far to trust each kind of verdict of logic, and the network."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from treewise.data.labels import ENTAILMENT
from treewise.data.row import Text
from treewise.judging import policy
from treewise.judging.calibration import log_of_step, log_probabilities, verdict_kind
from treewise.judging.gathering import examine
from treewise.logic.evidence import Evidence, Grounds
from treewise.logic.prover import Prover
from treewise.model.batching import in_chunks
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.predictor import Predictor
from treewise.results import Prediction
from treewise.syntax.tidying import tidy
from treewise.training.rows import Example
from treewise.training.trainer import loss_and_hits

# Imagined examples of each verdict, right and wrong, that steady a small dev set.
_PRIOR_RIGHT, _PRIOR_WRONG = 9.0, 0.5
# How hard each parameter is pulled towards the value that it would have with no examples.
_PULL = 2.0
_DIGITS = 4


class _Row(NamedTuple):
    classes: tuple[int, ...]
    evidence: Evidence
    estimate: Prediction
    weakest_step: float
    is_near_miss: bool


def calibrate(
    predictor: Predictor, texts: Sequence[tuple[Text, ...]], classes: Sequence[tuple[int, ...]]
) -> LogicConfig:
    rows = list(_read(predictor, texts, classes))
    decided = [row for row in rows if row.evidence.grounds]
    undecided = [row for row in rows if not row.evidence.grounds]
    shares = _verdict_shares(decided)
    asked = [row for row in decided if row.evidence.grounds is not Grounds.GIVEN]
    fitted = _fit_network(undecided) if undecided else {}
    most = fitted.get("network_weight", 1.0)
    fitted |= _fit_verdicts(asked, shares, most) if asked else {"verdicts": shares}
    return LogicConfig(**fitted, near_miss_precision=_near_miss_precision(undecided))


def _read(
    predictor: Predictor, texts: Sequence[tuple[Text, ...]], classes: Sequence[tuple[int, ...]]
) -> Iterator[_Row]:
    prover = Prover()
    for chunk in in_chunks(zip(texts, classes, strict=True)):
        pairs: list[policy.Example] = [tidy(*map(predictor.read, pair)) for pair, _ in chunk]
        found = examine(pairs, prover)
        asked = list(dict.fromkeys([*pairs, *(q[:2] for each in found for q in each.questions)]))
        estimates = dict(zip(asked, predictor.predict(asked), strict=True))
        for (_, allowed), pair, evidence in zip(chunk, pairs, found, strict=True):
            weakest = min(policy.step_answers(evidence, estimates).values(), default=1.0)
            is_near_miss = policy.is_near_miss(pair, evidence)
            yield _Row(allowed, evidence, estimates[pair], weakest, is_near_miss)


def _near_miss_precision(rows: list[_Row]) -> float:
    """With one imagined wrong answer, so that a network is not trusted on no evidence."""
    left_open = (row for row in rows if not row.evidence.proof.rules_out_entailment)
    answered = [row for row in left_open if row.is_near_miss and row.estimate.label == ENTAILMENT]
    n_right = sum(LOGIC_LABELS.index(ENTAILMENT) in row.classes for row in answered)
    return round(n_right / (len(answered) + 1), _DIGITS)


def _verdict_shares(rows: list[_Row]) -> dict[str, Any]:
    """How often each label is right, for each verdict whatever its grounds."""
    counts = np.full((len(LOGIC_LABELS), len(LOGIC_LABELS)), _PRIOR_WRONG)
    for row in rows:
        verdict = LOGIC_LABELS.index(row.evidence.proof.verdict)
        classes = [verdict] if verdict in row.classes else list(row.classes)
        counts[verdict, classes] += 1 / len(classes)
    # The label of a prediction is always its likeliest one, whatever the dev set says.
    np.fill_diagonal(counts, counts.max(axis=1) + _PRIOR_RIGHT - _PRIOR_WRONG)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return dict(zip(LOGIC_LABELS, map(tuple, shares.tolist()), strict=True))


def _fit_verdicts(rows: list[_Row], shares: dict[str, Any], most: float) -> dict[str, Any]:
    """Each kind has a weight for the network and a bias for each label, near those of the rest.

    No weight is over `most`, since a network is no better beside a verdict than it is alone.
    """
    verdicts = {verdict_kind(row.evidence): row.evidence.proof.verdict for row in rows}
    kinds = sorted(verdicts)
    kind = torch.tensor([kinds.index(verdict_kind(row.evidence)) for row in rows])
    usual = _tensor([shares[verdicts[each]] for each in kinds]).log()
    is_verdict = _tensor([[label == verdicts[each] for label in LOGIC_LABELS] for each in kinds])
    pairs = _tensor([log_probabilities(row.estimate) for row in rows])
    steps = _tensor([[log_of_step(row.weakest_step)] for row in rows]) * is_verdict[kind]

    def logits(
        shared: torch.Tensor, own: torch.Tensor, step: torch.Tensor, biases: torch.Tensor
    ) -> torch.Tensor:
        say = (shared + own[kind]).sigmoid() * pairs + (shared + step).sigmoid() * steps
        return (usual + biases)[kind] + most * say

    shared, own, step, biases = _fit(logits, rows, (), (len(kinds), 1), (), usual.shape)
    weights = (most * (shared + own[:, 0]).sigmoid()).tolist()
    triples = map(tuple, (usual + biases).softmax(dim=1).tolist())
    return {
        "verdicts": shares | dict(zip(kinds, triples, strict=True)),
        "verdict_weights": dict(zip(kinds, weights, strict=True)),
        "step_weight": most * (shared + step).sigmoid().item(),
    }


def _fit_network(rows: list[_Row]) -> dict[str, Any]:
    """One weight for the network's log-probabilities, and a bias for each label."""
    pairs = _tensor([log_probabilities(row.estimate) for row in rows])
    log_weight, biases = _fit(lambda w, b: w.exp() * pairs + b, rows, (), (len(LOGIC_LABELS),))
    return {
        "network_weight": round(log_weight.exp().item(), _DIGITS),
        "network_bias": tuple(round(bias, _DIGITS) for bias in biases.tolist()),
    }


def _fit(
    logits: Callable[..., torch.Tensor], rows: list[_Row], *shapes: Sequence[int]
) -> list[torch.Tensor]:
    """Logistic regression, with parameters of these shapes that are pulled towards 0."""
    examples = [Example((), row.classes) for row in rows]
    parameters = [torch.zeros(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    optimizer = torch.optim.LBFGS(parameters, max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        penalty = _PULL * sum(parameter.square().sum() for parameter in parameters)
        total = loss_and_hits(logits(*parameters).log_softmax(dim=1), examples)[0] + penalty
        (mean := total / len(rows)).backward()
        return mean

    optimizer.step(loss)
    return [parameter.detach() for parameter in parameters]


def _tensor(values: Sequence[Any]) -> torch.Tensor:
    return torch.from_numpy(np.array(values, dtype=np.float64))
