"""A model is one folder of JSON and safetensors. Loading is strict and runs no code.

`config.json` holds the labels, settings, calibration and the versions of format, tokeniser and
parser. Loading refuses an unknown key, a wrong tensor, another model's vocabulary, a failed
checksum, a setting that names a path or code, and a card that alone links out of the folder. Every
file is fully on disk before any takes its name.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.overrides import TorchFunctionMode

from treewise.data.outputs import STAGED, staging_path, writing
from treewise.errors import ModelError, OutputError
from treewise.model.config import FORMAT_VERSION, ModelConfig, first_problem
from treewise.model.migrations import migrate_config, migrate_digests
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary
from treewise.model.weights import checksum, from_int8, to_int8

BUNDLED_MODELS = {
    name: Path(__file__).parents[1] / "bundled" / name for name in ("default", "fast")
}
CONFIG, WEIGHTS, VOCABULARY, CARD = (
    "config.json",
    "model.safetensors",
    "vocabulary.json",
    "README.md",
)
LICENCE = "LICENSE"  # the terms of the weights, where they have any; it goes with every copy
# Left by training. A model needs none of them.
METRICS, CURVES, CHECKPOINT = "metrics.jsonl", "learning-curves.svg", "checkpoint.safetensors"

Parsed = TypeVar("Parsed", bound=BaseModel)


def load_folder(folder: Path) -> Predictor:
    if not folder.is_dir():
        raise ModelError(f"{folder}: no such model folder")
    try:
        _check_files(folder)
        version = check_format_version(folder, name=str(folder))
        written = json.loads((folder / CONFIG).read_bytes()) | {"format_version": version}
        config = _parse(json.dumps(migrate_config(written)), ModelConfig, folder / CONFIG)
        vocabulary = _parse((folder / VOCABULARY).read_bytes(), Vocabulary, folder / VOCABULARY)
        weights, metadata = read_tensors(folder / WEIGHTS)
        card, licence = (
            (folder / name).read_text("utf-8", "replace") if (folder / name).exists() else ""
            for name in (CARD, LICENCE)
        )
    except OSError as error:
        raise ModelError(f"cannot read {error.filename}: {error.strerror}") from error
    of_file = checksum(weights)
    of_vocabulary, _, of_weights = migrate_digests(metadata, version, of_file).partition(" ")
    if of_vocabulary != _digest(vocabulary):
        raise ModelError(f"{folder}: {VOCABULARY} and {WEIGHTS} are from different models")
    if of_weights != of_file:
        raise ModelError(f"{folder / WEIGHTS} is damaged: it does not match its checksum")
    weights = from_int8(weights) if config.network.int8 else weights

    if bool(config.transformer) != bool(vocabulary.pieces):
        raise ModelError(f"{folder}: {VOCABULARY} and {CONFIG} are from different models")

    # On the meta device nothing is allocated, so a wild config costs no memory.
    with torch.device("meta"), _WithoutInitialising():
        network = Network(config, vocabulary)
    expected, found = (
        {name: (tensor.shape, tensor.dtype) for name, tensor in state.items()}
        for state in (network.state_dict(), weights)
    )
    for name in sorted(expected.keys() | found.keys()):
        if expected.get(name) != found.get(name):
            raise ModelError(f"{folder}: {WEIGHTS} does not match {CONFIG} at {name}")
    if any(name not in weights for name, _ in network.named_buffers()):  # so build it for real
        with torch.random.fork_rng(devices=[]):
            network = Network(config, vocabulary)
    network.load_state_dict(weights, assign=True)
    return Predictor(config, vocabulary, network.eval(), card, licence)


def _check_files(folder: Path) -> None:
    """Refuse a card or licence that links out of the folder: saving would copy its target.

    A hub cache keeps every file as a link, so links are allowed if the config is one too.
    """

    def leads_out(name: str) -> bool:
        return not Path(os.path.realpath(folder / name)).is_relative_to(folder.resolve())

    for name in (CONFIG, VOCABULARY, WEIGHTS, CARD, LICENCE):
        if (folder / name).exists() and not (folder / name).is_file():
            raise ModelError(f"{folder / name} is not a plain file")
        if name in (CARD, LICENCE) and leads_out(name) and not leads_out(CONFIG):
            raise ModelError(f"{folder / name} is a link to a file outside the model; remove it")


class _WithoutInitialising(TorchFunctionMode):
    """Skips random initialisation, for which the meta device would import torch's compiler."""

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function is torch.randn:
            function = torch.empty
        elif function.__name__ in ("mul", "__mul__", "__rmul__", "normal_", "uniform_"):
            return args[0] if args else kwargs["tensor"]
        return function(*args, **(kwargs or {}))


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """A file's tensors and metadata. The tensors are copies, so the file may then change."""
    try:
        with safe_open(path, framework="pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return tensors, file.metadata() or {}
    except (SafetensorError, OSError) as error:
        raise ModelError(f"{path} is missing or damaged: {error}") from error


def check_format_version(folder: Path, *, name: str) -> int:
    version = _format_version(folder)
    if version is None:
        raise ModelError(f"{name}: not a treewise model; {CONFIG} is missing, damaged or foreign")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{name} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade treewise"
        )
    return version


def _format_version(folder: Path) -> int | None:
    try:
        return int(json.loads((folder / CONFIG).read_bytes())["format_version"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError, OverflowError):
        return None


def _parse(content: str | bytes, kind: type[Parsed], path: Path) -> Parsed:
    try:
        return kind.model_validate_json(content)
    except ValidationError as error:
        raise ModelError(f"{path}: {first_problem(error)}") from error


def _digest(vocabulary: Vocabulary) -> str:
    pieces = [vocabulary.pieces.model_dump()] if vocabulary.pieces else []
    content = json.dumps([vocabulary.n_buckets, vocabulary.tuned, vocabulary.frozen, *pieces])
    return hashlib.sha256(content.encode()).hexdigest()


def model_files(predictor: Predictor, weights: dict[str, Tensor] | None = None) -> dict[str, bytes]:
    """The content of each file, with `weights` in place of the network's own if given."""
    weights = weights or predictor.network.state_dict()
    stored = to_int8(weights) if predictor.config.network.int8 else weights
    # One key, since safetensors writes several in random order and equal runs give equal files.
    metadata = {"digests": f"{_digest(predictor.vocabulary)} {checksum(stored)}"}
    return {
        WEIGHTS: safetensors.torch.save(stored, metadata),
        VOCABULARY: predictor.vocabulary.to_json(),
        CARD: predictor.card.encode(),
        **({LICENCE: predictor.licence.encode()} if predictor.licence else {}),
        CONFIG: predictor.config.model_dump_json(indent=2).encode() + b"\n",
    }


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Find out before any work is done whether a model may, and can, be written here."""
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is a file, not a folder")
        if folder.exists() and not all(map(_is_incidental, folder.iterdir())):
            if _format_version(folder) is None and not _has_our_checkpoint(folder):
                raise OutputError(
                    f"{folder} holds files that are not a model; choose another folder"
                )
            if not overwrite:
                raise OutputError(f"{folder} already holds a model; replace it with --overwrite")
        probe = staging_path(next(p for p in (folder, *folder.absolute().parents) if p.exists()))
        probe.mkdir()
        probe.rmdir()


def _has_our_checkpoint(folder: Path) -> bool:
    """A run that was killed may have left only this, which is the first file that it writes."""
    with suppress(SafetensorError, OSError), safe_open(folder / CHECKPOINT, framework="pt") as file:
        return "identity" in (file.metadata() or {})
    return False


def _is_incidental(path: Path) -> bool:
    """Whether it is hidden or a TensorBoard log, which a run starts before it has a model."""
    inner = path.iterdir() if path.is_dir() else [path]
    return path.match(".*") or all(file.match("events.out.tfevents.*") for file in inner)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put every file safely on disk before any takes its name. The user's other files stay."""
    with writing(folder):
        is_new = not folder.exists()
        folder.parent.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(STAGED.format("*")):  # by a run that was killed
            shutil.rmtree(abandoned, ignore_errors=True)
        staged = staging_path(folder.parent if is_new else folder)
        try:
            staged.mkdir()
            for name, content in files.items():
                with (staged / name).open("wb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
            if is_new:
                staged.rename(folder)
                return
            for name in files:
                (staged / name).replace(folder / name)
            for name in {METRICS, CURVES, CHECKPOINT} - files.keys():  # an earlier model's
                (folder / name).unlink(missing_ok=True)
        finally:
            shutil.rmtree(staged, ignore_errors=True)
