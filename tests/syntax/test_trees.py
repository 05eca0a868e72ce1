import conllu
import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.toy import conllu_block
from treewise import DependencyTree, LatentTree, read_conllu, to_conllu
from treewise.errors import InputError
from treewise.syntax.brackets import escape, read_brackets
from treewise.syntax.conll import read_sentence
from treewise.syntax.dependency import Annotation
from treewise.syntax.latent import merges_from_parents
from treewise.syntax.tokeniser import tokenise

texts = (st.text() | st.text("ab ()\\#_")).filter(tokenise)


def test_a_latent_tree_from_parents():
    text = "a (b c"
    merges = merges_from_parents([5, 4, 4, 6, 5, 6, -1])
    tree = LatentTree(text, tuple(tokenise(text)), merges=merges)
    assert merges == ((1, 2), (0, 4), (5, 3))
    assert str(tree) == "(X (X a (X -LRB- b)) c)"
    assert tree.phrase(*tree.spans[4]) == "(b"


@given(texts, st.randoms())
def test_latent_brackets_are_read_back_by_us_and_by_nltk(text, rng):
    tokens = tuple(tokenise(text))
    nodes, merges = list(range(len(tokens))), []
    while len(nodes) > 1:
        at = rng.randrange(len(nodes) - 1)
        merges.append((nodes[at], nodes[at + 1]))
        nodes[at : at + 2] = [len(tokens) + len(merges) - 1]
    tree = LatentTree(text, tokens, merges=tuple(merges))

    words, constituents = read_brackets(tree.to_brackets())
    assert words == nltk.Tree.fromstring(tree.to_brackets()).leaves()
    assert words == [escape(token.text).strip() for token in tokens]
    assert {c[1:] for c in constituents} == set(tree.spans[len(tokens) :] or tree.spans)


@pytest.mark.parametrize("line", ["", "a", "(1 a", "(1 a))", "(1)", "((1 a))", "(1 a) (1 b)"])
def test_broken_brackets(line):
    with pytest.raises(InputError, match="bracket"):
        read_brackets(line)


@given(texts, st.randoms())
def test_conllu_round_trip(text, rng):
    tokens = tuple(tokenise(text))
    heads = [rng.randrange(index) if index else -1 for index in range(len(tokens))]
    tree = DependencyTree(text, tokens, annotations=tuple(map(Annotation, heads)))
    again = read_sentence(to_conllu([tree]).removesuffix("\n\n").split("\n"))
    assert again.annotations == tree.annotations
    assert [t.text.split() for t in again.tokens] == [t.text.split() for t in tokens]
    assert all(again.text[t.start : t.end] == t.text for t in again.tokens)


FRENCH = """\
# newdoc
# text = Il parle du chat.
1\tIl\til\tPRON\t_\t_\t2\tnsubj\t_\t_
2\tparle\tparler\tVERB\t_\tMood=Ind\t0\troot\t_\t_
2.1\tparle\t_\t_\t_\t_\t_\t_\t2:conj\t_
3-4\tdu\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t5\tcase\t_\t_
4\tle\tle\tDET\t_\t_\t5\tdet\t_\t_
5\tchat\tchat\tNOUN\t_\t_\t2\tobl\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_
"""


def test_multiword_tokens_empty_nodes_and_comments(write):
    (tree,) = read_conllu(write("in.conllu", FRENCH))
    assert tree.norms == ("il", "parle", "de", "le", "chat", ".")
    assert tree.heads == (1, -1, 4, 4, 1, 1)
    assert tree.phrase(2, 3) == tree.phrase(3, 4) == "du"
    kept = [line for line in FRENCH.splitlines() if not line.startswith(("2.1", "# newdoc"))]
    assert to_conllu([tree]).splitlines()[2:-1] == kept


def test_a_text_of_several_sentences_is_several_blocks_and_one_tree_again(write):
    blocks = conllu_block("It rains", text_id=1) + conllu_block("We stay in", [2, 0, 2], text_id=1)
    (tree,) = read_conllu(write("in.conllu", blocks))
    assert tree.heads == (-1, 0, 3, -1, 3)
    assert str(tree) == "(text (root It (dep rains)) (root (dep We) stay (dep in)))"
    written = to_conllu([tree])
    assert [s.metadata["text"] for s in conllu.parse(written)] == ["It rains", "We stay in"]
    assert read_conllu(write("out.conllu", written)) == [tree]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (conllu_block("a b c", [0, 3, 2]), r"cycle through word 2 \('b'\)"),
        (conllu_block("a b", [2, 1]), "cycle"),
        (conllu_block("a b", [0, 2]), "cycle"),
        (conllu_block("a b", [0, 7]), r"word 2 \('b'\) has head 7, outside 0..2"),
        (conllu_block("a b", [0, -1]), "word 2 has head '-1'"),
        (conllu_block("a b", [0, "_"]), "word 2 has head '_'"),
        (conllu_block("a b", [0, 0]), "one root"),
        (conllu_block("a b").replace("2\tb", "3\tb"), "where word 2 should be"),
        (conllu_block("a b").replace("\t", " "), "ten tab-separated columns"),
    ],
)
def test_faulty_trees_name_their_place_and_fault(write, block, message):
    with pytest.raises(InputError, match=f"in.conllu, line 3: .*{message}"):
        read_conllu(write("in.conllu", conllu_block("fine") + block))


def test_deep_trees_need_no_recursion(write):
    (tree,) = read_conllu(write("in.conllu", conllu_block("word " * 3000)))
    words, constituents = read_brackets(tree.to_brackets())
    assert len(words) == len(constituents) == 3000
