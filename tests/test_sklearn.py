import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from tests.toy import TINY, toy_pairs
from treewise.sklearn import TreeClassifier

THINGS = ("film", "book", "meal", "trip", "room", "song", "game", "talk", "show", "play")
TEXTS = [f"The {thing} was {word}." for thing in THINGS for word in ("great", "awful")] * 2
MOODS = [1, -1] * 20  # in a file, -1 would mean no label


def classifier(**options):
    settings = TINY | {"dev_fraction": 0, "learning_rate": 0.03}
    return TreeClassifier("mean-vectors", settings=settings, random_state=0, **options)


def test_it_learns_in_cross_validation():
    assert cross_val_score(classifier(epochs=8), TEXTS, MOODS, cv=2).min() > 0.9


def test_a_grid_search_gives_a_model_that_pickles():
    rows = pd.DataFrame(toy_pairs()[::4])
    pairs, labels = rows[["premise", "hypothesis"]], rows["label"]
    search = GridSearchCV(classifier(), {"epochs": [1, 2]}, cv=2, error_score="raise")
    best = search.fit(pairs, labels).best_estimator_
    chances = pickle.loads(pickle.dumps(best)).predict_proba(pairs)
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert list(best.classes_[chances.argmax(axis=1)]) == list(best.predict(pairs))
    assert set(best.model_.labels) == set(labels)


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        classifier().predict(TEXTS)
