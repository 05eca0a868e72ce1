"""Real corpora, from the folder that TREEWISE_DATA names."""

from itertools import islice
from random import Random

import numpy as np
import pytest

import treewise
from recipes import listops
from recipes.parser.score import f1, parse
from treewise.data.labels import collect_classes, without_left_out
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.data.vectors import read_vectors

NLI = ("entailment", "neutral", "contradiction")
SENTIMENTS = ("negative", "neutral", "positive", "very negative", "very positive")


@pytest.mark.parametrize(
    ("name", "n_labelled", "classes"),
    [
        ("snli/snli_1.0_test.jsonl.gz", 9824, NLI),
        ("mnli/dev_matched.csv.gz", 9815, NLI),
        ("med/MED_half.tsv", 2588, NLI[:2]),
        ("fragments/hard_test.jsonl.gz", 1000, NLI),
        ("sick/SICK_test_annotated.txt.gz", 4927, NLI),
        ("qqp/train_part.csv.gz", 57550, ("0", "1")),
        ("qqp/dev.tsv.gz", 10000, ("0", "1")),
        ("sst/dev.txt.gz", 1101, SENTIMENTS),
    ],
)
def test_published_counts(corpora, name, n_labelled, classes):
    rows = list(read_rows(make_source(corpora / name), 2))
    assert [row.error for row in rows if row.error] == []
    labels = [row.label for row in rows if without_left_out(row.label)]
    assert (len(labels), collect_classes(labels)) == (n_labelled, classes)


@pytest.mark.parametrize(
    ("name", "has_header", "classes"),
    [
        ("fragments_no_header.tsv", False, NLI),
        ("help_original.tsv", True, NLI[:2]),
        ("mnli_glue.tsv", True, NLI),
        ("qqp_glue.tsv", True, ("0", "1")),
        ("qqp_glue_unlabelled.tsv", True, ()),
        ("qqp_pandas_tabs.csv", True, ("0", "1")),
        ("snli_numeric_labels.jsonl", False, ("0", "1", "2")),
    ],
)
def test_other_layouts(corpora, name, has_header, classes):
    path = corpora / "layouts" / name
    rows = list(read_rows(make_source(path), 2))
    assert [len(row.texts) for row in rows] == [2] * (
        len(path.read_bytes().splitlines()) - has_header
    )
    assert collect_classes(without_left_out(row.label or ()) for row in rows) == classes


def test_listops_is_scored_as_its_authors_do_and_never_drawn_again(corpora):
    test = listops.read_test(corpora / "listops/test_d20s.tsv.gz")
    assert [str(listops.value_of(row[0])) for row in test] == [row[1] for row in test]
    taken = {row[0] for row in test}
    free, barred = (set(islice(listops.new_expressions(Random(0), t), 3000)) for t in ((), taken))
    assert len(barred) == 3000
    assert free & taken
    assert not barred & taken
    assert max(map(len, barred)) <= 100


def test_real_glove_text(corpora):
    vectors = read_vectors(corpora / "layouts/glove.6B.100d.txt", wanted=(), n_common=10)
    assert (vectors.words[0], vectors.table.shape) == ("the", (10, 100))


@pytest.mark.parametrize(
    ("name", "least_accuracy"),
    [("med/MED_half.tsv", 0.89), ("fragments/hard_dev.jsonl.gz", 0.85)],
)
def test_the_bundled_model(corpora, name, least_accuracy):
    report = treewise.load().evaluate(corpora / name)
    assert report.accuracy >= least_accuracy
    assert report.logic["entailment"].precision >= 0.95


def test_the_fast_network_on_snli(corpora):
    network = treewise.load("fast", logic=False)
    assert network.evaluate(corpora / "snli/snli_1.0_dev.jsonl.gz").accuracy >= 0.76


def test_real_sentences_alone_and_in_a_batch(corpora):
    rows = read_rows(make_source(corpora / "mnli/dev_matched.csv.gz"), 2)
    texts = [text for row in islice(rows, 100) for text in row.texts]
    model = treewise.load("fast")
    # In single precision, rounding can decide a merge whose lead is exactly the tie tolerance.
    model._predictor.network.double()
    alone = [model.parse([text])[0].merges for text in texts]
    assert [tree.merges for tree in model.parse(texts)] == alone
    vectors = [model.encode([text])[0] for text in texts]
    np.testing.assert_allclose(model.encode(texts), vectors, atol=1e-5)


def test_the_bundled_parser_on_ewt(corpora):
    gold = treewise.read_conllu(corpora / "ud_ewt/en_ewt-ud-test.conllu.gz")
    assert len(gold) == 2077
    assert f1(gold, parse([tree.text for tree in gold]), "las") >= 81
