"""Whether a claim is supported, from the phrase head's labels and from verdicts on pairs.

1. A proved contradiction stands, unless the claim is proved under another heading.
2. Otherwise a claim is as well supported as its worst word. A model that has no phrase head
   takes the passage from which the claim follows best.
3. A proof, or the pair head's second look at the nearest passage, moves the odds. Neither has seen
   the rest of the source, so neither removes a conflict that the phrase head found elsewhere.
4. No claim is supported that surely conflicts with a rival statement on its subject.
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
from treewise.judging.conflicts import SURE_OF_A_CONFLICT, contradiction
from treewise.judging.reasons import with_facts_of
from treewise.logic.proof.reasons import quote
from treewise.model.config import SupportConfig
from treewise.model.marking import Part
from treewise.model.phrases import WordLabels, doubts, is_word, most_informative, wrong_spans
from treewise.results import Prediction
from treewise.syntax.sentence import Sentence

LEAST_SUPPORT = 0.5

_SURE = 0.8
_BEYOND_DOUBT = 0.9  # no second look would undo this much support
_SECOND_LOOK_WEIGHT = 0.4
_FEWEST_WORDS_OF_A_HYPOTHESIS = 4
_SHORT_SOURCE, _LONG_SOURCE = 64, 512  # word pieces; beyond these, length changes nothing
_SMALLEST = 1e-9
_DISAGREEMENT = "The sources disagree: one place says so, and another denies it."


class MarkedClaim(NamedTuple):
    """`source_size` counts the word pieces that it was read against."""

    words: Sentence
    labels: WordLabels
    source_size: int = 0


class Rival(NamedTuple):
    """The numbers of a claim's nearest passage and of a rival, and that one's judgements."""

    nearest: int
    other: int
    forward: Prediction
    backward: Prediction

    @property
    def conflict(self) -> float:
        return contradiction((self.forward, self.backward))


class ClaimEvidence(NamedTuple):
    """What is known of a claim. The lists follow its nearest passages, the best first.

    Attributes:
        marked: None for a model without a phrase head.
        pairs: Whether the claim follows from each. Beside the phrase head, only logic is asked.
        headings: Those of each passage.
        estimates: The pair head's, for as many as `n_second_looks` asks for.
        rivals: The passages that are like the claim, and may undo the nearest.
    """

    marked: MarkedClaim | None
    pairs: Sequence[Prediction] = ()
    headings: Sequence[frozenset[str | None]] = ()
    estimates: Sequence[Prediction] = ()
    rivals: Sequence[Rival] = ()


class ClaimJudgement(NamedTuple):
    """A verdict on a claim.

    Attributes:
        spans: The wrong characters.
        passage: The number of the passage to quote.
        prediction: The verdict on that pair, if it decided alone.
        rival: Where the sources disagree, the number of the passage that supports the claim.
    """

    verdict: ClaimVerdict
    support: float
    confidence: float
    source: Source
    reason: str
    spans: Sequence[tuple[int, int]] = ()
    passage: int = 0
    prediction: Prediction | None = None
    rival: int | None = None


def calibrated(claim: MarkedClaim, config: SupportConfig) -> WordLabels:
    doublings = math.log2(min(max(claim.source_size, _SHORT_SOURCE), _LONG_SOURCE) / _SHORT_SOURCE)
    weights = np.maximum(claim.labels, _SMALLEST) ** config.weight
    weights[:, WRONG] *= np.exp(doublings * np.array(config.length_bias))
    return weights / weights.sum(axis=1, keepdims=True)


def marked_claim(text: Sentence, parts: Sequence[Part], words: range) -> MarkedClaim:
    """These words of a text, as they stand to the window that has most to say of them."""

    def chosen() -> Iterator[WordLabels]:
        for start, windows in parts:
            own = [w[max(words.start - start, 0) : max(words.stop - start, 0)] for w in windows]
            yield most_informative(own)

    tokens = text.tokens[words.start : words.stop]
    return MarkedClaim(Sentence(text.text, tokens), np.concatenate(list(chosen())))


def with_close_reading(claim: MarkedClaim, close: WordLabels) -> MarkedClaim:
    """For a source of several windows. `close` is read against the statements nearest the claim.

    Those that disagree meet there, so it decides, but for what it misses and a window finds.
    """
    found = np.maximum(close - claim.labels, 0)[:, UNSUPPORTED, None]
    shares = np.maximum(claim.labels, _SMALLEST)
    shares[:, UNSUPPORTED] = 0
    shares /= shares.sum(axis=1, keepdims=True)
    shares[:, UNSUPPORTED] = -1
    return claim._replace(labels=close + found * shares)


def with_cells(claim: MarkedClaim, by_cells: WordLabels) -> MarkedClaim:
    """A few cells can refute a claim, but not clear it: the rest of the source may qualify them."""
    narrow = with_close_reading(claim, by_cells)
    return max(claim, narrow, key=lambda each: doubts(each.labels).max())


def is_a_hypothesis(claim: MarkedClaim) -> bool:
    """A shorter claim needs its question, which a pair lacks."""
    return sum(map(is_word, claim.words.tokens)) >= _FEWEST_WORDS_OF_A_HYPOTHESIS


def claims_nothing(claim: MarkedClaim) -> bool:
    """Whether every word is labelled as no claim, as in a greeting or "I don't know"."""
    return bool(
        (claim.labels[list(map(is_word, claim.words.tokens))].argmax(axis=1) == NO_CLAIM).all()
    )


def after_its_opening(claim: MarkedClaim) -> str | None:
    """What follows an opening that claims nothing, as "According to the text", if it has one."""
    is_remark = claim.labels.argmax(axis=1) == NO_CLAIM
    first = int(is_remark.argmin())
    tokens = claim.words.tokens[first:]
    return claim.words.text[tokens[0].start : tokens[-1].end].lstrip(",: ") if first else None


def n_second_looks(evidence: ClaimEvidence, config: SupportConfig) -> int:
    """The best passage for a doubtful claim; all of them to find what a claim conflicts with."""
    if not evidence.marked:
        return 0
    _, unsupported, contradicted, _ = _worst_word(calibrated(evidence.marked, config))
    if not is_a_hypothesis(evidence.marked) or unsupported + contradicted <= 1 - _BEYOND_DOUBT:
        return 0
    return len(evidence.headings) if contradicted > 0.5 else 1


def judge_claim(
    evidence: ClaimEvidence, config: SupportConfig, threshold: float = LEAST_SUPPORT
) -> ClaimJudgement:
    claim, pairs, headings, *_ = evidence
    proofs, disproofs = _proved(pairs, ENTAILMENT), _proved(pairs, CONTRADICTION)
    sides = [(m, n) for m in disproofs for n in proofs if headings[m] == headings[n]]
    if disproofs and (sides or not proofs):
        # The first passage joins several statements, so the last are the more exact.
        passage, rival = sides[-1] if sides else (disproofs[0], None)
        proof = pairs[passage]
        return ClaimJudgement(
            "contradicted",
            _chance(proof, SUPPORTED),
            proof.confidence,
            "logic",
            proof.reason if rival is None else f"The sources disagree. {proof.reason}",
            _wrong_spans(claim, config) if claim else (),
            passage,
            proof,
            rival,
        )
    if claim is None:
        return _by_pairs(pairs, threshold)
    proof_number = None if disproofs else next(iter(proofs), None)
    judged = _by_words(claim, evidence, proof_number, config, threshold)
    return _with_its_rival(judged, evidence.rivals)


def judge_literal(text: str, source: str) -> ClaimJudgement:
    """Code, a formula or another language gets no judgement: each line is in the source, or not."""
    lines = (re.escape(" ".join(line.split())) for line in text.splitlines() if line.strip())
    # Whole, so that "timeout = 30" is not found in "timeout = 300" or "timeout = 30.5".
    if all(re.search(rf"(?<![\w./-]){line}(?![./-]?\w)", source) for line in lines):
        return ClaimJudgement("supported", 1, 1, "text", "The source has exactly this.")
    reason = "This is not English prose, and the sources do not have it exactly."
    return ClaimJudgement("unsupported", 0, 1, "text", reason)


def miscited(judged: ClaimJudgement, marks: Sequence[str]) -> ClaimJudgement:
    """For a supported claim that the sources which it cites do not support."""
    reason = f"Another source says so, but not the one that it cites as {' '.join(marks)}."
    return judged._replace(reason=reason)


def _by_words(
    claim: MarkedClaim,
    evidence: ClaimEvidence,
    proof: int | None,
    config: SupportConfig,
    threshold: float,
) -> ClaimJudgement:
    labels = calibrated(claim, config)
    labels[:, WRONG] *= np.exp(-np.array(_shifts(labels, evidence, proof)))
    _, unsupported, contradicted, _ = _worst_word(labels / labels.sum(axis=1, keepdims=True))
    support = 1 - unsupported - contradicted
    if support >= threshold:
        judged = ClaimJudgement("supported", support, support, "network", _says_so(support))
        if proof is None:
            return judged
        reason = with_facts_of(judged.reason, pair := evidence.pairs[proof])
        return judged._replace(source="logic", reason=reason, passage=proof, prediction=pair)
    spans = _wrong_spans(claim, config)
    quotes = listed([quote(claim.words.text[start:end]) for start, end in spans], ", ") or "this"
    if contradicted <= max(unsupported, support):
        reason = f"The sources {'do' if support < 0.5 else 'may'} not support {quotes}."
        return ClaimJudgement("unsupported", support, 1 - support, "network", reason, spans)
    reason = f"The source conflicts with {quotes}."
    judged = ClaimJudgement("contradicted", support, contradicted, "network", reason, spans)
    return _with_its_cause(judged, evidence.estimates)


def _shifts(labels: WordLabels, evidence: ClaimEvidence, proof: int | None) -> tuple[float, float]:
    """What the passages take from the log-odds of unsupported, and from those of contradicted."""
    follows = [_chance(each, SUPPORTED) for each in evidence.estimates]
    if proof is None:
        shift = _SECOND_LOOK_WEIGHT * _log_odds(follows[0]) if follows else 0
        return shift, min(shift, 0)
    _, unsupported, contradicted, _ = _worst_word(labels)
    # If the network doubts the very passage that proves it, logic knows better.
    conflicts_elsewhere = contradicted > unsupported and max(follows, default=1) >= 0.5
    shift = _log_odds(evidence.pairs[proof].confidence)
    return shift, 0 if conflicts_elsewhere else shift


def _with_its_cause(judged: ClaimJudgement, estimates: Sequence[Prediction]) -> ClaimJudgement:
    """Quote the passage that denies the claim, beside any that asserts it."""
    # The first passage joins several statements and may hold both sides, so it comes last.
    numbers = sorted(range(len(estimates)), key=lambda n: n == 0)
    asserts, denies = (
        [n for n in numbers if _chance(estimates[n], label) >= _SURE]
        for label in (SUPPORTED, CONTRADICTED)
    )
    if asserts and denies:
        return judged._replace(reason=_DISAGREEMENT, passage=denies[0], rival=asserts[0])
    if asserts:
        reason = "One sentence says so, but the text around it or after it goes against it."
        return judged._replace(reason=reason, passage=asserts[0])
    return judged._replace(passage=denies[0]) if denies else judged


def _with_its_rival(judged: ClaimJudgement, rivals: Sequence[Rival]) -> ClaimJudgement:
    rival = max(rivals, key=lambda each: each.conflict, default=None)
    if not rival or rival.conflict < SURE_OF_A_CONFLICT or judged.verdict == "contradicted":
        return judged
    support, places = min(judged.support, 1 - rival.conflict), (rival.other, None, rival.nearest)
    if judged.verdict == "unsupported":
        return judged._replace(support=support)
    return ClaimJudgement(
        "contradicted", support, rival.conflict, "network", _DISAGREEMENT, (), *places
    )


def _by_pairs(pairs: Sequence[Prediction], threshold: float) -> ClaimJudgement:
    if not pairs:
        return ClaimJudgement(
            "unsupported", 0, 1, "text", "No sentence of the sources shares a word with it."
        )
    best, worst = (
        max(range(len(pairs)), key=[_chance(each, label) for each in pairs].__getitem__)
        for label in (SUPPORTED, CONTRADICTED)
    )
    support, against = _chance(pairs[best], SUPPORTED), _chance(pairs[worst], CONTRADICTED)
    verdict: ClaimVerdict = "unsupported"
    passage, confidence, reason = best, 1 - support, "The sources do not say this."
    if support >= threshold:
        verdict, confidence, reason = "supported", support, _says_so(support)
    elif against >= LEAST_SUPPORT:
        verdict, passage, confidence = "contradicted", worst, against
        reason = "The source says otherwise."
    reason = with_facts_of(reason, pair := pairs[passage])
    return ClaimJudgement(verdict, support, confidence, pair.source, reason, (), passage, pair)


def _proved(pairs: Sequence[Prediction], label: str) -> list[int]:
    return [n for n, pair in enumerate(pairs) if pair.source == "logic" and pair.label == label]


def _worst_word(labels: WordLabels) -> list[float]:
    return list(map(float, labels[doubts(labels).argmax()]))


def _wrong_spans(claim: MarkedClaim, config: SupportConfig) -> list[tuple[int, int]]:
    return wrong_spans(claim.words.tokens, calibrated(claim, config))


def _says_so(support: float) -> str:
    return "The source says so." if support >= _SURE else "The source probably says so."


def _chance(prediction: Prediction, label: int) -> float:
    """The probability of the model's labels that mean this phrase label, or 0 if it abstained."""
    names = (name for name in prediction.probabilities if verdict_of((name,)) == (label,))
    return sum(chance(prediction, name) for name in names)


def _log_odds(probability: float) -> float:
    return math.log(max(probability, _SMALLEST) / max(1 - probability, _SMALLEST))
