"""Trees to and from other tools, and their scores."""

import os
from collections.abc import Iterable, Sequence

from treewise.api.judging import for_texts_alone, open_predictor, token_limit
from treewise.data.files import PathLike, display_name
from treewise.data.parses import read_references
from treewise.data.source import ColumnsOption, make_source
from treewise.data.treebanks import read_trees
from treewise.errors import ConfigError
from treewise.evaluation.trees import induced_trees, score_trees, trees_from_file
from treewise.model.inputs import check_length
from treewise.results import TreeReport
from treewise.syntax import conll
from treewise.syntax.dependency import DependencyTree


def read_conllu(path: PathLike) -> list[DependencyTree]:
    """Read another parser's trees. Each can stand wherever a model takes a text."""
    return list(read_trees(path))


def to_conllu(trees: Iterable[DependencyTree]) -> str:
    """Write trees as a CoNLL-U document, numbering them from 1."""
    return "".join(conll.write_conllu(tree, number) for number, tree in enumerate(trees, start=1))


def evaluate_trees(
    path: PathLike,
    *,
    models: PathLike | Sequence[PathLike] = (),
    trees: PathLike | Sequence[PathLike] = (),
    columns: ColumnsOption | None = None,
    device: str = "cpu",
    max_tokens: int | None = None,
) -> TreeReport:
    """Score trees against the parses in a file, beside the trees that need no model.

    Args:
        models: Folders or hub ids. With neither these nor `trees`, the bundled model.
        trees: Files with a tree in brackets for each of the file's parses, over the same words.
        max_tokens: The longest parse to take, in place of each model's own limit.
    """
    references = read_references(make_source(path, columns=columns))
    models, trees = ([x] if isinstance(x, str | os.PathLike) else x for x in (models, trees))
    predictors = {
        "the bundled model" if model is None else os.fspath(model): for_texts_alone(
            open_predictor(model, device, max_tokens)
        )
        for model in (models if models or trees else (None,))
    }
    limits = [predictor.config.tokeniser.max_tokens for predictor in predictors.values()]
    check_length(
        max(len(tree.words) for tree in references), min(limits or [token_limit(max_tokens)])
    )
    systems = {}
    for name, predictor in predictors.items():
        if not predictor.config.network.has_latent_trees:
            raise ConfigError(f"{name} builds no latent trees")
        systems[name] = list(induced_trees(predictor, references))
    systems |= {display_name(file): list(trees_from_file(file, references)) for file in trees}
    return score_trees(references, systems)
