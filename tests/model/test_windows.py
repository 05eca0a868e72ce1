import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from treewise.model.config import LOGIC_LABELS
from treewise.model.inputs import Words
from treewise.model.pieces import n_pieces
from treewise.model.windows import join_windows, windows

FOLLOWS, SILENT, CONFLICTS = [0.8, 0.1, 0.1], [0.05, 0.9, 0.05], [0.0, 0.3, 0.7]
texts = st.lists(st.tuples(st.sampled_from("aab."), st.integers(1, 3)), min_size=1, max_size=60)


def words(text):
    """Each word's pieces hold its place."""
    pieces = tuple((place,) * size for place, (_, size) in enumerate(text))
    return Words(tuple(norm for norm, _ in text), pieces=pieces)


@given(texts, texts)
def test_windows_fit_and_every_word_meets_every_other(first, second):
    pairs = [pair for part in windows((words(first), words(second)), room=30) for pair in part]
    assert all(n_pieces(a.pieces) + n_pieces(b.pieces) <= 30 for a, b in pairs)
    met = {(x[0], y[0]) for a, b in pairs for x in a.pieces for y in b.pieces}
    assert len(met) == len(first) * len(second)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([[SILENT, FOLLOWS]], FOLLOWS),
        ([[SILENT, CONFLICTS]], CONFLICTS),
        ([[FOLLOWS, SILENT], [SILENT, SILENT]], SILENT),
    ],
)
def test_each_part_needs_one_window_that_supports_it(parts, expected):
    joined = join_windows(list(map(torch.tensor, parts)), LOGIC_LABELS)
    assert joined.tolist() == pytest.approx(expected)
