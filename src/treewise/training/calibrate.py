"""Fit, on the dev examples, how far to trust each verdict of logic and the network elsewhere."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch

from treewise.data.row import Text
from treewise.judging.calibration import verdict_kind
from treewise.judging.gathering import gather
from treewise.logic.prover import Prover
from treewise.model.batching import in_chunks
from treewise.model.config import LOGIC_LABELS, LogicConfig
from treewise.model.predictor import Predictor
from treewise.results import Proof
from treewise.training.rows import Example
from treewise.training.trainer import loss_and_hits

# Imagined examples of each kind of verdict, right and wrong, that steady a small dev set.
_PRIOR_RIGHT, _PRIOR_WRONG = 9.0, 0.5
_PULL_TOWARDS_THE_RAW_NETWORK = 2.0
_DIGITS = 4


def calibrate(
    predictor: Predictor, texts: Sequence[tuple[Text, ...]], classes: Sequence[tuple[int, ...]]
) -> LogicConfig:
    # A transformer that reads both texts at once knows enough to check a proof.
    raw = LogicConfig(checks_proofs=predictor.config.network.reading == "together")
    prover = Prover()
    decided, undecided = [], []
    for rows in in_chunks(zip(texts, classes, strict=True)):
        pairs = [tuple(map(predictor.read, pair)) for pair, _ in rows]
        chunk = [Example((), allowed) for _, allowed in rows]
        gathered = gather(pairs, prover, predictor.predict, raw)
        for example, (_, checked, estimate) in zip(chunk, gathered, strict=True):
            if estimate is None:
                decided.append((example, checked.proof))
            else:
                undecided.append((example, list(estimate.probabilities.values())))
    config = raw.model_copy(update={"verdicts": _verdict_shares(decided)})
    return config.model_copy(update=_fit_network(undecided)) if undecided else config


def _verdict_shares(decided: list[tuple[Example, Proof]]) -> dict[str, Any]:
    counts: dict[str, list[float]] = defaultdict(lambda: [_PRIOR_WRONG] * len(LOGIC_LABELS))
    verdicts = {}
    for example, proof in decided:
        kind, verdict = verdict_kind(proof), LOGIC_LABELS.index(proof.verdict)
        verdicts[kind] = verdict
        classes = (verdict,) if verdict in example.classes else example.classes
        for label in classes:
            counts[kind][label] += 1 / len(classes)
    for kind, verdict in verdicts.items():
        # The label of a prediction is always its likeliest one, whatever the dev set says.
        counts[kind][verdict] = max(counts[kind]) + _PRIOR_RIGHT - _PRIOR_WRONG
    return {kind: tuple(count / sum(row) for count in row) for kind, row in sorted(counts.items())}


def _fit_network(undecided: list[tuple[Example, list[float]]]) -> dict[str, object]:
    """Logistic regression on the network's log-probabilities, with a bias for each label."""
    examples, raw = zip(*undecided, strict=True)
    logits = torch.tensor(raw, dtype=torch.float64).clamp_min(1e-12).log()
    log_weight = torch.zeros((), dtype=torch.float64, requires_grad=True)
    biases = torch.zeros(len(LOGIC_LABELS), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([log_weight, biases], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        fitted = (log_weight.exp() * logits + biases).log_softmax(dim=1)
        penalty = _PULL_TOWARDS_THE_RAW_NETWORK * (log_weight.square() + biases.square().sum())
        total = (loss_and_hits(fitted, examples)[0] + penalty) / len(examples)
        total.backward()
        return total

    optimizer.step(loss)
    return {
        "network_weight": round(log_weight.exp().item(), _DIGITS),
        "network_bias": tuple(round(bias, _DIGITS) for bias in biases.tolist()),
    }
