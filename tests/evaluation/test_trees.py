import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treewise
from tests.toy import toy_pairs, train_tiny, write_jsonl
from treewise.errors import InputError
from treewise.evaluation.brackets import BASELINES
from treewise.syntax.constituency import Bracketing


def test_brackets_are_read_with_or_without_labels():
    labelled = Bracketing.read("( (S (NP (DT a) (NN dog)) (VP (VBZ barks))))")
    assert labelled == Bracketing.read("( ( a dog ) barks )")
    assert labelled == (("a", "dog", "barks"), {(0, 2), (0, 3)})
    assert Bracketing.read("Hello") == (("Hello",), set())


@given(st.text(alphabet="() ab\t", max_size=20))
def test_any_line_is_a_tree_or_our_own_error(line):
    try:
        words, spans = Bracketing.read(line)
    except InputError:
        return
    assert len(words) == 1 or (0, len(words)) in spans


def test_a_word_that_we_split_stays_together():
    tree = Bracketing.read("( ( a ( well-fed dog ) ) ( ca n't ) )")
    assert tree.depths_between_tokens() == [2, 5, 5, 3, 1, 2]


@given(st.sampled_from(list(BASELINES.values())), st.lists(st.sampled_from("a."), min_size=1))
def test_every_baseline_is_a_binary_tree(build, words):
    spans = build(words)
    assert len(spans) == len(words) - 1
    assert not any(a < c < b < d for a, b in spans for c, d in spans)


def test_scores_of_trees_from_a_file(run, write, tiny_folder):
    gold = write("gold.txt", "( ( ( the dog ) ( chased cats ) ) . )\n\n(X Hi)\n")
    other = write("other.txt", "(X (X the dog) (X chased (X cats .)))\nHi\n")
    options = ["--trees", other, "--trees", gold, "--model", tiny_folder]
    report = json.loads(run("evaluate-trees", gold, *options, "--json").out)
    scores = report["systems"][str(other)]
    assert (scores["f1"], scores["f1_trimmed"]) == ((2 / 4 + 1) / 2, 1)
    assert report["reference"]["depth"] == pytest.approx((13 / 5 + 0) / 2)
    assert report["f1"] == report["systems"][str(tiny_folder)]["f1"]
    assert report["agreement"][-1] == {"first": str(other), "second": str(gold), "f1": 0.75}
    assert "right-branching" in run("evaluate-trees", "-", stdin=gold.read_text()).out

    for content, cause in [
        ("Hi", "1 trees for 2"),
        ("( a b )\nHi", "line 1: the tree has 2 words"),
    ]:
        assert cause in run("evaluate-trees", gold, "--trees", write("bad.txt", content)).err
    assert "has no parses" in run("evaluate-trees", write("a.csv", "text,label\nHi,a\n")).err


@pytest.mark.slow
def test_guided_trees_follow_their_references(pairs_file, tiny_folder, tmp_path):
    settings = {"guide_weight": 1, "learning_rate": 0.01, "decay_factor": 1}
    train_tiny(pairs_file, tmp_path / "guided", epochs=16, set=settings | {"dev_fraction": 0})
    report = treewise.evaluate_trees(pairs_file, models=[tmp_path / "guided", tiny_folder])
    guided, unguided = (score.f1 for score in report.systems.values())
    assert guided > 0.95 > 0.7 > unguided
    assert "trees are supervised" in (tmp_path / "guided" / "README.md").read_text()
    with pytest.raises(InputError, match="needs rows with parses"):
        train_tiny(write_jsonl(tmp_path / "plain.jsonl", toy_pairs()), tmp_path / "x", set=settings)


def test_the_baselines_have_their_known_scores(corpora):
    report = treewise.evaluate_trees(corpora / "mnli/dev_matched_parsed.jsonl.gz")
    assert (report.sentences, round(report.reference.depth, 2)) == (4370, 5.70)
    found = {name: (100 * s.f1, 100 * s.f1_trimmed) for name, s in report.baselines.items()}
    assert found.pop("random merges") == pytest.approx((27, 26.5), abs=0.5)
    known = [(18.2, 8.7), (26.4, 29.1), (27.0, 53.4), (50.0, 53.4)]
    assert list(found.values()) == [pytest.approx(pair, abs=0.1) for pair in known]


def test_with_no_bracket_left_there_is_no_trimmed_score(run, write):
    gold = write("gold.txt", "( dogs bark )\n( ( cats nap ) . )\n")
    report = json.loads(run("evaluate-trees", gold, "--trees", gold, "--json").out)
    assert (report["f1"], report["systems"][str(gold)]["f1_trimmed"]) == (1, None)
    assert "None" not in run("evaluate-trees", gold, "--trees", gold).out
