"""Accuracy, F1 and their breakdowns, from true and predicted labels."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL, UNKNOWN
from treewise.results import ConfidenceBin, GroupScore, LabelScore, Report, VerdictScore

_N_BINS = 10
_TWO_LABEL_NOTE = (
    "The file's labels only say entailed or not, so a predicted contradiction counts as neutral."
)


class Outcome(NamedTuple):
    allowed: tuple[str, ...]  # the true label: one class, or any of several
    predicted: str
    groups: Mapping[str, Sequence[str]]  # for each column of the breakdown, the row's values
    probabilities: Mapping[str, float] = {}
    by_logic: bool = False
    abstained: bool = False

    @property
    def confidence(self) -> float:
        return self.probabilities.get(self.predicted, 1.0)

    @property
    def is_right(self) -> bool:
        return self.predicted in self.allowed and not self.abstained

    @property
    def true_class(self) -> str:
        return self.predicted if self.is_right else self.allowed[0]


def score(outcomes: Sequence[Outcome], classes: Sequence[str], *, left_out: int) -> Report:
    outcomes, notes = _as_scored(outcomes, classes)
    counts = Counter((outcome.true_class, outcome.predicted) for outcome in outcomes)
    names = [name for name in classes if any(name in pair for pair in counts)]
    answered = [outcome for outcome in outcomes if not outcome.abstained]
    guesses = list(dict.fromkeys(names + [UNKNOWN] * (len(answered) < len(outcomes))))
    confusion = {true: {guess: counts[true, guess] for guess in guesses} for true in names}
    labels = {name: _label_score(name, confusion) for name in names}
    whole, bins = _group_score(outcomes), _confidence_bins(answered)
    gaps = (abs(each.confidence - each.accuracy) * each.examples for each in bins)
    return Report(
        examples=whole.examples,
        left_out=left_out,
        accuracy=whole.accuracy,
        macro_f1=fmean(label.f1 for label in labels.values()),
        majority_accuracy=whole.majority_accuracy,
        abstained=len(outcomes) - len(answered),
        calibration_error=sum(gaps) / max(len(answered), 1),
        reliability=bins,
        logic=_verdict_scores(answered, names, len(outcomes)),
        labels=labels,
        confusion=confusion,
        breakdown=_breakdown(outcomes),
        notes=notes,
    )


def most_confident_errors(outcomes: Sequence[Outcome], classes: Sequence[str], n: int) -> list[int]:
    """The indices of the `n` wrong outcomes of highest confidence. Abstentions do not count."""
    scored = _as_scored(outcomes, classes)[0]
    wrong = (i for i, outcome in enumerate(scored) if not (outcome.is_right or outcome.abstained))
    return heapq.nlargest(n, wrong, key=lambda index: outcomes[index].confidence)


def _as_scored(
    outcomes: Sequence[Outcome], classes: Sequence[str]
) -> tuple[Sequence[Outcome], list[str]]:
    """On a two-way file, count a predicted contradiction as neutral, with a note to say so."""
    two_labels = {(ENTAILMENT,), (NEUTRAL,), (NEUTRAL, CONTRADICTION)}
    is_three_way_model = {ENTAILMENT, NEUTRAL, CONTRADICTION} <= set(classes)
    if is_three_way_model and all(outcome.allowed in two_labels for outcome in outcomes):
        return [_fold_contradiction(outcome) for outcome in outcomes], [_TWO_LABEL_NOTE]
    return outcomes, []


def _fold_contradiction(outcome: Outcome) -> Outcome:
    predicted = NEUTRAL if outcome.predicted == CONTRADICTION else outcome.predicted
    probabilities = Counter(outcome.probabilities)
    probabilities.update({NEUTRAL: probabilities.pop(CONTRADICTION, 0)})
    return outcome._replace(
        allowed=outcome.allowed[:1], predicted=predicted, probabilities=probabilities
    )


def _confidence_bins(outcomes: Sequence[Outcome]) -> list[ConfidenceBin]:
    bins: dict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        bins[min(int(outcome.confidence * _N_BINS), _N_BINS - 1)].append(outcome)
    return [
        ConfidenceBin(
            examples=len(members),
            confidence=fmean(outcome.confidence for outcome in members),
            accuracy=fmean(outcome.is_right for outcome in members),
        )
        for _, members in sorted(bins.items())
    ]


def _verdict_scores(
    outcomes: Sequence[Outcome], names: Sequence[str], n_rows: int
) -> dict[str, VerdictScore]:
    verdicts = [outcome for outcome in outcomes if outcome.by_logic]
    groups = {name: [v for v in verdicts if v.predicted == name] for name in names}
    return {
        name: VerdictScore(
            examples=len(group),
            coverage=len(group) / n_rows,
            precision=fmean(verdict.is_right for verdict in group),
        )
        for name, group in (groups | {"any": verdicts}).items()
        if group
    }


def _label_score(name: str, confusion: dict[str, dict[str, int]]) -> LabelScore:
    n_right = confusion[name][name]
    n_true = sum(confusion[name].values())
    n_predicted = sum(row[name] for row in confusion.values())
    return LabelScore(
        examples=n_true,
        precision=n_right / max(n_predicted, 1),
        recall=n_right / max(n_true, 1),
        f1=2 * n_right / (n_true + n_predicted),
    )


def _group_score(outcomes: Sequence[Outcome]) -> GroupScore:
    class_counts = Counter(name for outcome in outcomes for name in outcome.allowed)
    return GroupScore(
        examples=len(outcomes),
        accuracy=fmean(outcome.is_right for outcome in outcomes),
        majority_accuracy=max(class_counts.values()) / len(outcomes),
    )


def _breakdown(outcomes: Sequence[Outcome]) -> dict[str, dict[str, GroupScore]]:
    """The largest groups come first."""
    members: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        for column, values in outcome.groups.items():
            for value in values:
                members[column][value].append(outcome)
    return {
        column: {
            value: _group_score(group)
            for value, group in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
        }
        for column, groups in members.items()
    }
