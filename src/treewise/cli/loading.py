"""The options that choose a model and how it judges, declared once for every command."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import treewise
from treewise.cli import options


@dataclass(frozen=True, kw_only=True)
class NetworkOptions:
    """Each field is named after the argument of `treewise.load` that it gives."""

    model: options.Model = None
    task: Annotated[
        str | None, Option(metavar="NAME", help="Which task to answer, if the model has several.")
    ] = None
    device: options.Device = "cpu"
    max_tokens: options.MaxTokens = None

    def load(self) -> "treewise.Model":
        arguments = asdict(self)
        return treewise.load(logic=False if arguments.pop("no_logic", False) else None, **arguments)


@dataclass(frozen=True, kw_only=True)
class ModelOptions(NetworkOptions):
    """For the commands that judge."""

    facts: Annotated[
        str | None,
        Option(metavar="FILE", help='Your own facts, as in "a MacBook is a kind of laptop".'),
    ] = None
    fallback: Annotated[
        str | None, Option(metavar="NAME", help="A Hugging Face NLI model to put behind the logic.")
    ] = None
    no_logic: Annotated[bool, Option("--no-logic", help="Use the network alone.")] = False
    logic_only: Annotated[
        bool, Option("--logic-only", help="Answer unknown where logic cannot tell.")
    ] = False
    min_confidence: Annotated[
        float, Option(metavar="P", help="Answer unknown below this confidence.")
    ] = 0.0

    @property
    def name(self) -> str:
        """For other people to read, so without the path to a folder."""
        names = (self.model or "default", self.fallback)
        return " with ".join(Path(name).resolve().name for name in names if name)


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of the command's `model` parameter in its place."""
    group = command.__annotations__["model"]
    shared = inspect.signature(group).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "model"]

    @wraps(command)
    def gathering(**arguments: Any) -> None:
        model = group(**{name: arguments.pop(name) for name in shared})
        command(model=model, **arguments)

    signature = inspect.Signature([*own, *shared.values()])
    gathering.__signature__ = signature  # type: ignore[attr-defined]
    gathering.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    return gathering
