"""A run's metrics so far, and all that follows from them: the schedule, the best epoch, the end.

Nothing else is remembered between epochs, so a resumed run decides as an unbroken one would.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from treewise.training.settings import Settings

_WARM_UP = 0.1  # the share of a run in which the linear schedule rises


@dataclass(frozen=True, kw_only=True)
class EpochMetrics:
    epoch: int
    learning_rate: float
    train_loss: float
    train_accuracy: float
    dev_loss: float | None
    dev_accuracy: float | None
    seconds: float
    tasks: dict[str, float] | None = None  # the dev accuracy of each, if there are several

    def accuracy_on(self, task: str) -> float:
        return self.tasks[task] if self.tasks else self.dev_accuracy or 0

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "tasks" or value}

    def __str__(self) -> str:
        line = f"Epoch {self.epoch}: loss {self.train_loss:.4f}, accuracy {self.train_accuracy:.1%}"
        if self.dev_accuracy is not None:
            line += f"; dev loss {self.dev_loss:.4f}, dev accuracy {self.dev_accuracy:.1%}"
        line += "".join(f"; {task} {share:.1%}" for task, share in (self.tasks or {}).items())
        return f"{line} ({self.seconds:.0f} s)"


@dataclass
class History:
    epochs: list[EpochMetrics] = field(default_factory=list)

    @property
    def best(self) -> EpochMetrics:
        return _best(self.epochs)

    def is_finished(self, settings: Settings) -> bool:
        n_done = len(self.epochs)
        is_stale = n_done > 0 and n_done - self.best.epoch >= settings.patience
        return is_stale or n_done >= settings.epochs

    def next_learning_rate(self, settings: Settings, done: float = 0.5) -> float:
        """The rate at the point where the fraction `done` of the next epoch has run."""
        if settings.schedule == "linear":
            share = (len(self.epochs) + done) / settings.epochs
            return settings.learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        if settings.schedule == "step":
            n_decays = max(len(self.epochs) + 1 - settings.decay_after_epoch, 0)
        else:
            # Once for every second epoch in a row that fails to beat the best.
            waits = (e.epoch - _best(self.epochs[: e.epoch]).epoch for e in self.epochs)
            n_decays = sum(wait > 0 and wait % 2 == 0 for wait in waits)
        return settings.learning_rate * settings.decay_factor**n_decays

    def next_temperature(self, settings: Settings) -> float:
        annealed = settings.temperature * settings.temperature_decay ** len(self.epochs)
        return max(annealed, min(settings.min_temperature, settings.temperature))

    def to_json_lines(self) -> str:
        return "".join(json.dumps(metrics.to_dict()) + "\n" for metrics in self.epochs)

    @classmethod
    def from_json_lines(cls, text: str) -> "History":
        return cls([EpochMetrics(**json.loads(line)) for line in text.splitlines()])


def _best(epochs: list[EpochMetrics]) -> EpochMetrics:
    """By dev accuracy, then by dev loss. With no dev data, the latest."""
    return max(epochs, key=lambda e: (e.dev_accuracy or 0, -(e.dev_loss or 0), e.epoch))
