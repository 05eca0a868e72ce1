"""Hugging Face model folders with random weights, small enough to build in a moment."""

import pytest
import torch

NLI = ("entailment", "neutral", "contradiction")
PIECES = "[CLS] [PAD] [SEP] [UNK] a no small dog run ##s . says nobody".split()
_SIZES = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
_CONFIGS = {
    "bert": _SIZES | {"max_position_embeddings": 40},
    "roberta": _SIZES | {"max_position_embeddings": 40, "type_vocab_size": 2},
    "deberta-v2": _SIZES
    | {
        "max_position_embeddings": 40,
        "position_buckets": 8,
        "relative_attention": True,
        "share_att_key": True,
        "position_biased_input": False,
        "pos_att_type": ["p2c", "c2p"],
        "norm_rel_ebd": "layer_norm",
        "pooler_hidden_size": 8,
        "initializer_range": 0.5,
    },
    "xlnet": {"d_model": 8, "d_inner": 8, "n_head": 1, "d_head": 8},
}


def tiny_transformer(folder, labels=NLI, kind="bert", head=True, seed=0, **changes):
    """It always answers its first label."""
    transformers = pytest.importorskip("transformers")
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(PIECES))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(PIECES),
        num_hidden_layers=1,
        pad_token_id=1,
        tokenizer_class="BertTokenizerFast",
        id2label=dict(enumerate(labels)),
        **_CONFIGS[kind] | changes,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = transformers.AutoModelForSequenceClassification.from_config(config)
    *_, last_bias = network.parameters()
    last_bias.data[0] = 5
    (network if head else network.base_model).save_pretrained(folder)
    return folder
