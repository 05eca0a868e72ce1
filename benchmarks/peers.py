"""The small DeBERTa, run in the two ways that its users run it."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor

from benchmarks.harness import Pair, in_batches
from treewise.model.devices import mixed_precision
from treewise.model.predictor import Predictor

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"
ONNX_FILE = Path("runs/benchmarks/deberta-int8.onnx")
BATCH_SIZE = 32
# All that a user needs to judge one pair.
SCRIPT = f"""
import sys, torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
tokeniser = AutoTokenizer.from_pretrained("{TRANSFORMER}", local_files_only=True)
network = AutoModelForSequenceClassification.from_pretrained("{TRANSFORMER}", local_files_only=True)
with torch.inference_mode():
    print(network(**tokeniser(*sys.argv[1:], return_tensors="pt")).logits.argmax())
"""


class Peer(NamedTuple):
    tokeniser: Any
    logits_of: Callable[[Tensor, Tensor], Tensor]  # from padded pieces and their mask

    def sorted_batches(self, pairs: Sequence[Pair], size: int = BATCH_SIZE) -> list[Sequence[Pair]]:
        return in_batches(sorted(pairs, key=lambda p: len(self.tokeniser(*p).input_ids)), size)

    @torch.inference_mode()
    def predict(self, batches: Sequence[Sequence[Pair]]) -> list[int]:
        labels = []
        for batch in batches:
            inputs = self.tokeniser(list(batch), padding=True, return_tensors="pt")
            labels.append(self.logits_of(inputs.input_ids, inputs.attention_mask).argmax(dim=1))
        return torch.cat(labels).tolist()


def _logits(network: Any, ids: Tensor, mask: Tensor) -> Tensor:
    with mixed_precision(network.device):
        return network(ids.to(network.device), mask.to(network.device)).logits


def in_transformers() -> Peer:
    network = transformers.AutoModelForSequenceClassification.from_pretrained(TRANSFORMER)
    return Peer(transformers.AutoTokenizer.from_pretrained(TRANSFORMER), partial(_logits, network))


def untrained_like(predictor: Predictor) -> Peer:
    """It needs no download: the default has the peer's sizes, and speed ignores the weights."""
    from tokenizers import Tokenizer

    sizes = {k: v for k, v in predictor.config.transformer.items() if k != "model_type"}
    config = transformers.DebertaV2Config(
        **sizes,
        pooler_hidden_size=sizes["hidden_size"],
        relative_attention=True,
        position_biased_input=False,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        num_labels=3,
    )
    network = transformers.DebertaV2ForSequenceClassification(config).eval().to(predictor.device)
    tokeniser = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(predictor.vocabulary.pieces.tokeniser),
        pad_token="[PAD]",
    )
    return Peer(tokeniser, partial(_logits, network))


def in_onnx_runtime() -> Peer:
    import onnxruntime

    tokeniser = transformers.AutoTokenizer.from_pretrained(TRANSFORMER)
    if not ONNX_FILE.exists():
        _export(tokeniser)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(ONNX_FILE, options)

    def logits_of(ids: Tensor, mask: Tensor) -> Tensor:
        return torch.from_numpy(session.run(None, {"ids": ids.numpy(), "mask": mask.numpy()})[0])

    return Peer(tokeniser, logits_of)


def _export(tokeniser: Any) -> None:
    """Only the matrix products become int8, with a scale for each channel."""
    from onnxruntime.quantization import quantize_dynamic

    network = transformers.AutoModelForSequenceClassification.from_pretrained(TRANSFORMER)
    sample = tokeniser(
        [("A dog runs.", "It moves."), ("A", "B")], padding=True, return_tensors="pt"
    )
    ONNX_FILE.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ONNX_FILE.parent) as folder:
        exact, rounded = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network,
            (sample.input_ids, sample.attention_mask),
            exact,
            input_names=["ids", "mask"],
            dynamic_axes=dict.fromkeys(["ids", "mask"], {0: "rows", 1: "pieces"}),  # noqa: RUF024
            dynamo=False,
        )
        quantize_dynamic(exact, rounded, op_types_to_quantize=["MatMul"], per_channel=True)
        rounded.replace(ONNX_FILE)
