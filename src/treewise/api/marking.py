"""Mark polarity, which takes the parser and no network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from treewise.api.judging import token_limit
from treewise.api.streaming import Job
from treewise.data.files import PathLike
from treewise.data.row import Text
from treewise.data.source import ColumnsOption, make_source
from treewise.judging.judge import Example
from treewise.logic.analysis.polarity import mark_polarity
from treewise.model.coverage import Coverage
from treewise.model.folder import BUNDLED_MODELS, VOCABULARY
from treewise.model.inputs import read_text
from treewise.model.vocabulary import Vocabulary
from treewise.results import Polarity, RowError
from treewise.syntax.parser import bundled_parser


@dataclass(frozen=True)
class Marker:
    """`Model` documents the methods."""

    max_tokens: int
    coverage: Coverage

    @classmethod
    def without_a_model(cls, max_tokens: int | None) -> Self:
        """The fast model's words still tell English from another language."""
        words = Vocabulary.model_validate_json((BUNDLED_MODELS["fast"] / VOCABULARY).read_bytes())
        return cls(token_limit(max_tokens), Coverage(words.rows))

    def polarity(self, sentences: Iterable[Text]) -> list[Polarity]:
        return self._job().over_items(sentences)

    def polarity_file(
        self, path: PathLike, *, columns: ColumnsOption | None, trees: PathLike | None
    ) -> Iterator[Polarity | RowError]:
        rows = self._job().over_file(make_source(path, columns=columns, trees=trees))
        return (result for _, result in rows)

    def _job(self) -> Job[Polarity]:
        def mark(examples: Sequence[Example]) -> Iterator[Polarity]:
            self.coverage.check(examples)
            return map(mark_polarity, bundled_parser().parse([text for (text,) in examples]))

        return Job(1, partial(read_text, max_tokens=self.max_tokens), mark)
