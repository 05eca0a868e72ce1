"""A whole run: check, read, then train and save an epoch at a time.

Every row is checked before the first epoch. Ties in dev accuracy go to the lower loss, and several
tasks take their mean. If the rows are too few or too linked to hold any out, the run warns and
keeps the last epoch. A resumed run is exact on the same kind of processor, with as many threads.
An output folder with other files and no model is refused. If the loss stops being a number, the
run ends with status 2 and keeps the epochs before.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from treewise.data.files import PathLike
from treewise.data.source import DataSource
from treewise.errors import ConfigError, TrainingError
from treewise.judging.judge import Judge
from treewise.model import folder
from treewise.model.config import LOGIC_LABELS, ModelConfig
from treewise.model.predictor import Predictor
from treewise.model.weights import from_int8, to_int8
from treewise.training.calibrate import calibrate
from treewise.training.card import write_card
from treewise.training.checkpoint import Checkpoint, identify_run
from treewise.training.corpus import Corpus, read_corpora
from treewise.training.curves import curves_svg, tensorboard_log
from treewise.training.history import EpochMetrics, History
from treewise.training.initialise import initialise
from treewise.training.pretrained import with_logic_of
from treewise.training.settings import Settings
from treewise.training.team import Team
from treewise.training.trainer import Trainer
from treewise.training.transformers import fetch_transformer

logger = logging.getLogger(__name__)

_ROWS_TO_RECALIBRATE = 500


@torch.random.fork_rng(devices=[])
@torch.enable_grad()
def run_training(
    *,
    settings: Settings,
    train: Sequence[DataSource],
    dev: Sequence[DataSource],
    vectors: PathLike | None,
    base: Predictor | None,
    teacher: Judge | None,
    output: Path,
    tensorboard: PathLike | None,
    resume: bool,
    overwrite: bool,
    progress: bool,
    team: Team,
) -> Predictor:
    """After every epoch, `output` holds the best model so far and a checkpoint to resume from."""
    can_resume = team.run_on_main(lambda: _check_output(output, resume, overwrite))
    together = settings.reading == "together"
    encoder = (
        fetch_transformer(settings.transformer, together=together) if settings.transformer else None
    )
    pieces = start.vocabulary.pieces if (start := encoder or base) else None
    if not pieces and (together or settings.int8):
        raise ConfigError("reading together and int8 are for a transformer, so set transformer")
    cutter = pieces.cutter if pieces and together else None
    keeps_logic = bool(base and base.config.logic) and settings.logic is not False
    corpora = read_corpora(train, dev, settings, cutter, keeps_logic=keeps_logic, teacher=teacher)
    if max(corpus.n_texts for corpus in corpora) < settings.n_texts:
        logger.info("The data has single texts, not pairs, so matching is none")
        settings = settings.model_copy(update={"matching": "none"})
    predictor = initialise(corpora, settings, vectors, base, encoder)
    if base and keeps_logic:
        predictor = replace(predictor, config=with_logic_of(base, predictor.config))
    if not any(task.logic for task in predictor.config.tasks):
        need = f"logic needs pairs with the labels {', '.join(LOGIC_LABELS)}"
        if settings.logic and not any(map(_suits_logic, corpora)):
            raise ConfigError(need)
        if keeps_logic:
            logger.info(f"The new model has no logic: {need}")
    settings = settings.model_copy(update={"vector_width": predictor.config.network.vector_width})
    network, identity = predictor.network, identify_run(settings, corpora, predictor, base)
    trainer = Trainer(predictor, corpora, settings, team)
    files = {
        "train": [source.name for source in train],
        "dev": [source.name for source in dev],
        "vectors": [] if vectors is None else [str(vectors)],
    }

    # Their cards and licences are passed on, since their data has terms of its own.
    origins = {"The model that it started from": base} if base else {}
    origins |= {"Its teacher": teacher.predictor} if teacher else {}

    def save(checkpoint: Checkpoint, config: ModelConfig = predictor.config) -> Predictor:
        card = write_card(settings, corpora, checkpoint.history, files, origins)
        licence = "\n".join(dict.fromkeys(filter(None, (x.licence for x in origins.values()))))
        saved = replace(predictor, config=config, card=card, licence=licence)
        if not team.is_main:
            return saved
        weights = network.state_dict() | checkpoint.best_weights
        contents = {
            folder.CHECKPOINT: checkpoint.to_bytes(),
            folder.METRICS: checkpoint.history.to_json_lines().encode(),
            folder.CURVES: curves_svg(checkpoint.history).encode(),
            **folder.model_files(saved, weights),
        }
        folder.write_folder(output, contents)
        return saved

    before = trainer.dev_accuracies() if base else {}
    history = History()
    best_weights: dict[str, Tensor] = {}
    if can_resume:
        checkpoint = team.run_on_main(lambda: Checkpoint.read(output / folder.CHECKPOINT, identity))
        history, best_weights = checkpoint.history, checkpoint.best_weights
        network.load_state_dict(network.state_dict() | checkpoint.weights)
        fresh_state = trainer.optimizer.state_dict()
        trainer.optimizer.load_state_dict(fresh_state | {"state": checkpoint.optimizer_state})
        # In case the run was killed between writing the checkpoint and writing the model.
        trained = save(checkpoint)
        logger.info(f"Resuming after epoch {len(history.epochs)}")

    for corpus in corpora:
        task = f" {corpus.task}" * (len(corpora) > 1)
        logger.info(
            f"Training{task} on {len(corpus.train):,} examples, with {len(corpus.dev):,} for dev; "
            f"labels: {', '.join(corpus.classes)}"
        )
    with tensorboard_log(tensorboard if team.is_main else None) as log:
        while not history.is_finished(settings):
            history.epochs.append(metrics := trainer.run_epoch(history, progress=progress))
            if history.best is metrics:
                best_weights = _learned_state(network)
            checkpoint = Checkpoint(
                identity=identity,
                history=history,
                weights=_learned_state(network),
                best_weights=best_weights,
                optimizer_state=trainer.optimizer.state_dict()["state"],
            )
            trained = save(checkpoint)
            logger.info(metrics)
            log(metrics)
    best = network.state_dict() | best_weights
    # Rounded as in the folder, so that this model answers as that one will.
    network.load_state_dict(from_int8(to_int8(best)) if settings.int8 else best)
    network.eval().zero_grad()
    if settings.logic or keeps_logic:
        trained = save(
            checkpoint, team.run_on_main(lambda: _with_logic(predictor, corpora, settings))
        )
    team.run_on_main(lambda: _report_gains(before, history.best))
    team.run_on_main(lambda: logger.info(f"Kept epoch {history.best.epoch} in {output}"))
    return trained


def _suits_logic(corpus: Corpus) -> bool:
    return (corpus.classes, corpus.n_texts) == (LOGIC_LABELS, 2)


def _with_logic(predictor: Predictor, corpora: Sequence[Corpus], settings: Settings) -> ModelConfig:
    """Calibrate each entailment task. One with few dev rows keeps an inherited calibration."""
    tasks = {task.name: task for task in predictor.config.tasks}
    for corpus in filter(_suits_logic, corpora):
        task = tasks[corpus.task]
        has_enough_dev = len(corpus.dev) >= _ROWS_TO_RECALIBRATE
        if (task.logic and has_enough_dev) or (not task.logic and settings.logic):
            if not corpus.dev:
                logger.warning("with no dev rows, the logic's probabilities will not be calibrated")
            logger.info(f"Calibrating logic and the network on {len(corpus.dev):,} dev examples")
            classes = [example.classes for example in corpus.dev]
            logic = calibrate(predictor.for_task(task.name), corpus.dev_texts, classes)
            tasks[task.name] = task.model_copy(update={"logic": logic})
    return predictor.config.with_tasks(*tasks.values())


def _report_gains(before: Mapping[str, float], best: EpochMetrics) -> None:
    for task, old in before.items():
        new = best.accuracy_on(task)
        whose = f" on {task}" * bool(best.tasks)
        line = f"The network's dev accuracy{whose} was {old:.1%} before, and is {new:.1%} after"
        if new < old:
            logger.warning(f"{line}; the model that it started from may serve you better")
        else:
            logger.info(line)


def _check_output(output: Path, resume: bool, overwrite: bool) -> bool:
    """Whether there is a checkpoint to go on from."""
    has_checkpoint = (output / folder.CHECKPOINT).exists()
    if resume and (output / folder.CONFIG).exists() and not has_checkpoint:
        raise TrainingError(f"cannot resume {output}: it has no {folder.CHECKPOINT}")
    folder.check_destination(output, overwrite=overwrite or resume)
    return resume and has_checkpoint


def _learned_state(network: nn.Module) -> dict[str, Tensor]:
    frozen = {name for name, weight in network.named_parameters() if not weight.requires_grad}
    state = network.state_dict().items()
    return {
        name: value.clone() for name, value in state if not (".frozen_" in name or name in frozen)
    }
