import json
import subprocess
import sys

import conllu
import nltk
import numpy as np
import pytest

import treewise
from tests.toy import TINY

PAIR = ("A man is playing a guitar.", "A man is playing an instrument.")
MIXED = "id,premise,hypothesis\na,A dog runs.,An animal runs.\nb,,Nothing.\nc,Cats nap.,Cats run.\n"


def test_predict_a_pair(run):
    assert run("predict", *PAIR).out.startswith("entailment (")
    answer = json.loads(run("predict", *PAIR, "--json").out)
    assert list(answer) == ["label", "probabilities", "source", "reason"]
    assert sum(answer["probabilities"].values()) == pytest.approx(1)


def test_a_faulty_row_keeps_its_place_and_sets_the_status(run, write, tmp_path):
    result = run("predict", "--input", write("in.csv", MIXED), "--output", tmp_path / "out")
    rows = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert [(row["id"], row["label"] is None) for row in rows] == [
        ("a", False),
        ("b", True),
        ("c", False),
    ]
    assert rows[1]["error"].endswith("in.csv, line 3: a text is empty")
    assert (result.status, result.out) == (2, "")
    assert "1 of 3 rows" in result.err


def test_standard_input(run):
    result = run("predict", "--input", "-", stdin="\t".join(PAIR) + "\n")
    assert (result.status, json.loads(result.out)["label"]) == (0, "entailment")


def test_a_failure_leaves_the_earlier_output(run, write, tmp_path):
    output = write("out.jsonl", MIXED)
    assert run("predict", "--input", "missing.csv", "--output", output).status == 2
    assert "also an input" in run("predict", "--input", output, "--output", output).err
    assert [path.read_text() for path in tmp_path.iterdir()] == [MIXED]


def test_no_input_is_ever_the_output(run, write, pairs_file, tiny_folder):
    trees, config = write("trees.conllu", ""), tiny_folder / "config.json"
    for arguments in [
        ("--input", f"{pairs_file}::trees={trees}", "--output", trees),
        ("--input", pairs_file, "--model", tiny_folder, "--output", config),
    ]:
        assert "is also an input" in run("predict", *arguments).err


def test_parse_shows_the_users_own_words(run):
    text = "DOGS (mostly) don’t purr"
    words = ["DOGS", "-LRB-", "mostly", "-RRB-", "do", "n’t", "purr"]
    for kind in ("latent", "dependency"):
        assert nltk.Tree.fromstring(run("parse", text, "--tree", kind).out).leaves() == words
    tree = json.loads(run("parse", text, "--format", "json").out)
    assert tree["tokens"][5] == {"text": "n’t", "norm": "not", "start": 16, "end": 19}
    assert len(tree["spans"]) == len(tree["attention"]) == 13
    assert sum(tree["attention"]) == pytest.approx(1)


def test_parse_a_file_as_conllu(run, write):
    result = run("parse", "--input", write("in.txt", "Hi\nCats nap.\n"), "--format", "conllu")
    assert [block.metadata["text"] for block in conllu.parse(result.out)] == ["Hi", "Cats nap."]


def test_embed_and_similarity(run, write, tmp_path):
    path = write("in.csv", f"id,text\n1,{PAIR[0]}\n2,\n3,{PAIR[1]}\n")
    assert run("embed", "--input", path, "--output", tmp_path / "out.npy").status == 2
    first, gap, second = np.load(tmp_path / "out.npy")
    assert np.isnan(gap).all()
    np.testing.assert_allclose([first, second], treewise.load().encode(PAIR), atol=1e-6)
    cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    assert float(run("similarity", *PAIR).out) == pytest.approx(cosine, abs=1e-4)


def test_train_then_evaluate(run, pairs_file, tmp_path):
    settings = [f"--set={key}={value}" for key, value in (TINY | {"leaves": "gru"}).items()]
    trained = run("train", "--train", pairs_file, "--output", tmp_path, "--epochs", 1, *settings)
    assert (trained.status, trained.out) == (0, "")
    assert "Epoch 1" in trained.err
    report = json.loads(run("evaluate", pairs_file, "--model", tmp_path, "--json").out)
    assert report["examples"] == 120
    shown = run("evaluate", pairs_file, "--model", tmp_path).out
    assert f"{report['accuracy']:.1%} (commonest label: 33.3%)" in shown


def test_users_text_is_never_markup_or_an_escape_code(run, write):
    row = {"premise": "a", "hypothesis": "b", "label": "neutral", "genre": "[red]x\x1b[2J"}
    assert "[red]x\\u001b[2J" in run("evaluate", write("in.jsonl", json.dumps(row))).out
    assert "\x1b" not in run("evaluate", "no\x1b[2Jfile").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict"], "--input"),
        (["predict", "one"], "two texts"),
        (["predict", "a", " "], "empty"),
        (["predict", "a", "b", "--model", "nowhere"], "nowhere: no such model folder"),
        (["predict", "a", "b", "--output", "nowhere/out"], "cannot write nowhere/out"),
        (["predict", "a", "b", "--trees", "t.conllu"], "--trees goes with --input"),
        (["parse", "a", "--tree", "latent", "--format", "conllu"], "conllu"),
        (["evaluate", "missing.csv"], "missing.csv: No such file"),
        (["train", "--train", "a", "--output", "b", "--set", "epochs"], "KEY=VALUE"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(run, arguments, cause):
    result = run(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "treewise", "train", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "numpy"}


def test_conllu_is_written_composed(run):
    out = run("parse", "The cafe\u0301 opens.", "--format", "conllu").out
    assert "# text = The caf\u00e9 opens." in out
    assert "\u0301" not in out


def test_polarity_builds_no_network_and_still_notices_another_language(run, monkeypatch):
    monkeypatch.delattr("treewise.model.folder.Network")
    assert run("polarity", "No dogs bark") == (0, "No↑ dogs↓ bark↓\n", "")
    assert "another language" in run("polarity", "Der Hund schläft im Garten.").err
