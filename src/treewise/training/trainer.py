"""One epoch of training, and its dev scores."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import starmap
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor

from treewise.errors import TrainingError
from treewise.model.batching import collate, in_chunks
from treewise.model.devices import mixed_precision
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.nn import GumbelTreeLSTM
from treewise.nn.gumbel.guide import guide_loss
from treewise.render.terminal import track
from treewise.training.batches import batches_by_size, bucketed_batches
from treewise.training.corpus import Corpus
from treewise.training.history import EpochMetrics, History
from treewise.training.phrases import Region, phrase_loss, phrase_loss_and_hit
from treewise.training.rows import Example
from treewise.training.settings import Settings
from treewise.training.team import Team

_BATCH_NORM_SAMPLE = 4096
_SMALLEST_SHRUNK_BATCH = 8
_PIECES_OF_A_PAIR = 48  # so that a batch of answers is as much work as one of pairs
_WEIGHT_OF_A_PAIRS_PHRASES = 0.5
_WEIGHT_OF_A_TEACHER = 2  # its probabilities, beside the label


class _Task(NamedTuple):
    corpus: Corpus
    predictor: Predictor  # shares every weight with those of the other tasks


class _Objective(torch.nn.Module):
    """A step's whole forward pass as one module, which DistributedDataParallel can wrap."""

    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__()
        self.network, self.guide_weight = network, settings.guide_weight

    def forward(self, predictor: Predictor, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """The total loss, and `loss_and_hits` for the log. `predictor` is the batch's task's."""
        device, network = predictor.device, predictor.network
        texts = [words for example in examples for words in example.texts]
        depths = [d for example in examples for d in example.depths or [()] * len(example.texts)]
        inputs = collate(texts, predictor.vocabulary, device, network.config.n_together)

        def labelled(word_logits: Tensor) -> Iterable[tuple[Tensor, Sequence[Region]]]:
            by_text = word_logits.float().log_softmax(dim=1).split(inputs.lengths.tolist())
            return zip(by_text[1::2], (example.regions for example in examples), strict=True)

        with mixed_precision(device, training=network.transformer is not None):
            if not examples[0].classes:  # answers, which have only their words' labels
                scores = starmap(phrase_loss_and_hit, labelled(network.label_words(inputs)))
                totals = torch.stack(list(scores)).sum(dim=0)
                return totals[0], totals.detach()
            nodes, pooled, word_logits = network.encode_and_label(
                inputs._replace(wants_offer_scores=any(depths))
            )
            logits = network.classify(pooled.vectors)
        loss: Tensor | float = self.guide_weight * guide_loss(nodes, depths) if any(depths) else 0
        if word_logits is not None and any(example.regions for example in examples):
            of_phrases = sum(starmap(phrase_loss, labelled(word_logits)))
            loss = loss + _WEIGHT_OF_A_PAIRS_PHRASES * of_phrases
        log_probabilities = logits.float().log_softmax(dim=1)
        totals = loss_and_hits(log_probabilities, examples)
        if with_targets := [row for row, example in enumerate(examples) if example.targets]:
            targets = log_probabilities.new_tensor([examples[row].targets for row in with_targets])
            loss = loss - _WEIGHT_OF_A_TEACHER * (targets * log_probabilities[with_targets]).sum()
        return totals[0] + loss, totals.detach()


class Trainer:
    """A batch is of one task. An epoch shuffles the batches of all the tasks together."""

    def __init__(
        self, predictor: Predictor, corpora: Sequence[Corpus], settings: Settings, team: Team
    ) -> None:
        self.settings, self.team = settings, team
        self.tasks = [
            _Task(corpus, predictor if corpus.has_answers else predictor.for_task(corpus.task))
            for corpus in corpora
        ]
        if team.world_size > 1 and any(
            len(corpus.train) < 2 * team.world_size for corpus in corpora
        ):
            raise TrainingError(
                f"{team.world_size} processes need at least {2 * team.world_size} examples"
            )
        self.network = predictor.network
        self.objective = team.replicate(_Objective(self.network, settings).to(team.device))
        # A pretrained transformer would forget what it knows at the other layers' rate.
        groups: dict[float, list[Tensor]] = defaultdict(list)
        for name, parameter in self.network.named_parameters():
            if parameter.requires_grad:
                is_pretrained = name.startswith("transformer.")
                groups[settings.transformer_rate_factor if is_pretrained else 1].append(parameter)
        parameters = [{"params": group, "factor": factor} for factor, group in groups.items()]
        decay = settings.weight_decay
        self.optimizer: torch.optim.Optimizer = (
            torch.optim.AdamW(parameters, weight_decay=decay, fused=True)
            if settings.optimizer == "adam"
            else torch.optim.Adadelta(parameters, weight_decay=decay)
        )

    def run_epoch(self, history: History, *, progress: bool) -> EpochMetrics:
        started = time.monotonic()
        epoch = len(history.epochs) + 1
        for module in self.network.modules():
            if isinstance(module, GumbelTreeLSTM):
                module.temperature = history.next_temperature(self.settings)
        # Seeding each epoch afresh spares the checkpoint any generator's state.
        rng = random.Random(f"{self.settings.seed}/{epoch}")
        torch.manual_seed(rng.getrandbits(63) + self.team.rank)

        self._set_training(True)
        batches = [
            (task, batch) for task in self.tasks for batch in self._batches(task, epoch, rng)
        ]
        if len(self.tasks) > 1:
            rng.shuffle(batches)
        totals = torch.zeros(2, dtype=torch.float64)
        shown = track(batches, f"Epoch {epoch}") if progress and self.team.is_main else batches
        for step, (task, batch) in enumerate(shown):
            rate = history.next_learning_rate(self.settings, (step + 0.5) / len(batches))
            for group in self.optimizer.param_groups:
                group["lr"] = rate * group["factor"]
            totals += self._step(task.predictor, batch, epoch)
        self._set_training(False)
        for task in (task for task in self.tasks if not task.corpus.has_answers):
            _update_batch_norm(task, rng)
        n_seen = sum(len(batch) for _, batch in batches)
        train_loss, train_accuracy = (self.team.all_reduce(totals) / n_seen).tolist()
        dev = {t.corpus.task: self._dev_scores(t, epoch) for t in self.tasks if t.corpus.dev}
        dev_loss, dev_accuracy = (
            map(fmean, zip(*dev.values(), strict=True)) if dev else (None, None)
        )
        by_task = {name: accuracy for name, (_, accuracy) in dev.items()}
        return EpochMetrics(
            epoch=epoch,
            learning_rate=history.next_learning_rate(self.settings),
            train_loss=train_loss,
            train_accuracy=train_accuracy,
            dev_loss=dev_loss,
            dev_accuracy=dev_accuracy,
            seconds=round(time.monotonic() - started, 1),
            tasks=by_task if len(self.tasks) > 1 else None,
        )

    def dev_accuracies(self) -> dict[str, float]:
        self._set_training(False)
        return {t.corpus.task: self._dev_scores(t, 1)[1] for t in self.tasks if t.corpus.dev}

    def _set_training(self, is_training: bool) -> None:
        for network in (self.network, *(task.predictor.network for task in self.tasks)):
            network.train(is_training)

    def _batches(self, task: _Task, epoch: int, rng: random.Random) -> list[list[Example]]:
        """A task's weight is how often an epoch meets each of its examples, on average."""
        examples, batch_size = task.corpus.train, self.settings.batch_size
        if weight := self.settings.task_weights.get(task.corpus.task):
            n_wanted = max(round(weight * len(examples)), 2 * self.team.world_size)
            # Each epoch goes on where the last stopped, so that all are met before any is again.
            order = random.Random(self.settings.seed).sample(examples, len(examples))
            examples = [
                order[n % len(order)] for n in range((epoch - 1) * n_wanted, epoch * n_wanted)
            ]
        if task.corpus.has_answers:
            return batches_by_size(
                examples, batch_size * _PIECES_OF_A_PAIR, rng, self.team.world_size
            )
        # A small file would otherwise get too few steps to learn anything.
        shrunk = max(len(examples) // self.settings.min_batches, _SMALLEST_SHRUNK_BATCH)
        return bucketed_batches(examples, min(batch_size, shrunk), rng, self.team.world_size)

    def _step(self, predictor: Predictor, batch: Sequence[Example], epoch: int) -> Tensor:
        self.optimizer.zero_grad()
        loss, totals = self.objective(predictor, self.team.shard(batch))
        # Batches of answers are equal in size, not in number, and a long answer teaches more.
        size = len(batch) if batch[0].classes else self.settings.batch_size
        (loss * self.team.world_size / size).backward()
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip_norm)
        _check_finite(totals[0] + norm, epoch)
        self.optimizer.step()
        return totals.cpu()

    def _dev_scores(self, task: _Task, epoch: int) -> list[float]:
        totals = torch.zeros(2, dtype=torch.float64)
        for chunk in in_chunks(self.team.shard(task.corpus.dev)):
            totals += _scores(task, chunk)
        totals = self.team.all_reduce(totals)
        _check_finite(totals[0], epoch)
        return (totals / len(task.corpus.dev)).tolist()


def _update_batch_norm(task: _Task, rng: random.Random) -> None:
    """Measure batch norm's statistics afresh, on features as they are in prediction.

    The running averages come from noisy, length-sorted batches, and on a small file they are
    still close to where they started.
    """
    classifier, examples = task.predictor.network.classifier, task.corpus.train
    layers = [layer for layer in classifier if isinstance(layer, torch.nn.BatchNorm1d)]
    sample = rng.sample(examples, min(len(examples), _BATCH_NORM_SAMPLE))
    for layer in layers:
        layer.train().momentum = 1.0
    if layers:
        _probabilities(task, sample)
    classifier.eval()


def _scores(task: _Task, examples: Sequence[Example]) -> Tensor:
    """`(2,)`: the summed loss and the number right."""
    if not task.corpus.has_answers:
        return loss_and_hits(_probabilities(task, examples).clamp_min(1e-300).log(), examples)
    found = task.predictor.word_labels([words for each in examples for words in each.texts])
    scores = [
        phrase_loss_and_hit(labels.clamp_min(1e-300).log(), example.regions)
        for labels, example in zip(found, examples, strict=True)
    ]
    return torch.stack(scores).sum(dim=0)


def _probabilities(task: _Task, examples: Sequence[Example]) -> Tensor:
    texts = [words for example in examples for words in example.texts]
    n_together = task.predictor.config.network.n_together
    return task.predictor.probabilities(task.predictor.encode(texts, n_together))


def loss_and_hits(log_probabilities: Tensor, examples: Sequence[Example]) -> Tensor:
    """From `(n_examples, n_labels)` to the summed loss and the number right, `(2,)`.

    The loss is that of the total probability of the allowed classes: for one, cross-entropy.
    """
    cells = [(row, column) for row, example in enumerate(examples) for column in example.classes]
    allowed = torch.zeros_like(log_probabilities, dtype=torch.bool)
    allowed[tuple(torch.tensor(cells).T)] = True
    loss = -log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(dim=1).sum()
    hits = allowed.gather(1, log_probabilities.argmax(dim=1, keepdim=True)).sum()
    return torch.stack([loss, hits.to(loss.dtype)])


def _check_finite(value: Tensor, epoch: int) -> None:
    if not value.isfinite():
        raise TrainingError(
            f"the loss is no longer a number in epoch {epoch}, which was not saved; "
            "try a lower learning_rate"
        )
