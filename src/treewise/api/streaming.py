"""Run a batch function over a list or a file, a chunk at a time, keeping the order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from treewise.data.reader import check_row, read_in_bursts
from treewise.data.records import frame_records, is_frame, texts_of
from treewise.data.row import Row, Text, located
from treewise.data.source import DataSource
from treewise.errors import InputError
from treewise.judging.judge import Example
from treewise.model.batching import ROWS_PER_CHUNK, in_chunks
from treewise.results import RowError, RowId
from treewise.syntax.sentence import Sentence

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    """`read` checks one text and `check` one example, so that neither can make `run` fail."""

    n_texts: int
    read: Callable[[Text], Sentence]
    run: Callable[[Sequence[Example]], Iterable[Result]]
    check: Callable[[Example], None] | None = None

    def over_items(self, items: Iterable[object]) -> list[Result]:
        """A faulty item is an error that gives its index."""
        if isinstance(items, str | bytes | Sentence | Mapping) or not isinstance(items, Iterable):
            raise InputError("expected a list; put a single item in square brackets")
        is_alone = isinstance(items, Sized) and len(items) == 1
        examples = (
            self._read_item(item, "" if is_alone else f"item {index}")
            for index, item in enumerate(frame_records(items) if is_frame(items) else items)
        )
        return [result for chunk in in_chunks(examples) for result in self.run(chunk)]

    def over_file(self, source: DataSource) -> Iterator[tuple[RowId | None, Result | RowError]]:
        """Yield each row's id and result. A faulty row keeps its place."""
        source.refuse_sampling()
        for rows in read_in_bursts(source, self.n_texts, ROWS_PER_CHUNK):
            read = [self._read_row(row, source) for row in rows]
            examples = [example for example in read if not isinstance(example, RowError)]
            results = iter(self.run(examples) if examples else ())
            for row, example in zip(rows, read, strict=True):
                yield row.id, example if isinstance(example, RowError) else next(results)

    def _read(self, texts: Iterable[Text]) -> Example:
        example = tuple(map(self.read, texts))
        if self.check:
            self.check(example)
        return example

    def _read_item(self, item: Any, place: str) -> Example:
        with located(place):
            if isinstance(item, Mapping):
                return self._read(texts_of(item, self.n_texts))
            if self.n_texts == 1:
                return (self.read(item),)
            is_sequence = isinstance(item, Iterable) and not isinstance(item, str | set)
            texts = tuple(item) if is_sequence else ()
            if len(texts) != self.n_texts:
                raise InputError(f"this model takes pairs of texts, not {item!r:.60}")
            return self._read(texts)

    def _read_row(self, row: Row, source: DataSource) -> Example | RowError:
        try:
            check_row(row, self.n_texts)
            return self._read(row.texts)
        except InputError as error:
            return RowError(error=f"{source.place(row)}: {error}", id=row.id)
