from itertools import product
from typing import get_args

import pytest
import torch
from torch.testing import assert_close

from treewise.api.model import Model
from treewise.judging.judge import Judge
from treewise.model.batching import collate
from treewise.model.config import ModelConfig, NetworkConfig
from treewise.model.inputs import Words, read_text, with_heads
from treewise.model.network import Network
from treewise.model.predictor import Predictor
from treewise.model.vocabulary import Vocabulary
from treewise.syntax.parser import BUNDLED_PARSER

TEXTS = [
    "Hi",
    "Go away",
    "A dog runs in the park.",
    "It rained. We stayed in.",
    "ha " * 9,
    "No way!",
]
VOCABULARY = Vocabulary(tuned=("a", "dog"), frozen=())


def choices(slot):
    return get_args(NetworkConfig.model_fields[slot].annotation)


def untrained(**slots):
    torch.manual_seed(0)
    network = NetworkConfig(vector_width=6, hidden_width=5, hop_width=2, batch_norm=True, **slots)
    parser = BUNDLED_PARSER if network.needs_parser else None
    config = ModelConfig(labels=("no", "yes"), network=network, parser=parser)
    return Predictor(config, VOCABULARY, Network(config, VOCABULARY).eval())


@pytest.mark.parametrize(
    ("leaves", "composer", "pooling"),
    list(product(*map(choices, ("leaves", "composer", "pooling")))),
)
def test_any_slots_fit_together_and_ignore_the_rest_of_the_batch(leaves, composer, pooling):
    predictor = untrained(leaves=leaves, composer=composer, pooling=pooling)
    texts = with_heads([Words.of(read_text(text, 99)) for text in TEXTS])
    for words, together in zip(texts, predictor.encode(texts), strict=True):
        (alone,) = predictor.encode([words])
        assert_close(together.vector, alone.vector)
        assert [max(p, -1) for p in together.parents] == alone.parents

    predictor.network.train()(collate(texts, VOCABULARY))[0, 0].backward()
    for name, parameter in predictor.network.named_parameters():
        assert parameter.grad.abs().sum() > 0, name


@pytest.mark.parametrize("polarity", [False, True])
@pytest.mark.parametrize("leaves", choices("leaves"))
def test_projecting_each_word_once_equals_projecting_each_token(leaves, polarity):
    slots = {"leaves": leaves, "composer": "attentive-child-sum", "polarity": polarity}
    texts = [Words.of(read_text(text, 99)) for text in [*TEXTS, "No dog bit a dog.", "A dog."]]
    batch = collate(with_heads(texts, polarity=polarity), VOCABULARY)
    results = []
    for input_dropout in (0, 1e-300):  # any dropout makes the tokens of a word differ
        network = untrained(**slots, input_dropout=input_dropout).network.double().train()
        logits = network(batch)
        results.append([logits, torch.autograd.grad(logits[0, 0], list(network.parameters()))])
    assert_close(*results)


def test_swapping_cannot_change_a_symmetric_answer():
    pair, swapped = TEXTS[2:4], TEXTS[3:1:-1]
    for matching, is_symmetric in [("symmetric", True), ("concatenation", False)]:
        model = Model(Judge(predictor=untrained(matching=matching), logic=None))
        first, second = (model.predict([texts])[0].probabilities for texts in (pair, swapped))
        assert (first == second) == is_symmetric


def test_later_sentences_hang_from_the_first_root():
    texts = [Words(("a",), (-1,)), Words(("a", "b", "c", "d"), (1, -1, -1, 2))]
    assert collate(texts, VOCABULARY).parents.tolist() == [-1, 2, -1, 2, 3]


def test_unknown_words_fall_in_fixed_buckets():
    # Saved models depend on these numbers.
    assert VOCABULARY.look_up(["a", "dog", "zorblax", "quux"]) == [128, 129, 31, 99]
