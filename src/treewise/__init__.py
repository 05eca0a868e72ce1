"""treewise reads sentences as trees.

>>> import treewise
>>> model = treewise.load()
>>> model.predict([("A man is playing a guitar.", "A man is playing an instrument.")])[0].label
'entailment'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treewise.errors import TreewiseError
from treewise.findings import Check, Conflicts, Diff
from treewise.results import (
    Comparison,
    Explanation,
    Polarity,
    Prediction,
    Proof,
    Report,
    RowError,
    TreeReport,
)

if TYPE_CHECKING:
    from treewise.api import Model, Upload, evaluate_trees, load, read_conllu, to_conllu, train
    from treewise.syntax.dependency import DependencyTree
    from treewise.syntax.latent import LatentTree

__version__ = "0.1.0"
__all__ = [
    "Check",
    "Comparison",
    "Conflicts",
    "DependencyTree",
    "Diff",
    "Explanation",
    "LatentTree",
    "Model",
    "Polarity",
    "Prediction",
    "Proof",
    "Report",
    "RowError",
    "TreeReport",
    "TreewiseError",
    "Upload",
    "evaluate_trees",
    "load",
    "read_conllu",
    "to_conllu",
    "train",
]
_TREE_MODULES = {"DependencyTree": "syntax.dependency", "LatentTree": "syntax.latent"}


def __getattr__(name: str) -> Any:
    # Lazy, so that `treewise --help` does not wait for torch.
    if name not in __all__:
        raise AttributeError(f"module 'treewise' has no attribute {name!r}")
    return getattr(import_module(f"treewise.{_TREE_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
