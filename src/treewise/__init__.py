"""treewise reads sentences as trees.

>>> import treewise
>>> model = treewise.load()
>>> model.predict([("A man is playing a guitar.", "A man is playing an instrument.")])[0].label
'entailment'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treewise.display import renderers as _renderers
from treewise.errors import TreewiseError

if TYPE_CHECKING:
    from treewise.api import Model, Upload, evaluate_trees, load, read_conllu, to_conllu, train
    from treewise.findings import Check, Checks, Conflicts, Diff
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
    from treewise.syntax.dependency import DependencyTree
    from treewise.syntax.latent import LatentTree

__version__ = "0.1.0"
__all__ = [
    "Check",
    "Checks",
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
# From the lightest to the heaviest: a name comes from the first that has it.
_MODULES = ("syntax.dependency", "syntax.latent", "results", "findings", "api")


def __getattr__(name: str) -> Any:
    # Lazy, so that `treewise --help` does not wait for torch, nor Ctrl-C for its handler.
    if name not in __all__:
        raise AttributeError(f"module 'treewise' has no attribute {name!r}")
    modules = (import_module(f"treewise.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__


def _html(template: str, result: object, fragment: bool) -> str:
    from treewise.render.html import render_result

    return render_result(template, result, fragment)


def _svg(tree: "LatentTree | DependencyTree") -> str:
    from treewise.render.tree_pictures import draw_tree

    return str(draw_tree(tree))


def _markdown(result: Any) -> str:
    from treewise.render.markdown import write_markdown

    return write_markdown(result)


def _docx(diff: "Diff", old: bytes | None, new: bytes | None) -> bytes:
    from treewise.render.redline.writing import write_redline

    return write_redline(diff, old, new)


_renderers.update(html=_html, svg=_svg, markdown=_markdown, docx=_docx)
