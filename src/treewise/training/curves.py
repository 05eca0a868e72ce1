"""A run's learning curves, as a picture for its folder and as scalars for TensorBoard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from treewise.data.files import PathLike
from treewise.data.outputs import writing
from treewise.errors import needing_extra
from treewise.render.charts import draw_curves
from treewise.training.history import EpochMetrics, History

_MEASURES = {"loss": ("loss", 1), "accuracy": ("accuracy, %", 100)}


def curves_svg(history: History) -> str:
    panels: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for metrics in history.epochs:
        for measure, part, value in _scalars(metrics):
            title, scale = _MEASURES[measure]
            panels.setdefault(title, {}).setdefault(part, []).append((metrics.epoch, scale * value))
    return f"{draw_curves(panels)}\n"


@contextmanager
def tensorboard_log(folder: PathLike | None) -> Iterator[Callable[[EpochMetrics], None]]:
    """Yield a function that logs an epoch, or does nothing if there is no folder."""
    if folder is None:
        yield lambda metrics: None
        return
    with needing_extra("tensorboard", "--tensorboard"):
        from torch.utils.tensorboard import SummaryWriter
    with writing(folder):
        writer = SummaryWriter(str(folder))

    def log(metrics: EpochMetrics) -> None:
        for measure, part, value in _scalars(metrics):
            writer.add_scalar(f"{measure}/{part}", value, metrics.epoch)
        writer.add_scalar("learning_rate", metrics.learning_rate, metrics.epoch)
        writer.flush()

    with writer:
        yield log


def _scalars(metrics: EpochMetrics) -> Iterator[tuple[str, str, float]]:
    for measure in _MEASURES:
        for part in ("train", "dev"):
            if (value := getattr(metrics, f"{part}_{measure}")) is not None:
                yield measure, part, value
