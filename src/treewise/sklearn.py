"""treewise as a scikit-learn classifier, with the `sklearn` extra."""

from collections.abc import Iterable, Mapping
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treewise.api import train
from treewise.data.labels import NLI_LABELS
from treewise.errors import InputError, needing_extra

with needing_extra("sklearn", "treewise.sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted, column_or_1d


class TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of texts, or of pairs of texts. The parameters are those of `treewise.train`.

    Attributes:
        model_: The trained `treewise.Model`, which can be saved.
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        init_from: str | None = None,
        vectors: str | None = None,
        epochs: int | None = None,
        settings: Mapping[str, Any] | None = None,
        random_state: int | None = None,
    ) -> None:
        self.preset, self.init_from, self.vectors = preset, init_from, vectors
        self.epochs, self.settings, self.random_state = epochs, settings, random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:  # noqa: N803 (scikit-learn's names)
        """`X` holds texts, or has a column for each text of a pair."""
        examples, (classes, numbers) = _examples(X), np.unique(column_or_1d(y), return_inverse=True)
        if len(examples) != len(numbers):
            raise InputError(f"there are {len(examples):,} examples and {len(numbers):,} labels")
        # Only the entailment labels mean anything to a model. Others might be merged or dropped.
        is_entailment = set(classes.tolist()) <= set(NLI_LABELS[:3])
        names = [str(x) if is_entailment else f"class {n}" for n, x in enumerate(classes)]
        with TemporaryDirectory() as folder:
            self.model_ = train(
                [(*texts, names[number]) for texts, number in zip(examples, numbers, strict=True)],
                output=folder,
                preset=self.preset,
                init_from=self.init_from,
                vectors=self.vectors,
                epochs=self.epochs,
                seed=self.random_state,
                set=self.settings,
                progress=False,
            )
        self.classes_, self._names = classes, names
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:  # noqa: N803
        """`(n_examples, n_classes)`, in the order of `classes_`."""
        check_is_fitted(self)
        found = self.model_.predict(x if len(x) > 1 else x[0] for x in _examples(X))
        # An example that is not judged, as for its language, gets even chances.
        rows = np.array([[p.probabilities.get(name, 1.0) for name in self._names] for p in found])
        return rows / rows.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        chances = self.predict_proba(X)
        return self.classes_[chances.argmax(axis=1)]


def _examples(rows: Any) -> list[tuple[Any, ...]]:
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise InputError("expected a list of texts or of pairs")
    return [tuple(np.atleast_1d(row).tolist()) for row in np.asarray(rows, dtype=object)]
