"""The networks that people would use instead, in `transformers` and in faster runtimes."""

from collections.abc import Sequence
from functools import partial
from sys import stderr
from typing import Any, NamedTuple

import torch
import transformers
from torch import Tensor

from benchmarks import runtimes
from benchmarks.harness import Pair, in_batches, median_seconds
from treewise.model.devices import mixed_precision
from treewise.model.predictor import Predictor

TRANSFORMER = "cross-encoder/nli-deberta-v3-xsmall"
# LettuceDetect is this encoder with a head on each token. Speed ignores the head's weights.
TOKEN_CLASSIFIER = "answerdotai/ModernBERT-base"
_HEADS = {
    TRANSFORMER: transformers.AutoModelForSequenceClassification,
    TOKEN_CLASSIFIER: transformers.AutoModelForTokenClassification,
}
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
    logits_of: runtimes.Network

    def sorted_batches(self, pairs: Sequence[Pair], size: int = BATCH_SIZE) -> list[Sequence[Pair]]:
        return in_batches(sorted(pairs, key=lambda p: len(self.tokeniser(*p).input_ids)), size)

    @torch.inference_mode()
    def predict(self, batches: Sequence[Sequence[Pair]]) -> list[int]:
        labels = []
        for batch in batches:
            inputs = self.tokeniser(list(batch), padding=True, return_tensors="pt")
            logits = self.logits_of(inputs.input_ids, inputs.attention_mask)
            labels.append(logits.argmax(dim=-1).flatten())
        return torch.cat(labels).tolist()


def _logits(network: Any, ids: Tensor, mask: Tensor) -> Tensor:
    with mixed_precision(network.device):
        return network(ids.to(network.device), mask.to(network.device)).logits


def with_the_fastest(name: str, sample: Sequence[Pair]) -> dict[str, Peer]:
    """In `transformers`, and in the runtime that takes the least time over the `sample`."""
    network = _HEADS[name].from_pretrained(name)
    tokeniser = transformers.AutoTokenizer.from_pretrained(name)
    inputs = tokeniser(list(sample), padding=True, return_tensors="pt")
    inputs = inputs.input_ids, inputs.attention_mask
    found = runtimes.all_of(network, inputs)
    taken = median_seconds({key: partial(run, *inputs) for key, run in found.items()})
    fastest = min(taken, key=taken.__getitem__)
    print(f"{name}:", ", ".join(f"{key} {time:.2f} s" for key, time in taken.items()), file=stderr)
    return {
        "transformers": Peer(tokeniser, partial(_logits, network)),
        fastest: Peer(tokeniser, found[fastest]),
    }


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
