"""Score a model on a labelled file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import tee

from treewise.data.columns import column_key
from treewise.data.faults import BadRows
from treewise.data.labels import class_indices, make_renaming
from treewise.data.reader import answer_truth, check_row, read_rows, task_label
from treewise.data.row import Row, Text, located
from treewise.data.source import DataSource
from treewise.errors import InputError
from treewise.evaluation.answers import CheckedAnswer, score_answers
from treewise.evaluation.scores import Outcome, most_confident_errors, score
from treewise.findings import Check
from treewise.judging.explaining import explain
from treewise.judging.judge import Judge
from treewise.model.batching import in_chunks
from treewise.results import Report, WrongAnswer
from treewise.syntax.sentence import Sentence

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
    """Unless the user skips it, a faulty row is an error: a score on the others would mislead.

    `check` is for a file of answers, as its first row that can be read shows it to be.
    """
    source.refuse_sampling()
    source = replace(source, groups=(_TAGS_COLUMN, *by))
    rows, ahead = tee(read_rows(source, judge.predictor.config.network.n_texts))
    has_answers = next((row.answer is not None for row in ahead if not row.error), False)
    del ahead  # or it would keep every row
    if has_answers:
        report = _on_answers(check, source, rows, by)
    else:
        report = _on_examples(judge, source, rows, by, n_errors)
    for column in by:
        if column not in report.breakdown:
            raise InputError(
                f"{source.name}: there is no column {column!r} with values to group by"
            )
    return report


def _on_answers(
    check: Callable[[Row], Check], source: DataSource, rows: Iterable[Row], by: Sequence[str]
) -> Report:
    answers, left_out, bad_rows = [], 0, BadRows(source)
    for row in rows:
        with bad_rows.watching(row):
            check_row(row, 2)
            if truth := answer_truth(row, source, {}):
                groups = _groups(row.fields, by)
                answers.append(CheckedAnswer(check(row), truth.is_supported, truth.spans, groups))
            else:
                left_out += 1
    bad_rows.report(n_good=len(answers) + left_out)
    if not answers:
        raise InputError(f"{source.name}: has no labelled row to score")
    return replace(score_answers(answers, left_out=left_out), skipped=bad_rows.count)


def _on_examples(
    judge: Judge, source: DataSource, rows: Iterable[Row], by: Sequence[str], n_errors: int
) -> Report:
    predictor = judge.predictor
    classes, n_texts = predictor.config.labels, predictor.config.network.n_texts
    relabelling = make_renaming(predictor.config.relabel)
    left_out, bad_rows = 0, BadRows(source)
    kept: list[tuple[int, tuple[Text, ...]]] = []  # each row's line and texts, to explain errors

    def examples() -> Iterator[tuple[tuple[Sentence, ...], tuple[str, ...], dict[str, list[str]]]]:
        nonlocal left_out
        for row in rows:
            texts = None
            with bad_rows.watching(row):
                check_row(row, n_texts)
                if label := task_label(row.label, source, relabelling):
                    judge.check(example := tuple(map(predictor.read, row.texts)))
                    texts = example
                else:
                    left_out += 1
            if texts:
                # Never skipped: an unknown label is a misunderstanding about the whole file.
                with located(source.place(row)):
                    allowed = tuple(classes[index] for index in class_indices(label, classes))
                kept.extend([(row.line, row.texts)] if n_errors else ())
                yield texts, allowed, _groups(row.fields, by)

    outcomes: list[Outcome] = []
    for chunk in in_chunks(examples()):
        predictions = judge.predict([texts for texts, _, _ in chunk])
        for (_, allowed, groups), p in zip(chunk, predictions, strict=True):
            abstained = p.label not in classes or p.confidence < judge.min_confidence
            outcomes.append(
                Outcome(allowed, p.label, groups, p.probabilities, p.source == "logic", abstained)
            )
    bad_rows.report(n_good=len(outcomes) + left_out)
    if not outcomes:
        raise InputError(f"{source.name}: has no labelled row to score")
    report = score(outcomes, classes, left_out=left_out)
    errors = []
    for index in most_confident_errors(outcomes, classes, n_errors):
        line, texts = kept[index]
        explanation = explain(judge, tuple(map(predictor.read, texts)))
        label = " or ".join(outcomes[index].allowed)
        errors.append(WrongAnswer(line=line, label=label, explanation=explanation))
    return replace(report, errors=errors, skipped=bad_rows.count)


def _groups(fields: Mapping[str, object], by: Sequence[str]) -> dict[str, list[str]]:
    wanted = {column_key(column): column for column in (_TAGS_COLUMN, *by)}
    groups = {}
    for name, value in fields.items():
        if (key := column_key(name)) in wanted and value is not None:
            if not isinstance(value, list):
                value = str(value).split(":") if key == _TAGS_COLUMN else [value]
            groups[wanted[key]] = sorted({str(part).strip() for part in value} - {""})
    return groups
