"""The public face of the library. Import these names from `treewise` itself.

They are exported lazily, so that `--help` imports no torch.
"""

from treewise.api.model import Model, load
from treewise.api.training import train
from treewise.api.trees import evaluate_trees, read_conllu, to_conllu
from treewise.reading.formats import Upload

__all__ = ["Model", "Upload", "evaluate_trees", "load", "read_conllu", "to_conllu", "train"]
