"""The errors a user can meet. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class TreewiseError(Exception):
    """A mistake that the user can mend. The command prints it and exits with status 2."""


class InputError(TreewiseError, ValueError):
    """A text, tree or data file cannot be used."""


class TooLongError(InputError):
    """A text has more tokens than the model's `max_tokens`."""


class ConfigError(TreewiseError, ValueError):
    """A setting or an argument is unknown, out of range or at odds with another."""


class ModelError(TreewiseError):
    """A model folder is missing or damaged."""


class OutputError(TreewiseError):
    """A result cannot be written where it was asked for."""


class TrainingError(TreewiseError):
    """A run cannot start, resume or go on."""


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ImportError as error:
        advice = f'run pip install ".[{extra}]" in the folder of treewise'
        raise ConfigError(f"{feature} needs the {extra} extra ({error}); {advice}") from None
