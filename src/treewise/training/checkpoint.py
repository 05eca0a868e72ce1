"""What `--resume` needs, in one safetensors file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from treewise.errors import ModelError, TrainingError
from treewise.model.config import MAIN_TASK
from treewise.model.folder import read_tensors
from treewise.model.migrations import migrate_identity
from treewise.model.predictor import Predictor
from treewise.training.corpus import Corpus
from treewise.training.history import History
from treewise.training.settings import Settings

# None of these changes what an epoch does, so a run may be resumed with new values.
_FREE_SETTINGS = {"epochs", "patience", "logic"}


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    """Frozen word vectors are left out, since a resumed run reads them again."""

    identity: dict[str, Any]
    history: History
    weights: dict[str, Tensor]
    best_weights: dict[str, Tensor]
    optimizer_state: dict[int, dict[str, Tensor]]

    def to_bytes(self) -> bytes:
        groups = {"weights": self.weights, "best": self.best_weights}
        groups |= {str(index): state for index, state in self.optimizer_state.items()}
        tensors = {f"{group}/{k}": v for group, state in groups.items() for k, v in state.items()}
        metadata = {"identity": json.dumps(self.identity), "history": self.history.to_json_lines()}
        return safetensors.torch.save(tensors, metadata)

    @classmethod
    def read(cls, path: Path, identity: dict[str, Any]) -> "Checkpoint":
        """Refuse a checkpoint that some other run wrote."""
        tensors, metadata = read_tensors(path)
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            for key, tensor in tensors.items():
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = tensor
            checkpoint = cls(
                identity=dict(json.loads(metadata["identity"])),
                history=History.from_json_lines(metadata["history"]),
                weights=groups.pop("weights"),
                best_weights=groups.pop("best"),
                optimizer_state={int(index): state for index, state in groups.items()},
            )
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is not a treewise checkpoint") from error
        started = migrate_identity(
            checkpoint.identity, Settings().model_dump(mode="json"), identity
        )
        for key, value in identity.items():
            if started.get(key) != value:
                raise TrainingError(
                    f"cannot resume {path.parent}: it was started with different {key}; "
                    "repeat the first command, or start again with --overwrite"
                )
        return checkpoint


def identify_run(
    settings: Settings, corpora: Sequence[Corpus], untrained: Predictor, base: Predictor | None
) -> dict[str, Any]:
    """What must stay the same for a resumed run to end where an unbroken one would."""
    data = hashlib.sha256()
    for corpus in corpora:
        # Saved checkpoints hold this digest, so it is part of the folder's format.
        task = [corpus.task] * (corpus.task != MAIN_TASK)
        data.update(json.dumps([corpus.classes, len(corpus.dev), *task]).encode())
        for example in corpus.train + corpus.dev:
            texts = [(words.pieces or words.norms, words.heads) for words in example.texts]
            data.update(
                json.dumps([texts, example.classes, *example.depths, *example.regions]).encode()
            )
    vectors, network = hashlib.sha256(untrained.vocabulary.to_json()), untrained.network
    parts = [network.embedding, network.transformer, base.network if base else None]
    for part in filter(None, parts):
        for name, tensor in part.state_dict().items():
            if name != "tuned":  # it has random rows, which each kind of processor draws its way
                vectors.update(tensor.numpy().tobytes())
    digests = {"data": data.hexdigest(), "word vectors": vectors.hexdigest()}
    return settings.model_dump(mode="json", exclude=_FREE_SETTINGS) | digests
