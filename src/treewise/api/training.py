"""`treewise.train`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from treewise.api.model import Model
from treewise.data.files import PathLike
from treewise.data.records import Records, is_frame
from treewise.data.source import ColumnsOption, DataSource, LabelsOption, make_source
from treewise.errors import ConfigError
from treewise.judging.judge import Judge
from treewise.model.devices import choose_device
from treewise.model.folder import load_folder
from treewise.model.hub import find_folder
from treewise.model.predictor import Predictor

Data = PathLike | Sequence[PathLike] | Records
Tasks = Data | Mapping[str, Data]


def train(
    train: Tasks,
    *,
    output: PathLike,
    dev: Tasks | None = None,
    preset: str | None = None,
    config: PathLike | None = None,
    vectors: PathLike | None = None,
    init_from: PathLike | None = None,
    teacher: PathLike | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    columns: ColumnsOption | None = None,
    labels: LabelsOption | None = None,
    drop_labels: Sequence[str] = (),
    trees: PathLike | None = None,
    skip_bad_rows: bool = False,
    tensorboard: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: bool = True,
    device: str = "cpu",
) -> Model:
    """Train a model, save it in the folder `output`, and return it.

    Args:
        train: One or more labelled files. `FILE::sample=0.5` and the like apply to that file only.
            Or a data frame, or any iterable of mappings or of tuples that end in the label.
            For several tasks, a mapping from each one's name to its data, or `FILE::task=NAME`.
        dev: Files that choose the best epoch. Without any, some training rows are held out.
        preset: The settings to start from. Unless `config` extends another, it is `latent-100d`,
            or `tune` when starting from a model that reads pairs together, as the default does.
        config: A TOML file of settings, applied over the preset.
        vectors: GloVe or word2vec text, or a spaCy pipeline's folder or package name.
        init_from: A model to start from: a folder, a hub id, "default" or "fast".
        teacher: A model, named likewise, whose probabilities are learned beside the labels.
            It labels the training rows that have no label.
        epochs: The most epochs to run.
        seed: With the same seed, machine and thread count, a run repeats exactly.
        set: Single settings, applied over `config`.
        columns: Which columns are the `premise` and `hypothesis` or `text`, `label` and `id`.
        labels: What the files' labels mean: `{"0": "entailment", "1": "neutral|contradiction"}`.
        drop_labels: Labels whose rows are left out.
        trees: A CoNLL-U file with every text's tree, to use instead of the bundled parser.
        skip_bad_rows: Count and leave out the rows that cannot be used, in place of stopping.
        tensorboard: A folder in which to log each epoch for TensorBoard.
        resume: Go on from the checkpoint in `output`, if there is one yet.
        overwrite: Replace a model in `output`, once the first epoch has ended.
        progress: Show a progress bar. Messages go to the `treewise` logger.
        device: "cpu", "cuda", "mps", or "auto" for CUDA if there is any.
    """
    # Imported here so that a program that only predicts does not load the training code.
    from treewise.training.pretrained import check_fits
    from treewise.training.run import run_training
    from treewise.training.settings import resolve_settings
    from treewise.training.team import join_team

    def sources(data: Tasks | None) -> list[DataSource]:
        if isinstance(data, Mapping):
            return [replace(s, task=str(task)) for task, own in data.items() for s in sources(own)]
        return [
            make_source(
                file,
                columns=columns,
                labels=labels,
                drop_labels=drop_labels,
                trees=trees,
                skip_bad_rows=skip_bad_rows,
            )
            for file in _parts(data)
        ]

    if not (training_sources := sources(train)):
        raise ConfigError("give at least one training file")
    if resume and overwrite:
        raise ConfigError("--resume goes on and --overwrite starts again; give only one")
    named = {key: value for key, value in [("epochs", epochs), ("seed", seed)] if value is not None}
    base = None if init_from is None else load_folder(find_folder(init_from))
    overrides = {**(set or {}), **named}
    settings = resolve_settings(preset, config, overrides, base.config if base else None)
    if vectors is not None and (base or settings.transformer):
        raise ConfigError("--init-from and transformer bring word vectors, so leave out --vectors")
    if base:
        check_fits(base, settings)
    with join_team(choose_device(device)) as team:
        predictor = run_training(
            settings=settings,
            base=base,
            teacher=None if teacher is None else _judge(load_folder(find_folder(teacher))),
            train=training_sources,
            dev=sources(dev),
            vectors=vectors,
            output=Path(output),
            tensorboard=tensorboard,
            resume=resume,
            overwrite=overwrite,
            progress=progress,
            team=team,
        )
    return Model(_judge(predictor))


def _judge(predictor: Predictor) -> Judge:
    return Judge(predictor=predictor, logic=predictor.config.logic)


def _parts(data: Any) -> list[PathLike | Records]:
    """Each file or frame; or else the examples themselves, as one part."""

    def is_part(item: object) -> bool:
        return isinstance(item, str | os.PathLike) or is_frame(item)

    if data is None or (isinstance(data, str) and not data):
        return []
    if is_part(data) or not isinstance(data, Iterable):
        return [data]
    items = list(data)
    return items if all(map(is_part, items)) else [items]
