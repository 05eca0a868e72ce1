"""Let another model label the rows of a run, for distillation (Hinton et al. 2015).

The teacher answers every training row of the first task. A row without a label takes the
teacher's.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from treewise.data.labels import LEFT_OUT
from treewise.data.reader import check_row
from treewise.data.row import Row
from treewise.errors import InputError
from treewise.judging.judge import Example, Judge
from treewise.model.batching import in_chunks

_DIGITS = 4  # so that the batch's rounding does not change the run's identity


def label_with_teacher(
    rows: Iterable[Row], teacher: Judge
) -> Iterator[tuple[Row, dict[str, float]]]:
    """Each row with the teacher's probabilities, and with the teacher's label if it has none."""
    for chunk in in_chunks(rows):
        examples = [_example(row, teacher) for row in chunk]
        readable = list(filter(None, examples))
        predictions = iter(teacher.predict(readable) if readable else ())
        for row, example in zip(chunk, examples, strict=True):
            found = next(predictions) if example else None
            if found and found.label in found.probabilities:
                targets = {name: round(p, _DIGITS) for name, p in found.probabilities.items()}
                yield replace(row, label=row.label or (found.label,)), targets
            elif found:  # the teacher abstains
                yield replace(row, label=row.label or (LEFT_OUT,)), {}
            else:
                yield row, {}


def _example(row: Row, teacher: Judge) -> Example | None:
    """None for a faulty row, which the reader goes on to report."""
    n_texts = teacher.predictor.config.network.n_texts
    with suppress(InputError):
        check_row(row, n_texts)
        return None if row.answer else tuple(map(teacher.predictor.read, row.texts[:n_texts]))
    return None
