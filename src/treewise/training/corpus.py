"""Read and check the labelled files of a run, before any training starts."""

import logging
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from treewise.data.answers import PHRASE_LABELS, SUPPORTED, read_spans, verdict_of
from treewise.data.faults import BadRows
from treewise.data.labels import (
    NLI_LABELS,
    Label,
    class_indices,
    collect_classes,
    label_key,
    make_renaming,
)
from treewise.data.reader import answer_truth, check_row, read_rows, task_label
from treewise.data.row import Row, Text, located
from treewise.data.source import DataSource
from treewise.errors import ConfigError, InputError, TooLongError
from treewise.model.answers import AnswerLayout
from treewise.model.batching import size_of
from treewise.model.config import ANSWERS_TASK, LOGIC_LABELS, MAIN_TASK, SUPPLIED_TREES
from treewise.model.inputs import Words, read_text, with_heads
from treewise.model.pieces import PieceCutter
from treewise.syntax.constituency import Bracketing
from treewise.syntax.parser import BUNDLED_PARSER
from treewise.training.answers import answer_pairs
from treewise.training.label_checks import check_labels
from treewise.training.phrases import Region, regions_of
from treewise.training.settings import Settings
from treewise.training.split import choose_dev_rows

logger = logging.getLogger(__name__)

_MAX_SHARE_TOO_LONG = 0.01
_MAX_SHARE_UNLABELLED = 0.1

Depths = tuple[int, ...]


class Example(NamedTuple):
    texts: tuple[Words, ...]
    classes: tuple[int, ...]  # any of these is right
    depths: tuple[Depths, ...] = ()  # for each text; empty where it has no reference parse
    regions: tuple[Region, ...] = ()  # of the last text; all that an answer has for a label


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """The data of one task. `dev_texts` has each dev example as the user wrote it."""

    task: str
    train: list[Example]
    dev: list[Example]
    dev_texts: list[tuple[Text, ...]]
    classes: tuple[str, ...]
    parser: str | None

    @property
    def n_texts(self) -> int:
        return len(self.train[0].texts)

    @property
    def has_answers(self) -> bool:
        """They train the phrase head, and no classifier."""
        return not self.train[0].classes


class _Labelled(NamedTuple):
    place: str
    texts: tuple[Words, ...]
    label: Label  # empty if the row is left out, though its phrases still count
    phrases: tuple["_Labelled", ...] = ()
    depths: tuple[Depths, ...] = ()
    as_written: tuple[Text, ...] = ()
    regions: tuple[Region, ...] = ()
    parts: tuple[Example, ...] = ()  # of an answer


def read_corpora(
    train: Sequence[DataSource],
    dev: Sequence[DataSource],
    settings: Settings,
    cutter: PieceCutter | None,
    *,
    keeps_logic: bool = False,
) -> list[Corpus]:
    """One for each task, in the order of their first files, and then one of all the answers.

    With `keeps_logic`, a task that has only some of the entailment labels gets all three.
    """
    tasks = list(dict.fromkeys(source.task or MAIN_TASK for source in train))
    named = [(source.task or MAIN_TASK, source.name) for source in dev]
    for task, place in (*named, *((task, "task_weights") for task in settings.task_weights)):
        if task not in (*tasks, ANSWERS_TASK):
            raise ConfigError(
                f"{place}: no training file is for the task {task!r}; the tasks are "
                f"{', '.join(tasks)}, and a file names its own as FILE::task=NAME"
            )
    corpora: list[Corpus] = []
    train_answers: list[_Labelled] = []
    dev_answers: list[_Labelled] = []
    for task in dict.fromkeys([*tasks, ANSWERS_TASK]):
        reader = _FileReader(settings, cutter)
        train_files, dev_files = (
            [(s.name, reader.read(s)) for s in sources if (s.task or MAIN_TASK) == task]
            for sources in (train, dev)
        )
        train_answers += (row for _, rows in train_files for row in rows if row.parts)
        dev_answers += (row for _, rows in dev_files for row in rows if row.parts)
        train_files = [(name, [r for r in rows if not r.parts]) for name, rows in train_files]
        dev_rows = [row for _, rows in dev_files for row in rows if not row.parts]
        if any(row.label for _, rows in train_files for row in rows):
            corpora.append(_corpus(task, train_files, dev_rows, settings, keeps_logic))
    if train_answers:
        corpora.append(_corpus_of_answers(train_answers, dev_answers, settings))
    if len({corpus.parser for corpus in corpora}) > 1:
        raise InputError("some tasks come with trees and some do not; give trees for all or none")
    if settings.guide_weight:
        if not (n_guided := sum(any(e.depths) for corpus in corpora for e in corpus.train)):
            raise InputError("guide_weight needs rows with parses, as in sentence1_binary_parse")
        logger.info(f"{n_guided:,} training rows have a parse to guide their trees")
    return corpora


def _corpus_of_answers(train: list[_Labelled], dev: list[_Labelled], settings: Settings) -> Corpus:
    if not dev:
        train, dev = _split(train, [[row.as_written[0]] for row in train], settings)
    return Corpus(
        task=ANSWERS_TASK,
        train=[part for row in train for part in row.parts],
        dev=[part for row in dev for part in row.parts],
        dev_texts=[],
        classes=PHRASE_LABELS,
        parser=None,
    )


def _corpus(
    task: str,
    files: Sequence[tuple[str, list[_Labelled]]],
    dev_rows: list[_Labelled],
    settings: Settings,
    keeps_logic: bool,
) -> Corpus:
    check_labels({name: [(r.place, r.label) for r in rows if r.label] for name, rows in files})
    train_rows = [row for _, rows in files for row in rows]
    classes = collect_classes({row.label: None for row in _with_phrases(train_rows)})
    if len(classes) < 2:
        raise InputError(f"training needs two or more labels, and the data has only {classes[0]!r}")
    if keeps_logic and set(classes) <= set(NLI_LABELS):
        classes = LOGIC_LABELS
    if not dev_rows:
        sentences = [[words.norms for words in row.texts] for row in train_rows]
        train_rows, dev_rows = _split(train_rows, sentences, settings)

    train_rows, dev_rows = _with_phrases(train_rows), [row for row in dev_rows if row.label]
    texts = list(dict.fromkeys(words for row in train_rows + dev_rows for words in row.texts))
    parser = _parser_name(texts) if settings.needs_parser else None
    if parser == BUNDLED_PARSER:
        logger.info(f"Parsing {len(texts):,} distinct texts")
    parsed = dict(
        zip(texts, with_heads(texts, polarity=settings.polarity) if parser else texts, strict=True)
    )

    def example(row: _Labelled) -> Example:
        with located(row.place):
            texts = tuple(parsed[words] for words in row.texts)
            return Example(texts, class_indices(row.label, classes), row.depths, row.regions)

    return Corpus(
        task=task,
        train=[example(row) for row in train_rows],
        dev=[example(row) for row in dev_rows],
        dev_texts=[row.as_written for row in dev_rows],
        classes=classes,
        parser=parser,
    )


class _FileReader:
    """Reads a run's files, tokenising and storing each distinct text once."""

    def __init__(self, settings: Settings, cutter: PieceCutter | None) -> None:
        self.settings, self._cutter = settings, cutter
        self._known: dict[Text, Words] = {}
        self._relabelling = make_renaming(settings.relabel)
        self._n_texts: int | None = None

    def read(self, source: DataSource) -> list[_Labelled]:
        rows, too_long, bad_rows = [], [], BadRows(source)
        n_minus_ones = 0
        for row in read_rows(source, self._n_texts or self.settings.n_texts):
            # The first row decides, so that any preset for pairs also serves single texts.
            self._n_texts = self._n_texts or min(len(row.texts), self.settings.n_texts)
            with bad_rows.watching(row):
                check_row(row, self._n_texts)
                n_minus_ones += list(map(label_key, row.label or ())) == ["-1"]
                try:
                    rows.append(self._read_row(source, row))
                except TooLongError as error:  # large public corpora hold a few such rows
                    if source.skip_bad_rows:
                        raise
                    too_long.append(f"{source.place(row)}: {error}")

        bad_rows.report(n_good=len(rows))
        if len(too_long) > _MAX_SHARE_TOO_LONG * len(rows):
            raise InputError(f"{too_long[0]} (rows that are too long: {len(too_long):,})")
        if too_long:
            logger.warning(f"{too_long[0]} (such rows left out: {len(too_long):,})")
        if n_minus_ones > _MAX_SHARE_UNLABELLED * len(rows) and "-1" not in {
            *source.renaming,
            *self._relabelling,
        }:
            logger.warning(
                f"{source.name}: left out {n_minus_ones:,} rows whose label -1 means no label; "
                "if it is a class, name it with --labels=-1=NAME"
            )
        n_left_out = sum(not row.label for row in rows)
        summary = f"{source.name}: {len(rows):,} rows, {n_left_out:,} left out by their label"
        if source.sample < 1:
            rows = random.Random(self.settings.seed).sample(rows, round(source.sample * len(rows)))
            summary += f"; sampled {len(rows):,}"
        if not any(row.label for row in rows):
            raise InputError(f"{summary}, so none can be used")
        logger.info(summary)
        return rows

    def _read_row(self, source: DataSource, row: Row) -> _Labelled:
        place, text = source.place(row), row.texts[0]
        if row.answer:
            return self._answer(source, row)
        whole = self._labelled(source, place, row.texts, row.label)
        if self.settings.phrases != "none" and len(whole.texts) == 2:
            whole = whole._replace(regions=self._regions(row, whole.label))
        if row.phrases and self.settings.train_on_phrases:
            text = text if isinstance(text, str) else text.text
            read_text(text, self.settings.max_tokens)  # also where its own label is left out
            parts = [self._labelled(source, place, [text[at]], label) for at, label in row.phrases]
            whole = whole._replace(phrases=tuple(parts))
        if self.settings.guide_weight and any(row.parses):
            whole = whole._replace(depths=tuple(map(_depths, whole.texts, row.parses)))
        return whole

    def _regions(self, row: Row, label: Label) -> tuple[Region, ...]:
        """Empty where a pair's labels are not about what follows."""
        if not (verdict := verdict_of(label)):
            return ()
        hypothesis = read_text(row.texts[1], self.settings.max_tokens)
        return regions_of(hypothesis, verdict, read_spans(row.spans, hypothesis.text), (SUPPORTED,))

    def _answer(self, source: DataSource, row: Row) -> _Labelled:
        assert row.answer
        if self.settings.phrases == "none" or not self._cutter:
            raise ConfigError(
                f"{source.name}: answers need a network that marks phrases; add --init-from default"
            )
        if not (truth := answer_truth(row, source, self._relabelling)):
            return _Labelled(source.place(row), (), ())
        layout = AnswerLayout(self._cutter, self.settings.answer_window)
        pairs = answer_pairs(layout, row.answer, *truth)
        if not (parts := tuple(Example(texts, (), (), regions) for texts, regions in pairs)):
            raise TooLongError("the answer is too long to learn from without its spans")
        return _Labelled(source.place(row), (), (ANSWERS_TASK,), as_written=row.texts, parts=parts)

    def _labelled(
        self, source: DataSource, place: str, texts: Sequence[Text], raw_label: Label | None
    ) -> _Labelled:
        label = task_label(raw_label, source, self._relabelling)
        if not label:
            return _Labelled(place, (), ())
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
        return _Labelled(place, group, label, as_written=tuple(texts))


def _depths(words: Words, parse: str | None) -> Depths:
    """Empty if the parse is of other words than the text."""
    depths = Bracketing.read(parse).depths_between_tokens() if parse else []
    return tuple(depths) if len(depths) == len(words.norms) - 1 else ()


def _with_phrases(rows: list[_Labelled]) -> list[_Labelled]:
    """The labelled rows, then each distinct labelled phrase once."""
    phrases = {(p.texts, p.label): p for row in rows for p in row.phrases}
    return [row for row in (*rows, *phrases.values()) if row.label]


def _split(
    rows: list[_Labelled], sentences: Sequence[Sequence[Hashable]], settings: Settings
) -> tuple[list[_Labelled], list[_Labelled]]:
    """Rows that share any of their `sentences` stay together."""
    held_out = choose_dev_rows(
        sentences,
        fraction=settings.dev_fraction,
        seed=settings.seed,
        group_share=settings.dev_group_share,
    )
    if settings.dev_fraction and not held_out:
        logger.warning(
            "the rows are too few, or too linked by shared sentences, to hold any out; "
            "the last epoch will be kept unless you give --dev"
        )
    train_rows = [row for index, row in enumerate(rows) if index not in held_out]
    return train_rows, [rows[index] for index in sorted(held_out)]


def _parser_name(texts: list[Words]) -> str:
    n_with_trees = sum(bool(words.heads) for words in texts)
    if 0 < n_with_trees < len(texts):
        raise InputError("some files come with trees and some do not; give trees for all or none")
    return SUPPLIED_TREES if n_with_trees else BUNDLED_PARSER
