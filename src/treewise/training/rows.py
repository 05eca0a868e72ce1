"""Read and check one labelled file, and tokenise its rows."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from treewise.data.answers import SUPPORTED, read_spans, verdict_of
from treewise.data.faults import BadRows
from treewise.data.labels import Label, label_key, make_renaming
from treewise.data.reader import answer_truth, check_row, read_rows, task_label
from treewise.data.row import Row, Text
from treewise.data.source import DataSource
from treewise.errors import ConfigError, InputError, TooLongError
from treewise.judging.judge import Judge
from treewise.model.answers import AnswerLayout
from treewise.model.batching import size_of
from treewise.model.config import ANSWERS_TASK
from treewise.model.inputs import Words, read_text
from treewise.model.pieces import PieceCutter
from treewise.syntax.constituency import Bracketing
from treewise.training.answers import answer_pairs
from treewise.training.phrases import Region, regions_of
from treewise.training.settings import Settings
from treewise.training.teacher import label_with_teacher

logger = logging.getLogger(__name__)

_MAX_SHARE_TOO_LONG = 0.01
_MAX_SHARE_UNLABELLED = 0.1

Item = TypeVar("Item")
Depths = tuple[int, ...]


class Example(NamedTuple):
    """What a batch is made of."""

    texts: tuple[Words, ...]
    classes: tuple[int, ...]  # any of these is right
    depths: tuple[Depths, ...] = ()  # for each text; empty where it has no reference parse
    regions: tuple[Region, ...] = ()  # of the last text; all that an answer has for a label
    targets: tuple[float, ...] = ()  # a teacher's probability of each class


class TrainingRow(NamedTuple):
    """A tokenised row, whose label is still a name because the classes are not yet known."""

    place: str
    texts: tuple[Words, ...]
    label: Label  # empty if the row is left out, though its phrases still count
    phrases: tuple["TrainingRow", ...] = ()
    depths: tuple[Depths, ...] = ()
    as_written: tuple[Text, ...] = ()
    regions: tuple[Region, ...] = ()
    parts: tuple[Example, ...] = ()  # of an answer
    targets: Mapping[str, float] | None = None


class FileReader:
    """Reads a run's files, tokenising and storing each distinct text once."""

    def __init__(self, settings: Settings, cutter: PieceCutter | None) -> None:
        self.settings, self._cutter = settings, cutter
        self._known: dict[Text, Words] = {}
        self._relabelling = make_renaming(settings.relabel)
        self._n_texts: int | None = None

    def read(self, source: DataSource, teacher: Judge | None = None) -> list[TrainingRow]:
        rows, too_long, bad_rows = [], [], BadRows(source)
        n_minus_ones = 0
        found = read_rows(source, self._n_texts or self.settings.n_texts)
        if teacher and source.sample < 1:  # it takes long over each row, so sample first
            found = iter(self._sampled(list(found), source))
            source = replace(source, sample=1)
        for row, targets in (
            label_with_teacher(found, teacher) if teacher else ((x, None) for x in found)
        ):
            # The first row decides, so that any preset for pairs also serves single texts.
            self._n_texts = self._n_texts or min(len(row.texts), self.settings.n_texts)
            with bad_rows.catching(row):
                check_row(row, self._n_texts)
                n_minus_ones += list(map(label_key, row.label or ())) == ["-1"]
                try:
                    rows.append(self._read_row(source, row)._replace(targets=targets))
                except TooLongError as error:  # large public corpora hold a few such rows
                    if source.skip_bad_rows:
                        raise
                    too_long.append(f"{source.place(row)}: {error}")

        bad_rows.report(n_good=len(rows))
        if len(too_long) > _MAX_SHARE_TOO_LONG * len(rows):
            raise InputError(f"{too_long[0]} (rows that are too long: {len(too_long):,})")
        if too_long:
            logger.warning(f"{too_long[0]} (such rows left out: {len(too_long):,})")
        is_renamed = "-1" in source.renaming or "-1" in self._relabelling
        if n_minus_ones > _MAX_SHARE_UNLABELLED * len(rows) and not is_renamed:
            logger.warning(
                f"{source.name}: left out {n_minus_ones:,} rows whose label -1 means no label; "
                "if it is a class, name it with --labels=-1=NAME"
            )
        n_left_out = sum(not row.label for row in rows)
        summary = f"{source.name}: {len(rows):,} rows, {n_left_out:,} left out by their label"
        if source.sample < 1:
            rows = self._sampled(rows, source)
            summary += f"; sampled {len(rows):,}"
        if not any(row.label for row in rows):
            raise InputError(f"{summary}, so none can be used")
        logger.info(summary)
        return rows

    def _sampled(self, rows: list[Item], source: DataSource) -> list[Item]:
        return random.Random(self.settings.seed).sample(rows, round(source.sample * len(rows)))

    def _read_row(self, source: DataSource, row: Row) -> TrainingRow:
        place, text = source.place(row), row.texts[0]
        if row.answer:
            return self._answer(source, row)
        whole = self._tokenised(source, place, row.texts, row.label)
        if self.settings.phrases != "none" and len(whole.texts) == 2:
            whole = whole._replace(regions=self._regions(row, whole.label))
        if row.phrases and self.settings.train_on_phrases:
            text = text if isinstance(text, str) else text.text
            read_text(text, self.settings.max_tokens)  # also where its own label is left out
            parts = [self._tokenised(source, place, [text[at]], label) for at, label in row.phrases]
            whole = whole._replace(phrases=tuple(parts))
        if self.settings.guide_weight and any(row.parses):
            whole = whole._replace(depths=tuple(map(_depths, whole.texts, row.parses)))
        return whole

    def _regions(self, row: Row, label: Label) -> tuple[Region, ...]:
        """The phrase head's targets for a pair. Empty unless its label is one of entailment."""
        if not (verdict := verdict_of(label)):
            return ()
        hypothesis = read_text(row.texts[1], self.settings.max_tokens)
        return regions_of(hypothesis, verdict, read_spans(row.spans, hypothesis.text), (SUPPORTED,))

    def _answer(self, source: DataSource, row: Row) -> TrainingRow:
        assert row.answer
        if self.settings.phrases == "none" or not self._cutter:
            raise ConfigError(
                f"{source.name}: answers need a network that marks phrases; add --init-from default"
            )
        if not (truth := answer_truth(row, source, self._relabelling)):
            return TrainingRow(source.place(row), (), ())
        layout = AnswerLayout(self._cutter, self.settings.answer_window)
        pairs = answer_pairs(layout, row.answer, *truth)
        if not (parts := tuple(Example(texts, (), (), regions) for texts, regions in pairs)):
            raise TooLongError("the answer is too long to learn from without its spans")
        return TrainingRow(
            source.place(row), (), (ANSWERS_TASK,), as_written=row.texts, parts=parts
        )

    def _tokenised(
        self, source: DataSource, place: str, texts: Sequence[Text], raw_label: Label | None
    ) -> TrainingRow:
        label = task_label(raw_label, source, self._relabelling)
        if not label:
            return TrainingRow(place, (), ())
        for text in texts:
            if text not in self._known:
                sentence = read_text(text, self.settings.max_tokens)
                self._known[text] = Words.of(
                    sentence, polarity=self.settings.polarity, cutter=self._cutter
                )
        group = tuple(self._known[text] for text in texts)
        if self._cutter and len(group) > 1 and size_of(group) > (room := self._cutter.room(2)):
            raise TooLongError(
                f"the pair has {size_of(group):,} word pieces, and the transformer reads {room:,}"
            )
        return TrainingRow(place, group, label, as_written=tuple(texts))


def _depths(words: Words, parse: str | None) -> Depths:
    """Empty if the parse is of other words than the text."""
    depths = Bracketing.read(parse).depths_between_tokens() if parse else []
    return tuple(depths) if len(depths) == len(words.norms) - 1 else ()
