"""Every picture shows what it was given, and users' text stays text in each."""

import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import treewise
from tests.toy import train_tiny, write_jsonl
from treewise.render.charts import _ticks
from treewise.render.reasoning import format_explanation
from treewise.render.text_trees import latent_lines
from treewise.syntax.tokeniser import tokens_from_words

SVG = "{http://www.w3.org/2000/svg}"
PROVED = ("No dogs bark.", "No small poodles bark.")
HOSTILE = '<script>alert(1)</script> </svg> & "x" onload=y {{7*7}} [red]z[/red]'
HOSTILE += " \x1b[31m \u202e \uffff (a)"
LONG = (
    " ".join(["The old clerk who kept the keys of the east wing never said why"] * 5) + " 日本語."
)


@pytest.fixture(scope="module")
def model():
    return treewise.load("fast")


@pytest.fixture(scope="module")
def attentive(pairs_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("attentive")
    return train_tiny(pairs_file, folder, preset="attentive-tree", set={"n_hops": 3})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def words_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_a_latent_tree_shades_each_node_by_its_attention(model):
    (tree,) = model.parse(["Old boats leak."])
    nodes = [n for n in ElementTree.fromstring(tree.to_svg()) if n.get("fill-opacity")]
    shades = [float(node.get("fill-opacity")) for node in nodes]
    expected = [weight / max(tree.attention) for weight in tree.attention]
    assert [shade / max(shades) for shade in shades] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("kind", ["latent", "dependency"])
@pytest.mark.parametrize("text", ["Rain", LONG, HOSTILE, "a " * 1000], ids=len)
def test_a_tree_is_well_formed_and_fits_a_page(model, kind, text):
    (tree,) = model.parse([text], tree=kind)
    root = ElementTree.fromstring(tree._repr_svg_())
    plain = {token.text for token in tree.tokens if token.text.isprintable()}
    assert plain <= set(words_in(tree.to_svg()))
    assert {node.tag.removeprefix(SVG) for node in root.iter()} <= set(
        "svg path text rect circle title".split()
    )
    assert float(root.get("width")) < 760 or len(tree.tokens) > 100
    if len(tree.tokens) < 500:  # nltk refuses a tree that is deeper
        assert len(nltk.Tree.fromstring(tree.to_brackets()).leaves()) == len(tree.tokens)


def test_parse_writes_one_figure_of_several_trees(run):
    figure = run("parse", "--input", "-", "--format", "svg", stdin="Dogs bark\nCats purr\n").out
    assert {"Dogs", "purr"} <= set(words_in(figure))


@pytest.mark.parametrize("name", ["model", "attentive"])
def test_a_page_holds_text_as_text_and_needs_no_other_file(request, name):
    explanation = request.getfixturevalue(name).explain(HOSTILE, f"Not {HOSTILE}")
    for html in (explanation.to_html(), explanation._repr_html_()):
        page = Page(html)
        assert "<script>alert(1)</script> </svg> & " in page.text
        assert page.tags.isdisjoint({"script", "img", "iframe"})
        assert page.attributes.isdisjoint({"onload", "src"})
        assert set(html).isdisjoint("\x1b\u202e\uffff")


def test_the_proof_and_the_attention_stand_apart(model):
    explanation = model.explain(*PROVED)
    for drawn in (Page(explanation.to_html()).text, format_explanation(explanation)):
        proof, attention = drawn.split("Where the network looked")
        assert 'Adding "small" claims nothing new, because of "No"' in proof
        assert "Logic gave this answer alone" in attention
    assert "Hypothesis  No↑ [small↓]2 [poodles↓]1 bark↓ .↑" in format_explanation(explanation)


def test_an_attentive_model_shows_its_children_and_hops(attentive):
    explanation = attentive.explain("A small dog runs.", "A dog runs.")
    trees = json.loads(json.dumps(explanation.to_dict()))["trees"][0]
    assert [sum(hop) for hop in trees["hops"]] == pytest.approx([1] * 3)
    assert sum(trees["child_attention"][:2]) == pytest.approx(1)  # "A" and "small", under "dog"
    html = explanation.to_html()
    assert html.count("<title>Hop ") == 3 * (5 + 4)
    assert f"amod {trees['child_attention'][1]:.0%}" in html


@pytest.mark.parametrize("name", ["model", "attentive"])
@pytest.mark.parametrize("text", [LONG, HOSTILE, "x" * 300, "the dog of " * 60 + "it"], ids=len)
def test_a_terminal_gets_80_plain_columns(request, name, text):
    drawn = format_explanation(request.getfixturevalue(name).explain(text, f"{text} today"))
    assert max(map(cell_len, drawn.split("\n"))) <= 80
    assert set(drawn).isdisjoint("\x1b\u202e")


def test_a_tree_lies_on_its_side():
    tokens = tuple(tokens_from_words(["a", "b", "c"]))
    tree = treewise.LatentTree("a b c", tokens, merges=((0, 1), (3, 2)))
    assert latent_lines(tree, 80) == ["  ┌── a", "┌─┤", "│ └── b", "┤", "└── c"]


def test_explain_writes_a_page_and_takes_a_model_of_single_texts(run, tmp_path):
    assert run("explain", *PROVED, "--output", tmp_path / "why.html") == (0, "", "")
    assert "poodles" in Page((tmp_path / "why.html").read_text("utf-8")).text
    rows = [{"text": text, "label": text[0]} for text in ["good film", "bad film"] * 4]
    train_tiny(write_jsonl(tmp_path / "films.jsonl", rows), tmp_path / "films")
    assert "\nText\n" in run("explain", "good film", "--model", tmp_path / "films").out
    assert "takes a premise and a hypothesis" in run("explain", "good film").err


def test_a_report_explains_its_most_confident_errors(run, tmp_path):
    pairs = [(*PROVED, "entailment"), (*PROVED[::-1], "contradiction"), (*PROVED, "neutral")]
    rows = [
        {"premise": p, "hypothesis": h, "label": label, "genre": "<b>"} for p, h, label in pairs
    ]
    path, report = write_jsonl(tmp_path / "pairs.jsonl", rows), tmp_path / "report.html"
    scores = json.loads(run("evaluate", path, "--report", report, "--json").out)
    assert [error["line"] for error in scores["errors"]] == [3, 2]
    proved, reverse = (
        int(10 * p.confidence) for p in treewise.load().predict([PROVED, PROVED[::-1]])
    )
    bins = [(3, 1 / 3)] if proved == reverse else [(1, 0), (2, 0.5)]
    assert [(b["examples"], b["accuracy"]) for b in scores["reliability"]] == bins
    text = Page(report.read_text("utf-8")).text
    assert "Line 3: labelled neutral, answered entailment" in text
    assert "<b>" in text
    assert "The model default on pairs.jsonl" in text
    assert "is also an input" in run("evaluate", path, "--report", path).err


def test_no_cell_of_a_csv_file_is_a_formula(run, tmp_path):
    ids = ["=1+1", "+1", " -1", "@SUM(A1)", "a;=b", -5]
    rows = [{"id": id, "premise": PROVED[0], "hypothesis": PROVED[1]} for id in ids]
    path = write_jsonl(tmp_path / "pairs.jsonl", [*rows, rows[0] | {"premise": ""}])
    finished = run("predict", "--input", path, "--format", "csv")
    *table, faulty = csv.DictReader(io.StringIO(finished.out))
    assert [row["id"] for row in table] == ["'=1+1", "'+1", "' -1", "'@SUM(A1)", "a;=b", "-5"]
    assert (table[0]["label"], float(table[0]["p(entailment)"]) > 0.9) == ("entailment", True)
    assert (finished.status, faulty["label"], faulty["error"][-15:]) == (2, "", "a text is empty")


def test_training_draws_its_curves_and_logs_to_tensorboard(pairs_file, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    folder, logs = tmp_path / "model", tmp_path / "logs"
    train_tiny(pairs_file, folder, dev=pairs_file, epochs=2, tensorboard=logs)
    curves = (folder / "learning-curves.svg").read_text("utf-8")
    assert {"loss", "train", "dev"} <= set(words_in(curves))
    metrics = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    logged = EventAccumulator(str(logs)).Reload().Scalars("loss/dev")
    assert [event.value for event in logged] == pytest.approx([m["dev_loss"] for m in metrics])


@given(st.floats(0, 1e6), st.floats(0, 1e6))
def test_ticks_are_few_and_reach_past_the_data(low, span):
    ticks = _ticks(low, low + span)
    assert 2 <= len(ticks) <= 7
    assert ticks[0] - 1e-6 <= low <= low + span <= ticks[-1] + 1e-6
