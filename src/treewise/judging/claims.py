"""Whether a claim is supported, from the phrase head's labels and from verdicts on pairs.

1. A proved contradiction stands, unless another passage proves the claim.
2. Otherwise a claim is as well supported as its worst word. A model that has no phrase head
   takes the passage from which the claim follows best.
3. A proof that the claim follows adds to the odds. It does not settle them, since it has seen one
   sentence, and not the question or the rest of the source.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treewise.data.answers import CONTRADICTED, NO_CLAIM, SUPPORTED, UNSUPPORTED, WRONG, verdict_of
from treewise.data.labels import CONTRADICTION, ENTAILMENT
from treewise.edits.describe import listed
from treewise.findings import ClaimVerdict, Source
from treewise.judging.comparison import chance
from treewise.logic.proof.reasons import quote
from treewise.model.config import SupportConfig
from treewise.model.marking import Part
from treewise.model.phrases import WordLabels, doubts, is_word, most_informative, wrong_spans
from treewise.results import Prediction
from treewise.syntax.sentence import Sentence

LEAST_SUPPORT = 0.5

_SMALLEST = 1e-9


class MarkedClaim(NamedTuple):
    words: Sentence
    labels: WordLabels


class ClaimJudgement(NamedTuple):
    """`spans` are the wrong characters, and `passage` the number of one that decided alone."""

    verdict: ClaimVerdict
    support: float
    confidence: float
    source: Source
    reason: str
    spans: Sequence[tuple[int, int]] = ()
    passage: int | None = None


def calibrated(labels: WordLabels, config: SupportConfig) -> WordLabels:
    weights = np.maximum(labels, _SMALLEST) ** config.weight
    weights[:, WRONG] *= np.exp(config.bias)
    return weights / weights.sum(axis=1, keepdims=True)


def marked_claim(text: Sentence, parts: Sequence[Part], words: range) -> MarkedClaim:
    """These words of a text, as they stand to the window that has most to say of them."""

    def chosen() -> Iterator[WordLabels]:
        for start, windows in parts:
            own = [w[max(words.start - start, 0) : max(words.stop - start, 0)] for w in windows]
            yield most_informative(own)

    tokens = text.tokens[words.start : words.stop]
    return MarkedClaim(Sentence(text.text, tokens), np.concatenate(list(chosen())))


def claims_nothing(claim: MarkedClaim) -> bool:
    """Whether every word is labelled as no claim, as in a greeting or "I don't know"."""
    return bool(
        (claim.labels[list(map(is_word, claim.words.tokens))].argmax(axis=1) == NO_CLAIM).all()
    )


def judge_claim(
    claim: MarkedClaim | None,
    pairs: Sequence[Prediction],
    config: SupportConfig,
    min_confidence: float = 0.0,
) -> ClaimJudgement:
    """`pairs` has the verdict on the claim against each of its nearest passages."""
    proved = {p.label: n for n, p in reversed(list(enumerate(pairs))) if p.source == "logic"}
    claim = claim and claim._replace(labels=calibrated(claim.labels, config))
    spans = wrong_spans(claim.words.tokens, claim.labels) if claim else []
    if CONTRADICTION in proved and ENTAILMENT not in proved:
        proof = pairs[proved[CONTRADICTION]]
        support = _chance(proof, SUPPORTED)
        return ClaimJudgement(
            "contradicted",
            support,
            proof.confidence,
            "logic",
            proof.reason,
            spans,
            proved[proof.label],
        )
    if claim is None:
        return _by_pairs(pairs, max(LEAST_SUPPORT, min_confidence))

    worst = claim.labels[doubts(claim.labels).argmax()]
    log_odds = _log_odds(worst[SUPPORTED] + worst[NO_CLAIM])
    passage = proved.get(ENTAILMENT) if CONTRADICTION not in proved else None
    log_odds += 0 if passage is None else _log_odds(pairs[passage].confidence)
    support = 1 / (1 + math.exp(-log_odds))
    if support >= max(LEAST_SUPPORT, min_confidence):
        source: Source = "network" if passage is None else "logic"
        return ClaimJudgement(
            "supported", support, support, source, _says_so(support), passage=passage
        )
    quotes = listed([quote(claim.words.text[start:end]) for start, end in spans], ", ") or "this"
    against = (1 - support) * worst[CONTRADICTED] / (worst[CONTRADICTED] + worst[UNSUPPORTED])
    if against > max(1 - support - against, min_confidence):
        reason = f"The source conflicts with {quotes}."
        return ClaimJudgement("contradicted", support, float(against), "network", reason, spans)
    reason = f"The sources do not support {quotes}."
    return ClaimJudgement("unsupported", support, 1 - support, "network", reason, spans)


def judge_literal(text: str, source: str) -> ClaimJudgement:
    """Code, a formula or another language gets no judgement: each line is in the source, or not."""
    lines = (re.escape(" ".join(line.split())) for line in text.splitlines() if line.strip())
    # Whole, so that "timeout = 30" is not found in "timeout = 300" or "timeout = 30.5".
    if all(re.search(rf"(?<![\w./-]){line}(?![./-]?\w)", source) for line in lines):
        return ClaimJudgement("supported", 1, 1, "text", "The source has exactly this.")
    reason = "This is not English prose, and the sources do not have it exactly."
    return ClaimJudgement("unsupported", 0, 1, "text", reason)


def _by_pairs(pairs: Sequence[Prediction], least_support: float) -> ClaimJudgement:
    if not pairs:
        return ClaimJudgement(
            "unsupported", 0, 1, "text", "No sentence of the sources shares a word with it."
        )
    best, worst = (
        max(range(len(pairs)), key=[_chance(each, label) for each in pairs].__getitem__)
        for label in (SUPPORTED, CONTRADICTED)
    )
    support, against = _chance(pairs[best], SUPPORTED), _chance(pairs[worst], CONTRADICTED)
    if support >= least_support:
        return ClaimJudgement(
            "supported", support, support, pairs[best].source, _says_so(support), (), best
        )
    if against >= least_support:
        reason = "The source says otherwise."
        return ClaimJudgement(
            "contradicted", support, against, pairs[worst].source, reason, (), worst
        )
    reason = "The sources do not say this."
    return ClaimJudgement("unsupported", support, 1 - support, pairs[best].source, reason)


def _says_so(support: float) -> str:
    return "The source says so." if support >= 0.8 else "The source probably says so."


def _chance(prediction: Prediction, label: int) -> float:
    """The probability of the model's labels that mean this phrase label, or 0 if it abstained."""
    names = (name for name in prediction.probabilities if verdict_of((name,)) == (label,))
    return sum(chance(prediction, name) for name in names)


def _log_odds(probability: float) -> float:
    return math.log(max(probability, _SMALLEST) / max(1 - probability, _SMALLEST))
