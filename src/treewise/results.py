"""What the library returns: plain data that converts to JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

RowId = str | int


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A label, every label's probability, what decided it and why, and the input row's id."""

    label: str
    probabilities: dict[str, float]
    source: Literal["logic", "network"]
    reason: str
    id: RowId | None = None

    @property
    def confidence(self) -> float:
        return max(self.probabilities.values())

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class RowError:
    """Holds the place of a row that could not be read. `error` names its file, line and fault."""

    label: None = None
    error: str
    id: RowId | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"label": None, "error": self.error} | ({} if self.id is None else {"id": self.id})


@dataclass(frozen=True, kw_only=True)
class LabelScore:
    examples: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, kw_only=True)
class GroupScore:
    examples: int
    accuracy: float
    majority_accuracy: float


@dataclass(frozen=True, kw_only=True)
class Report:
    """A model's scores on a file, all from 0 to 1.

    Attributes:
        examples: The number of rows scored.
        left_out: The number of rows labelled `-` or -1, or with a dropped label.
        majority_accuracy: The accuracy of always answering the file's commonest label.
        confusion: Counts, as `confusion[true_label][predicted_label]`.
        breakdown: Scores of groups of rows, as `breakdown[column][value]`.
        notes: Anything about the scoring that a reader should know.
    """

    examples: int
    left_out: int
    accuracy: float
    macro_f1: float
    majority_accuracy: float
    labels: dict[str, LabelScore]
    confusion: dict[str, dict[str, int]]
    breakdown: dict[str, dict[str, GroupScore]]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
