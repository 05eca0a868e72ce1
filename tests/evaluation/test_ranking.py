import random
from statistics import fmean

import pytest

from treewise.evaluation.ranking import auc, span_f1


def test_auc_is_the_share_of_pairs_in_the_right_order():
    rng = random.Random(0)
    rows = [(rng.randint(0, 5), rng.random() < 0.4) for _ in range(60)]
    wins = [(a > b) + (a == b) / 2 for a, yes in rows for b, no in rows if yes and not no]
    assert auc(*zip(*rows, strict=True)) == pytest.approx(fmean(wins))
    assert auc([0.2, 0.9], [True, True]) is None


def test_span_f1_counts_characters_over_all_the_texts():
    assert span_f1([([(0, 4)], [(2, 6), (3, 5)]), ([], [(0, 2)])]) == pytest.approx(0.4)
