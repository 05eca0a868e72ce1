import conllu
import pytest

from treewise import to_conllu
from treewise.model.inputs import read_text
from treewise.syntax.parser import BUNDLED_PARSER_FOLDER, Parser, bundled_parser


def parse(*texts, parser=None):
    return (parser or bundled_parser()).parse([read_text(text, 1000) for text in texts])


def test_a_plain_sentence():
    (tree,) = parse("The children didn't visit Paris.")
    assert [(a.lemma, a.upos, a.head, a.relation) for a in tree.annotations] == [
        ("the", "DET", 1, "det"),
        ("child", "NOUN", 4, "nsubj"),
        ("do", "AUX", 4, "aux"),
        ("not", "PART", 4, "advmod"),
        ("visit", "VERB", -1, "root"),
        ("Paris", "PROPN", 4, "obj"),
        (".", "PUNCT", 4, "punct"),
    ]


def test_case_and_a_missing_stop_do_not_change_the_tree():
    clean, typed = parse("Every dog that I know doesn’t bark.", "EVERY DOG THAT I KNOW DOESNT BARK")
    assert typed.heads == clean.heads[:-1]


def test_several_sentences_have_a_root_each():
    (tree,) = parse("It rained all day. We stayed at home.")
    blocks = conllu.parse(to_conllu([tree]))
    assert [block.to_tree().token["form"] for block in blocks] == ["rained", "stayed"]


@pytest.mark.parametrize("text", ["Hello", "?", "very " * 999 + "good"])
def test_extreme_lengths_give_valid_conllu(text):
    (tree,) = parse(text)
    blocks = conllu.parse(to_conllu([tree]))
    assert [word["form"] for block in blocks for word in block] == text.split()
    for block in blocks:
        assert [word["deprel"] for word in block if word["head"] == 0] == ["root"]


def test_each_distinct_sentence_is_parsed_once_whatever_its_neighbours(monkeypatch):
    parser, seen = Parser(BUNDLED_PARSER_FOLDER), []
    pipe = parser._nlp.pipe
    monkeypatch.setattr(parser._nlp, "pipe", lambda docs: (seen.append(d) or d for d in pipe(docs)))
    first = parse("Cats purr.", "Most dogs bark at night.", "CATS PURR.", parser=parser)
    second = parse("Cats purr.", "Owls hunt.", parser=parser)
    assert len(seen) == 3
    assert first[0] == second[0]
    assert first[1] == parse("Most dogs bark at night.")[0]
