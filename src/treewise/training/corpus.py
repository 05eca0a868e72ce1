"""Gather the files of a run into a corpus for each task, before any training starts."""

import logging
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from treewise.data.answers import PHRASE_LABELS
from treewise.data.labels import NLI_LABELS, class_indices, collect_classes, label_key
from treewise.data.row import Text, located
from treewise.data.source import DataSource
from treewise.errors import ConfigError, InputError
from treewise.judging.judge import Judge
from treewise.model.config import ANSWERS_TASK, LOGIC_LABELS, MAIN_TASK, SUPPLIED_TREES
from treewise.model.inputs import Words, with_heads
from treewise.model.pieces import PieceCutter
from treewise.syntax.parser import BUNDLED_PARSER
from treewise.training.label_checks import check_labels
from treewise.training.rows import Example, FileReader, TrainingRow
from treewise.training.settings import Settings
from treewise.training.split import choose_dev_rows

logger = logging.getLogger(__name__)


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
        """Whether the examples are answers, which train the phrase head and no classifier."""
        return not self.train[0].classes


def read_corpora(
    train: Sequence[DataSource],
    dev: Sequence[DataSource],
    settings: Settings,
    cutter: PieceCutter | None,
    *,
    keeps_logic: bool = False,
    teacher: Judge | None = None,
) -> list[Corpus]:
    """A corpus for each task, in the order of their first files, then one of all the answers.

    With `keeps_logic`, a task that has only some of the entailment labels gets all three.
    A `teacher` is for the training files of the first task.
    """
    tasks = list(dict.fromkeys(map(_task_of, train)))
    named = [(_task_of(source), source.name) for source in dev]
    for task, place in (*named, *((task, "task_weights") for task in settings.task_weights)):
        if task not in (*tasks, ANSWERS_TASK):
            raise ConfigError(
                f"{place}: no training file is for the task {task!r}; the tasks are "
                f"{', '.join(tasks)}, and a file names its own as FILE::task=NAME"
            )
    corpora: list[Corpus] = []
    train_answers: list[TrainingRow] = []
    dev_answers: list[TrainingRow] = []
    for task in dict.fromkeys([*tasks, ANSWERS_TASK]):
        reader = FileReader(settings, cutter)
        own_teacher = teacher if task == tasks[0] else None
        train_files = [(s.name, reader.read(s, own_teacher)) for s in train if _task_of(s) == task]
        dev_rows = [row for s in dev if _task_of(s) == task for row in reader.read(s)]
        train_answers += (row for _, rows in train_files for row in rows if row.parts)
        dev_answers += (row for row in dev_rows if row.parts)
        train_files = [(name, [r for r in rows if not r.parts]) for name, rows in train_files]
        dev_rows = [row for row in dev_rows if not row.parts]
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


def _task_of(source: DataSource) -> str:
    return source.task or MAIN_TASK


def _corpus_of_answers(
    train: list[TrainingRow], dev: list[TrainingRow], settings: Settings
) -> Corpus:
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
    files: Sequence[tuple[str, list[TrainingRow]]],
    dev_rows: list[TrainingRow],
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

    def example(row: TrainingRow) -> Example:
        with located(row.place):
            texts = tuple(parsed[words] for words in row.texts)
            allowed = class_indices(row.label, classes)
            return Example(texts, allowed, row.depths, row.regions, _targets(row, classes))

    return Corpus(
        task=task,
        train=[example(row) for row in train_rows],
        dev=[example(row) for row in dev_rows],
        dev_texts=[row.as_written for row in dev_rows],
        classes=classes,
        parser=parser,
    )


def _targets(row: TrainingRow, classes: Sequence[str]) -> tuple[float, ...]:
    if not row.targets:
        return ()
    by_key = {label_key(name): chance for name, chance in row.targets.items()}
    if unknown := [name for name in classes if label_key(name) not in by_key]:
        raise InputError(f"the teacher has no label {unknown[0]!r}, only {', '.join(row.targets)}")
    return tuple(by_key[label_key(name)] for name in classes)


def _with_phrases(rows: list[TrainingRow]) -> list[TrainingRow]:
    """The labelled rows, then each distinct labelled phrase once."""
    phrases = {(p.texts, p.label): p for row in rows for p in row.phrases}
    return [row for row in (*rows, *phrases.values()) if row.label]


def _split(
    rows: list[TrainingRow], sentences: Sequence[Sequence[Hashable]], settings: Settings
) -> tuple[list[TrainingRow], list[TrainingRow]]:
    """Split into train and dev. Rows that share any of their `sentences` stay together."""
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
