import json
import logging
from collections import Counter, defaultdict

import pytest
import torch

import treewise
from tests.tiny_transformers import tiny_transformer
from tests.toy import conllu_block, toy_pairs, train_tiny, write_jsonl
from treewise.errors import ConfigError, InputError, OutputError, TrainingError
from treewise.training.settings import read_presets
from treewise.training.trainer import Trainer


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    path = tmp_path_factory.mktemp("sst") / "train.txt"
    moods = {"dull": 0, "weak": 1, "long": 2, "good": 3, "superb": 4}
    nouns = ["film", "plot", "cast", "score", "script", "ending"]
    path.write_text("".join(f"({k} ({k} {a}) (2 {n}))\n" for a, k in moods.items() for n in nouns))
    return path


@pytest.mark.parametrize("side", ["premise", "hypothesis"])
def test_one_text_of_a_toy_pair_is_not_enough(side):
    labels = defaultdict(Counter)
    for row in toy_pairs():
        labels[row[side]][row["label"]] += 1
    assert sum(max(counts.values()) for counts in labels.values()) <= len(toy_pairs()) * 2 / 3


@pytest.mark.parametrize("preset", read_presets())
def test_every_preset_learns(preset, pairs_file, reviews, tmp_path):
    data = reviews if "sst" in preset else pairs_file
    quick = {"learning_rate": 0.01, "dropout": 0, "input_dropout": 0, "patience": 99}
    epochs = 20 if "sst" in preset else 12
    if preset in ("attentive-tree", "attentive-tree-mean-distance", "child-sum"):
        # At toy widths they take long to find the one word that tells two labels apart.
        epochs, quick = 35, quick | {"learning_rate": 0.004, "decay_factor": 1}
    if preset == "pair-tree":
        sizes = {"hidden_size": 32, "initializer_range": 0.05, "hidden_dropout_prob": 0.0}
        start = tiny_transformer(tmp_path / "start", kind="deberta-v2", head=False, **sizes)
        epochs, quick = 25, quick | {"transformer": str(start), "transformer_rate_factor": 0.3}
    model = train_tiny(data, tmp_path / "model", dev=data, preset=preset, epochs=epochs, set=quick)
    report = model.evaluate(data)
    assert report.accuracy > 0.9 > 0.6 > report.majority_accuracy


def test_a_saved_beam_model_parses_explains_and_has_its_trees_scored(pairs_file, write, tmp_path):
    trained = train_tiny(pairs_file, tmp_path / "m", preset="beam-tree", set={"beam_size": 3})
    model, text = treewise.load(tmp_path / "m"), "A small dog runs"
    (tree,) = model.parse([text])
    assert len(tree.merges) == 3
    assert tree == trained.parse([text])[0] == model.explain(text, "It runs").trees[0].latent
    own_tree = write("own.trees", tree.to_brackets())
    assert treewise.evaluate_trees(own_tree, models=tmp_path / "m").f1 == 1


def test_the_default_settings_learn_a_small_file(pairs_file, tmp_path):
    model = treewise.train(pairs_file, output=tmp_path, epochs=2)
    assert model.evaluate(pairs_file).accuracy > 0.9


def test_sst2_trains_on_phrases_and_drops_neutral_ones(reviews, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    model = train_tiny(reviews, tmp_path, dev=reviews, preset="latent-sst2")
    assert "Training on 28 examples, with 24 for dev" in caplog.text
    assert model.labels == ("negative", "positive")
    assert model.evaluate(reviews).left_out == 6


def test_single_texts_with_a_users_labels_need_no_special_preset(write, tmp_path):
    path = write("tickets.csv", "Text,Category\nMy card failed,Billing\nIt crashed,Bug\n")
    model = train_tiny(path, tmp_path / "model")
    assert (model.n_texts, model.labels) == (1, ("Billing", "Bug"))
    assert model.predict(["It failed"])[0].label in model.labels


def test_a_seed_repeats_the_run_and_leaves_the_callers_generator(pairs_file, tiny_folder, tmp_path):
    state = torch.get_rng_state()
    train_tiny(pairs_file, tmp_path / "same", epochs=2, seed=0)
    train_tiny(pairs_file, tmp_path / "other", epochs=2, seed=1)
    assert weights(tmp_path / "same") == weights(tiny_folder) != weights(tmp_path / "other")
    assert torch.get_rng_state().equal(state)


@pytest.mark.parametrize("optimizer", ["adam", "adadelta"])
def test_an_interrupted_run_resumes_to_the_same_end(pairs_file, tmp_path, monkeypatch, optimizer):
    settings = {"optimizer": optimizer, "decay_after_epoch": 1, "temperature_decay": 0.7}
    options = {"epochs": 4, "set": settings}
    train_tiny(pairs_file, tmp_path / "whole", **options)
    step = Trainer._step

    def interrupt(self, predictor, batch, epoch):
        result = step(self, predictor, batch, epoch)
        if epoch == 3:
            raise KeyboardInterrupt
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_step", interrupt)
        with pytest.raises(KeyboardInterrupt):
            train_tiny(pairs_file, tmp_path / "broken", **options)
    assert len(treewise.load(tmp_path / "broken").labels) == 3
    train_tiny(pairs_file, tmp_path / "broken", resume=True, **options)
    whole, broken = ([m["train_loss"] for m in metrics(tmp_path / n)] for n in ("whole", "broken"))
    assert broken == whole
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


def test_another_run_can_neither_resume_nor_overwrite(pairs_file, tiny_folder, tmp_path):
    before = weights(tiny_folder)
    fewer = write_jsonl(tmp_path / "fewer.jsonl", toy_pairs()[3:])
    with pytest.raises(TrainingError, match="different data"):
        train_tiny(fewer, tiny_folder, resume=True)
    with pytest.raises(TrainingError, match="different dropout"):
        train_tiny(pairs_file, tiny_folder, resume=True, set={"dropout": 0.4})
    with pytest.raises(OutputError, match="--overwrite"):
        train_tiny(pairs_file, tiny_folder)
    assert weights(tiny_folder) == before


def test_a_run_resumes_on_another_processor_but_not_with_other_vectors(
    pairs_file, write, tmp_path, monkeypatch
):
    ours, theirs = (write(f"{n}.txt", f"dog 1 {n}\ncat 2 3\n") for n in (4, 5))
    train_tiny(pairs_file, tmp_path / "model", vectors=ours)
    randn = torch.randn
    monkeypatch.setattr(torch, "randn", lambda *shape: randn(*shape) + 1e-6)
    train_tiny(pairs_file, tmp_path / "model", vectors=ours, resume=True, epochs=2)
    assert len(metrics(tmp_path / "model")) == 2
    with pytest.raises(TrainingError, match="different word vectors"):
        train_tiny(pairs_file, tmp_path / "model", vectors=theirs, resume=True)


def test_the_best_epoch_is_kept_and_training_stops_early(pairs_file, tmp_path):
    # The better the model fits, the worse it does on these.
    rows = toy_pairs()
    wrong = [row | {"label": rows[index - 1]["label"]} for index, row in enumerate(rows)]
    dev = write_jsonl(tmp_path / "dev.jsonl", wrong)
    model = train_tiny(pairs_file, tmp_path / "model", dev=dev, epochs=30, set={"patience": 2})
    scores = [epoch["dev_accuracy"] for epoch in metrics(tmp_path / "model")]
    assert model.evaluate(dev).accuracy == pytest.approx(max(scores))
    assert scores[-3] == max(scores) > scores[-1]


def test_vectors_set_the_width_and_common_words_are_kept(pairs_file, write, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    vectors = write("vectors.txt", "dog 1 0 0\npuppy 0.5 0.5 0\nrock 0 0 1\ncat 0 1 0\n")
    for tune in (False, True):
        settings = {"n_common_words": 2, "tune_vectors": tune}
        options = {"preset": "mean-vectors", "vectors": vectors, "overwrite": True}
        model = train_tiny(pairs_file, tmp_path / "model", set=settings, **options)
        dog, puppy, rock, cat = model.encode(["dog", "Puppy", "rock", "cat"]).tolist()
        assert puppy == pytest.approx([0.5, 0.5, 0])
        assert rock != pytest.approx([0, 0, 1], abs=0.1)
        assert cat == pytest.approx([0, 1, 0], abs=0.1)
        assert (dog == pytest.approx([1, 0, 0])) != tune
    assert "cover" in caplog.text
    assert "2 of 25 distinct words" in caplog.text


def test_several_files_each_with_their_own_options(pairs_file, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    files = [f"{pairs_file}::sample=0.25", f"{pairs_file}::drop-label=contradiction"]
    train_tiny(files, tmp_path, dev=pairs_file)
    assert "120 rows, 40 left out" in caplog.text
    assert "Training on 110 examples" in caplog.text


def test_a_model_trained_on_supplied_trees_records_it_and_needs_them(write, tmp_path):
    blocks = (
        conllu_block(row["premise"], label=row["label"]) + conllu_block(row["hypothesis"])
        for row in toy_pairs()
    )
    path = write("train.conllu", "".join(blocks))
    model = train_tiny(path, tmp_path / "model", preset="attentive-tree")
    assert json.loads((tmp_path / "model/config.json").read_text())["parser"] == "supplied"
    assert model.evaluate(path).examples == 120

    other = write(
        "other.conllu", conllu_block("a dog runs") + conllu_block("a dog runs", [2, 3, 0])
    )
    assert model.similarity(*treewise.read_conllu(other)) < 0.9999
    assert model.encode(
        treewise.read_conllu(write("chain.conllu", conllu_block("a " * 1000)))
    ).any()
    with pytest.raises(InputError, match="CoNLL-U"):
        model.predict([("A dog runs.", "No dog runs.")])

    trees = iter(treewise.read_conllu(path))
    in_memory = [(next(trees), next(trees), row["label"]) for row in toy_pairs()]
    twin = train_tiny(in_memory, tmp_path / "twin", preset="attentive-tree")
    assert twin.evaluate(in_memory) == model.evaluate(path)
    assert twin.predict(pair[:2] for pair in in_memory) == model.predict(p[:2] for p in in_memory)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("s1,s2,label\na,b,x\nc,,y\n", "line 3: a text is empty"),
        ("s1,s2,label\na,b,x\nc,d,\n", "line 3: the row has no label"),
        ("s1,s2,label\na\n", "line 2: expected 3 columns"),
        ("s1,s2,label\na,b,x\nc,d,X\n", "two or more labels"),
        ("s1,s2,label\na,b,-\n", "none can be used"),
        (f"s1,s2,label\na,{'b ' * 1001},x\n", "line 2: a text has 1,001 tokens"),
    ],
)
def test_faulty_data_stops_training_before_it_starts(write, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        train_tiny(write("train.csv", content), tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("labels", "warning"),
    [
        (["good", "bad"] * 20 + ["godo"], "item 40: no other row has the label 'godo'"),
        (["good", "bad", 1, 0] * 3, "both numbers and names"),
        ([-1, 0, 1] * 4, "--labels=-1=NAME"),
        ([f"A dog {n}" for n in range(12)], "is that the right column"),
    ],
)
def test_doubtful_labels_are_pointed_out(tmp_path, caplog, labels, warning):
    train_tiny([(f"text {n}", label) for n, label in enumerate(labels)], tmp_path / "model")
    assert warning in caplog.text


@pytest.mark.parametrize("left", ["logs/events.out.tfevents.1", "checkpoint.safetensors"])
def test_a_run_that_died_early_can_use_its_folder_again(pairs_file, tiny_folder, tmp_path, left):
    (tmp_path / "logs").mkdir()
    (tmp_path / left).write_bytes((tiny_folder / "checkpoint.safetensors").read_bytes())
    assert len(train_tiny(pairs_file, tmp_path, resume=True, epochs=2).labels) == 3


def test_numbered_and_named_labels_are_not_mixed(pairs_file, write, tmp_path):
    numbered = write("numbered.csv", "s1,s2,label\na,b,0\n")
    with pytest.raises(InputError, match=r"numbered\.csv has numbers"):
        train_tiny([pairs_file, numbered], tmp_path / "model")


def test_a_diverging_run_saves_nothing(pairs_file, tmp_path):
    with pytest.raises(TrainingError, match="lower learning_rate"):
        train_tiny(pairs_file, tmp_path / "model", set={"learning_rate": 1e30})
    assert not (tmp_path / "model").exists()


def test_an_unwritable_output_is_found_before_the_data_is_read(write):
    with pytest.raises(OutputError, match="cannot write"):
        train_tiny("missing.csv", write("file", "") / "model")


def test_resume_and_overwrite_exclude_each_other(pairs_file, tmp_path):
    with pytest.raises(ConfigError, match="only one"):
        train_tiny(pairs_file, tmp_path, resume=True, overwrite=True)
