"""Score a model on a labelled file.

Calibration error is over ten bins. The `genre` column is split at colons.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import tee
from typing import TypeVar

from treewise.data.columns import column_key
from treewise.data.faults import BadRows
from treewise.data.labels import Label, class_indices, make_renaming
from treewise.data.reader import answer_truth, check_row, read_rows, task_label
from treewise.data.row import Row, Text, located
from treewise.data.source import DataSource
from treewise.errors import InputError
from treewise.evaluation.answers import CheckedAnswer, score_answers
from treewise.evaluation.scores import Outcome, most_confident_errors, score
from treewise.findings import Check
from treewise.judging.explaining import explain
from treewise.judging.judge import Example, Judge
from treewise.model.batching import in_chunks
from treewise.results import Report, WrongAnswer

Item = TypeVar("Item")

# Always broken down. MED keeps its tags here, joined by colons.
_TAGS_COLUMN = "genre"


def evaluate(
    judge: Judge,
    source: DataSource,
    by: Sequence[str],
    n_errors: int,
    *,
    check: Callable[[Row], Check],
) -> Report:
    """Score `judge` on a file, or `check` if the file's first readable row holds an answer.

    A faulty row is an error unless the user skips it, since a score on the others would mislead.
    """
    source.refuse_sampling()
    source = replace(source, groups=(_TAGS_COLUMN, *by))
    rows, ahead = tee(read_rows(source, judge.predictor.config.network.n_texts))
    has_answers = next((row.answer is not None for row in ahead if not row.error), False)
    del ahead  # or it would keep every row
    labelled = _LabelledRows(source, rows)
    if has_answers:
        report = _on_answers(check, labelled, by)
    else:
        report = _on_examples(judge, labelled, by, n_errors)
    for column in by:
        if column not in report.breakdown:
            raise InputError(
                f"{source.name}: there is no column {column!r} with values to group by"
            )
    return replace(report, skipped=labelled.bad_rows.count)


class _LabelledRows:
    """A file's rows, with a count of those that are faulty or left out by their label."""

    def __init__(self, source: DataSource, rows: Iterable[Row]) -> None:
        self.source, self._rows = source, rows
        self.n_left_out, self.bad_rows = 0, BadRows(source)

    def read(self, read_row: Callable[[Row], Item | None]) -> Iterator[tuple[Row, Item]]:
        """Each usable row, with what `read_row` makes of it. It gives None to leave a row out."""
        n_read = 0
        for row in self._rows:
            item = None
            with self.bad_rows.catching(row):
                item = read_row(row)
                n_read += 1
                self.n_left_out += item is None
            if item is not None:
                yield row, item
        self.bad_rows.report(n_good=n_read)
        if n_read == self.n_left_out:
            raise InputError(f"{self.source.name}: has no labelled row to score")


def _on_answers(check: Callable[[Row], Check], rows: _LabelledRows, by: Sequence[str]) -> Report:
    def checked(row: Row) -> CheckedAnswer | None:
        check_row(row, 2)
        if not (truth := answer_truth(row, rows.source, {})):
            return None
        return CheckedAnswer(check(row), truth.is_supported, truth.spans, _groups(row.fields, by))

    answers = [answer for _, answer in rows.read(checked)]
    return score_answers(answers, left_out=rows.n_left_out)


def _on_examples(judge: Judge, rows: _LabelledRows, by: Sequence[str], n_errors: int) -> Report:
    predictor, classes = judge.predictor, judge.predictor.config.labels
    relabelling = make_renaming(predictor.config.relabel)
    kept: list[tuple[int, tuple[Text, ...]]] = []  # each row's line and texts, to explain errors

    def tokenised(row: Row) -> tuple[Example, Label] | None:
        check_row(row, predictor.config.network.n_texts)
        if not (label := task_label(row.label, rows.source, relabelling)):
            return None
        judge.check(example := tuple(map(predictor.read, row.texts)))
        return example, label

    def examples() -> Iterator[tuple[Example, Label, dict[str, list[str]]]]:
        for row, (example, label) in rows.read(tokenised):
            # Never skipped: an unknown label is a misunderstanding about the whole file.
            with located(rows.source.place(row)):
                allowed = tuple(classes[index] for index in class_indices(label, classes))
            if n_errors:
                kept.append((row.line, row.texts))
            yield example, allowed, _groups(row.fields, by)

    outcomes: list[Outcome] = []
    for chunk in in_chunks(examples()):
        predictions = judge.predict([texts for texts, _, _ in chunk])
        for (_, allowed, groups), p in zip(chunk, predictions, strict=True):
            abstained = p.label not in classes or p.confidence < judge.min_confidence
            outcomes.append(
                Outcome(allowed, p.label, groups, p.probabilities, p.source == "logic", abstained)
            )
    errors = []
    for index in most_confident_errors(outcomes, classes, n_errors):
        line, texts = kept[index]
        explanation = explain(judge, tuple(map(predictor.read, texts)))
        label = " or ".join(outcomes[index].allowed)
        errors.append(WrongAnswer(line=line, label=label, explanation=explanation))
    return replace(score(outcomes, classes, left_out=rows.n_left_out), errors=errors)


def _groups(fields: Mapping[str, object], by: Sequence[str]) -> dict[str, list[str]]:
    wanted = {column_key(column): column for column in (_TAGS_COLUMN, *by)}
    groups = {}
    for name, value in fields.items():
        if (key := column_key(name)) in wanted and value is not None:
            if not isinstance(value, list):
                value = str(value).split(":") if key == _TAGS_COLUMN else [value]
            groups[wanted[key]] = sorted({str(part).strip() for part in value} - {""})
    return groups
