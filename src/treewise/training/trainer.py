"""One epoch of training, and its dev scores."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from treewise.errors import TrainingError
from treewise.model.batching import collate, in_chunks
from treewise.model.devices import mixed_precision
from treewise.model.predictor import Predictor
from treewise.nn import GumbelTreeLSTM
from treewise.nn.gumbel.guide import guide_loss
from treewise.render.terminal import track
from treewise.training.corpus import Corpus, Example
from treewise.training.history import EpochMetrics, History
from treewise.training.settings import Settings
from treewise.training.team import Team

# Sorting this many batches together evens out their lengths but leaves their order random.
_BATCHES_PER_BUCKET = 50
_BATCH_NORM_SAMPLE = 4096
_SMALLEST_SHRUNK_BATCH = 8


class Trainer:
    def __init__(
        self, predictor: Predictor, corpus: Corpus, settings: Settings, team: Team
    ) -> None:
        self.predictor, self.corpus, self.settings, self.team = predictor, corpus, settings, team
        if team.size > 1 and len(corpus.train) < 2 * team.size:
            raise TrainingError(f"{team.size} processes need at least {2 * team.size} examples")
        self.network = predictor.network
        if team.size > 1:  # two machines may round the same seed's weights differently
            self.network.load_state_dict(team.from_leader(self.network.state_dict))
        self.network.to(team.device)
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
        epoch, learning_rate = len(history.epochs) + 1, history.next_learning_rate(self.settings)
        for group in self.optimizer.param_groups:
            group["lr"] = learning_rate * group["factor"]
        for module in self.network.modules():
            if isinstance(module, GumbelTreeLSTM):
                module.temperature = history.next_temperature(self.settings)
        # Seeding each epoch afresh spares the checkpoint any generator's state.
        rng = random.Random(f"{self.settings.seed}/{epoch}")
        torch.manual_seed(rng.getrandbits(63) + self.team.rank)

        self.network.train()
        # A small file would otherwise get too few steps to learn anything.
        shrunk = max(len(self.corpus.train) // self.settings.min_batches, _SMALLEST_SHRUNK_BATCH)
        batch_size = min(self.settings.batch_size, shrunk)
        batches = bucketed_batches(self.corpus.train, batch_size, rng, self.team.size)
        totals = torch.zeros(2, dtype=torch.float64)
        for batch in (
            track(batches, f"Epoch {epoch}") if progress and self.team.is_leader else batches
        ):
            totals += self._step(batch, epoch)
        self.network.eval()
        self._settle_batch_norm(rng)
        train_loss, train_accuracy = (self.team.total(totals) / len(self.corpus.train)).tolist()
        dev_loss, dev_accuracy = self._dev_scores(epoch) if self.corpus.dev else (None, None)
        return EpochMetrics(
            epoch=epoch,
            learning_rate=learning_rate,
            train_loss=train_loss,
            train_accuracy=train_accuracy,
            dev_loss=dev_loss,
            dev_accuracy=dev_accuracy,
            seconds=round(time.monotonic() - started, 1),
        )

    def _step(self, batch: Sequence[Example], epoch: int) -> Tensor:
        own, device = self.team.share(batch), self.team.device
        texts = [words for example in own for words in example.texts]
        depths = [d for example in own for d in example.depths or [()] * len(example.texts)]
        inputs = collate(texts, self.predictor.vocabulary, device)
        with mixed_precision(device):
            nodes, pooled = self.network.encode(inputs._replace(wants_offer_scores=any(depths)))
            logits = self.network.classify(pooled.vectors)
        totals = loss_and_hits(logits.float().log_softmax(dim=1), own)
        guidance = self.settings.guide_weight * guide_loss(nodes, depths) if any(depths) else 0
        self.optimizer.zero_grad()
        ((totals[0] + guidance) / len(batch)).backward()
        self.team.sum_gradients(self.network.parameters())
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip_norm)
        _check_finite(totals[0] + norm, epoch)
        self.optimizer.step()
        return totals.detach().cpu()

    def _settle_batch_norm(self, rng: random.Random) -> None:
        """Measure batch norm's statistics afresh, on features as they are in prediction.

        The running averages come from noisy, length-sorted batches, and on a small file they are
        still close to where they started.
        """
        layers = [m for m in self.network.modules() if isinstance(m, torch.nn.BatchNorm1d)]
        sample = rng.sample(self.corpus.train, min(len(self.corpus.train), _BATCH_NORM_SAMPLE))
        for layer in layers:
            layer.train().momentum = 1.0
        if layers:
            self._probabilities(sample)
        self.network.eval()

    def _probabilities(self, examples: Sequence[Example]) -> Tensor:
        texts = [words for example in examples for words in example.texts]
        return self.predictor.probabilities(self.predictor.encode(texts))

    def _dev_scores(self, epoch: int) -> list[float]:
        totals = torch.zeros(2, dtype=torch.float64)
        for chunk in in_chunks(self.team.share(self.corpus.dev)):
            totals += loss_and_hits(self._probabilities(chunk).clamp_min(1e-300).log(), chunk)
        totals = self.team.total(totals)
        _check_finite(totals[0], epoch)
        return (totals / len(self.corpus.dev)).tolist()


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


def bucketed_batches(
    examples: Sequence[Example], batch_size: int, rng: random.Random, n_shares: int = 1
) -> list[list[Example]]:
    """Batches of similar length, since the longest text sets a batch's number of layers."""
    fewest = min(batch_size, 2) if n_shares == 1 else 2 * n_shares  # batch norm needs two rows
    batch_size = max(batch_size, fewest)
    shuffled = rng.sample(examples, len(examples))
    bucket_size = batch_size * _BATCHES_PER_BUCKET
    ordered: list[Example] = []
    for start in range(0, len(shuffled), bucket_size):
        bucket = shuffled[start : start + bucket_size]
        ordered += sorted(bucket, key=lambda e: max(len(words.norms) for words in e.texts))
    batches = [ordered[start : start + batch_size] for start in range(0, len(ordered), batch_size)]
    if len(batches) > 1 and len(batches[-1]) < fewest:
        batches[-2:] = [batches[-2] + batches[-1]]
    rng.shuffle(batches)
    return batches


def _check_finite(value: Tensor, epoch: int) -> None:
    if not value.isfinite():
        raise TrainingError(
            f"the loss is no longer a number in epoch {epoch}, which was not saved; "
            "try a lower learning_rate"
        )
