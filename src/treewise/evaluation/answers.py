"""Score the checking of answers on a labelled file.

The scores are of supported against not, with AUC and the F1 of the spans.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from treewise.data.answers import PHRASE_LABELS, SUPPORTED, UNSUPPORTED, WRONG, LabelledSpan
from treewise.evaluation.ranking import auc, span_f1
from treewise.evaluation.scores import Outcome, score
from treewise.findings import Check
from treewise.results import Report

_RIGHT, _WRONG = _CLASSES = PHRASE_LABELS[SUPPORTED], PHRASE_LABELS[UNSUPPORTED]


class CheckedAnswer(NamedTuple):
    result: Check
    is_supported: bool
    spans: Sequence[LabelledSpan] | None
    groups: dict[str, list[str]]


def score_answers(answers: Sequence[CheckedAnswer], *, left_out: int) -> Report:
    """Supported against not. The spans are scored on the rows that have a list of them."""
    outcomes = [
        Outcome(
            allowed=(_RIGHT if is_supported else _WRONG,),
            predicted=_RIGHT if result.verdict == _RIGHT else _WRONG,
            groups=groups,
            probabilities={_RIGHT: result.support, _WRONG: 1 - result.support},
        )
        for result, is_supported, _, groups in answers
    ]
    marked = [
        (
            [(span.start, span.end) for span in spans if span.labels[0] in WRONG],
            [(phrase.start, phrase.end) for claim in result.claims for phrase in claim.phrases],
        )
        for result, _, spans, _ in answers
        if spans is not None
    ]
    return replace(
        score(outcomes, _CLASSES, left_out=left_out),
        auc=auc([each.result.support for each in answers], [each.is_supported for each in answers]),
        span_f1=span_f1(marked) if marked else None,
    )
