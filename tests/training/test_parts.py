import math
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from treewise.errors import ConfigError
from treewise.model.inputs import Words
from treewise.training.batches import bucketed_batches
from treewise.training.history import EpochMetrics, History
from treewise.training.rows import Example
from treewise.training.settings import Settings, resolve_settings
from treewise.training.split import choose_dev_rows
from treewise.training.trainer import loss_and_hits


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(0, 80))), st.integers(0, 9))
def test_dev_rows_share_no_sentence_with_the_rest(rows, seed):
    chosen = choose_dev_rows(rows, fraction=0.4, seed=seed)
    dev = {sentence for index in chosen for sentence in rows[index]}
    assert not any(dev & set(row) for index, row in enumerate(rows) if index not in chosen)
    assert len(chosen) <= 0.4 * len(rows)


def test_unlinked_rows_fill_the_dev_fraction():
    assert len(choose_dev_rows([(n, -n - 1) for n in range(200)], fraction=0.1, seed=0)) == 20


def test_one_large_group_can_be_kept_from_filling_the_dev_set():
    rows = [("hub", n) for n in range(40)] + [(f"a{n}", f"b{n}") for n in range(60)]
    splits = [choose_dev_rows(rows, fraction=0.5, seed=0, group_share=share) for share in (1, 0.1)]
    assert [len(split) for split in splits] == [50, 50]
    assert min(splits[1]) >= 40


def test_batches_hold_every_example_once_in_similar_lengths_and_none_alone():
    examples = [Example((Words(("a",) * (n % 40 + 1)),), (n,)) for n in range(401)]
    batches = bucketed_batches(examples, 8, random.Random(0))
    assert sorted(e.classes[0] for batch in batches for e in batch) == list(range(401))
    assert min(map(len, batches)) == 8
    spreads = [len({len(e.texts[0].norms) for e in batch}) for batch in batches]
    assert max(spreads) <= 3


def test_a_set_of_classes_is_scored_by_its_total_probability():
    probabilities = torch.tensor([[0.2, 0.3, 0.5], [0.2, 0.3, 0.5]])
    loss, hits = loss_and_hits(probabilities.log(), [Example((), (1, 2)), Example((), (1,))])
    assert loss == pytest.approx(-math.log(0.8) - math.log(0.3))
    assert hits == 1


def history_of(accuracies):
    fixed = {"learning_rate": 0, "train_loss": 0, "train_accuracy": 0, "dev_loss": 0, "seconds": 0}
    return History(
        [EpochMetrics(epoch=n, dev_accuracy=a, **fixed) for n, a in enumerate(accuracies, 1)]
    )


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [("step", [1, 1, 1, 0.5, 0.25, 0.125]), ("plateau", [1, 1, 1, 1, 0.5, 0.5])],
)
def test_learning_rates(schedule, rates):
    settings, accuracies = Settings(schedule=schedule, learning_rate=1), [0.5, 0.7, 0.6, 0.6, 0.8]
    assert [history_of(accuracies[:n]).next_learning_rate(settings) for n in range(6)] == rates


def test_the_temperature_anneals_to_its_floor():
    settings = Settings(temperature_decay=0.6)
    assert [history_of([1] * n).next_temperature(settings) for n in range(3)] == [1, 0.6, 0.5]


def test_overrides_beat_the_file_which_beats_the_preset(write):
    config = write("run.toml", 'extends = "latent-300d"\nepochs = 2\nmlp_width = 7\n')
    settings = resolve_settings(None, config, {"epochs": 3})
    assert (settings.hidden_width, settings.mlp_width, settings.epochs) == (300, 7, 3)


@pytest.mark.parametrize(
    ("preset", "overrides", "message"),
    [
        ("latent", {}, "choose from latent-100d"),
        (None, {"hiden_width": 1}, "did you mean hidden_width"),
        (None, {"dropout": 1.5}, "dropout: input should be less than 1"),
        (None, {"leaves": "rnn"}, "leaves: .*'gru'"),
        (None, {"batch_size": 1}, "batch_norm needs"),
    ],
)
def test_faulty_settings(preset, overrides, message):
    with pytest.raises(ConfigError, match=message):
        resolve_settings(preset, None, overrides)
