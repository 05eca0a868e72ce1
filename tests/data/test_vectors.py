import gzip
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from treewise.data.vectors import read_vectors
from treewise.errors import InputError

GLOVE = "the 1 2\nParis 3 4\n. . . 5 6\nat a@b.org 0 0\nparis 7 8\nrare 9 10\nZebu 11 12\n"


def as_dict(vectors):
    return dict(zip(vectors.words, vectors.table.tolist(), strict=True))


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        "7 2\n" + GLOVE.replace("\n", " \r\n"),
        GLOVE.replace("\n", "\r"),
        gzip.compress(GLOVE.encode(), mtime=0),
    ],
)
def test_keeps_common_and_wanted_words_and_prefers_lower_case(write, content):
    vectors = read_vectors(write("vectors", content), wanted={"zebu", "at", "."}, n_common=2)
    assert as_dict(vectors) == {"the": [1, 2], "paris": [7, 8], "zebu": [11, 12]}


def test_a_spacy_pipeline(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for value, word in enumerate(["Dog", "dog", "cat"]):
        nlp.vocab.set_vector(word, np.full(3, value, dtype="float32"))
    nlp.to_disk(tmp_path)
    assert as_dict(read_vectors(tmp_path, wanted=(), n_common=9)) == {
        "dog": [1] * 3,
        "cat": [2] * 3,
    }


def test_the_file_is_streamed(write, monkeypatch):
    monkeypatch.setattr("treewise.data.files.SAMPLE_BYTES", 100_000)
    read_vectors(write("small.txt", "word 0.1 0.2\n"), wanted=set(), n_common=5)  # for its imports
    path = write("big.txt", "".join(f"word{n}{' 0.12345' * 100}\n" for n in range(5000)))
    tracemalloc.start()
    read_vectors(path, wanted={"word4999"}, n_common=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 x\n", "line 2: .*not a number"),
        ("a 1 2\nb 1 nan\n", "line 2: .*not a number"),
        ("just some text\n", "line 1"),
        ("", "line 1"),
    ],
)
def test_faulty_files(write, content, message):
    with pytest.raises(InputError, match=f"vectors.txt, {message}"):
        read_vectors(write("vectors.txt", content), wanted=(), n_common=9)


def test_a_source_that_is_nothing():
    with pytest.raises(InputError, match="not a vectors file"):
        read_vectors("no_such_pipeline", wanted=(), n_common=9)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary() | st.text("ab 01.e-\n").map(str.encode))
def test_garbage_gives_vectors_or_our_own_error(write, content):
    with suppress(InputError):
        vectors = read_vectors(write("vectors.txt", content), wanted=(), n_common=5)
        assert len(vectors.words) == len(vectors.table)
        assert np.isfinite(vectors.table).all()
