"""How a question, a source and an answer are laid out for the phrase head."""

import random
from itertools import chain

import numpy as np
import pytest

from treewise.model.answers import AnswerLayout
from treewise.model.batching import size_of
from treewise.model.folder import BUNDLED_MODELS, load_folder
from treewise.model.phrases import wrong_spans
from treewise.reading.formats import read_document
from treewise.reading.serialising import running_text
from treewise.syntax.tokeniser import tokenise

WORDS = "ferry harbour ticket cargo leaves pays early north nine crew".split()


@pytest.fixture(scope="module")
def layout():
    return AnswerLayout(load_folder(BUNDLED_MODELS["default"]).cutter, 128)


def pieces(layout, text):
    return tuple(chain(*layout.read_answer(text)[1].pieces))


def holds(window, wanted):
    (row,) = window.pieces
    return any(row[n : n + len(wanted)] == wanted for n in range(len(row)))


def windows(layout, source, answer, question=None, most=100):
    units = layout.read_source(read_document(source).statements)
    (part,) = layout.parts(layout.read_answer(answer)[1])
    return part, layout.windows(units, question, part, most=most)


@pytest.mark.parametrize("seed", range(8))
def test_windows_fit_and_show_every_sentence_under_its_heading_with_the_question(layout, seed):
    rng = random.Random(seed)
    sections = {
        f"Part {name}": [
            f"Rule {name}{n} {' '.join(rng.choices(WORDS, k=rng.randint(1, 15)))}."
            for n in range(rng.randint(1, 12))
        ]
        for name in "ABC"
    }
    source = "\n\n".join(f"# {name}\n\n{' '.join(rules)}" for name, rules in sections.items())
    part, found = windows(layout, source, "The ferry leaves early.", "When?")
    assert all(size_of((window, part)) <= layout.room for window in found)
    assert all(holds(window, pieces(layout, "Question: When?")) for window in found)
    for heading, rules in sections.items():
        for rule in rules:
            (window,) = [each for each in found if holds(each, pieces(layout, rule))]
            assert holds(window, pieces(layout, f"{heading}:"))


def test_of_too_long_a_source_the_answer_meets_what_is_nearest_to_it(layout):
    filler = " ".join(f"Shelf {number} holds atlases." for number in range(100, 300))
    source = f"The kiln is hot. {filler} Glaze costs $4. {filler}"
    _, (window,) = windows(layout, source, "The kiln is hot, and glaze costs $4.", most=1)
    assert holds(window, pieces(layout, "The kiln is hot."))
    assert holds(window, pieces(layout, "Glaze costs $4."))


def test_a_key_or_a_question_of_any_length_still_fits(layout):
    key = "".join(random.Random(0).choices("abcdefXYZ0189", k=800))
    part, found = windows(layout, f"The key is {key}.", "It has a key.", "Why? " * 500)
    assert all(size_of((window, part)) <= layout.room for window in found)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# Returns\n\n- No gift cards", "Returns: No gift cards."),
        ("| Plan | Price |\n|---|---|\n| Team | $4 |", "Plan: Team; Price: $4."),
        (
            '{"shop_name": "Elm", "stars": 4.50, "extras": {"hasWifi": false, "music": null}}',
            "shop name: Elm; stars: 4.50. extras: has Wifi: no; music: unknown.",
        ),
        (
            '{"reviews": [{"ok": true}, {"tags": ["a", "b"]}]}',
            "reviews 1: ok: yes. reviews 2: tags: a, b.",
        ),
    ],
)
def test_the_readers_give_the_forms_that_the_network_was_trained_on(source, expected):
    assert " ".join(map(running_text, read_document(source).statements)).endswith(expected)


def test_a_marked_phrase_is_a_run_of_suspect_words_with_its_signs_and_without_its_stops():
    text = "It costs $40, and it ships in May."
    tokens = tokenise(text)
    doubt = [
        {"$": 0.6, "40": 0.9, ",": 0.8, "ships": 0.3, "May": 0.5, ".": 1}.get(t.text, 0)
        for t in tokens
    ]
    labels = np.array([[1 - p, p / 2, p / 2, 0] for p in doubt])
    assert [text[start:end] for start, end in wrong_spans(tokens, labels)] == ["$40", "May"]
