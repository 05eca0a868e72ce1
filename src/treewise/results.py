"""What the library returns: plain data that converts to JSON."""

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from treewise.display import HtmlDisplay

if TYPE_CHECKING:
    from treewise.syntax.dependency import DependencyTree
    from treewise.syntax.latent import LatentTree

RowId = str | int
Verdict = Literal["entailment", "contradiction", "neutral", "cannot tell"]


@dataclass(frozen=True, kw_only=True)
class Phrase:
    """The user's own words, which are `text[start:end]` of the premise or the hypothesis."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A label, every label's probability, what decided it and why, and the input row's id.

    Attributes:
        phrases: The spans of the hypothesis that decide a network's neutral or contradiction.
    """

    label: str
    probabilities: dict[str, float]
    source: Literal["logic", "network"]
    reason: str
    id: RowId | None = None
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def confidence(self) -> float:
        return max(self.probabilities.values())

    def to_dict(self) -> dict[str, Any]:
        values = vars(self) | {"phrases": list(map(asdict, self.phrases)) or None}
        return {key: value for key, value in values.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class RowError:
    """Holds the place of a row that could not be read. `error` names its file, line and fault."""

    label: None = None
    error: str
    id: RowId | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"label": None, "error": self.error} | ({} if self.id is None else {"id": self.id})


@dataclass(frozen=True, kw_only=True)
class TokenPolarity:
    """`mark` is ↑, ↓ or =. `operators` are the words responsible, innermost first."""

    text: str
    start: int
    end: int
    mark: str
    operators: list[str]


@dataclass(frozen=True, kw_only=True)
class Polarity:
    text: str
    tokens: list[TokenPolarity]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return " ".join(token.text + token.mark for token in self.tokens)


@dataclass(frozen=True, kw_only=True)
class Step:
    """One edit on the way from the premise to the hypothesis.

    Attributes:
        kind: What changed: a "word", "modifier", "quantifier", "negation" and so on.
        old, new: The premise's words and the hypothesis's. One is None if words come or go.
        relation: The natural-logic relation of the old words to the new; None if unknown.
        polarity: ↑, ↓ or =, at the place of the edit when it is made.
        operators: The words that are responsible for that polarity, innermost first.
        fact: The lexical fact behind the relation.
        projected: The relation of the whole text before the edit to the whole text after.
        truth: Whether the text after the edit is true, given the premise; None if it is open.
        description: The edit and its effect, in plain words.
        basis: How the relation is known: from a "table" of operators, by "arithmetic", from the
            user's "fact", from the "lexicon" or as an "assumption".
    """

    kind: str
    old: Phrase | None
    new: Phrase | None
    relation: str | None
    polarity: str
    operators: list[str]
    fact: str | None
    projected: str | None
    truth: bool | None
    description: str = ""
    basis: str | None = None


@dataclass(frozen=True, kw_only=True)
class Restated:
    """How logic put the premise or the hypothesis, or one part of it, in other words."""

    side: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Proof:
    """What logic made of a pair.

    Attributes:
        is_close: Whether the texts align. If they do not, there are no steps.
        rules_out_entailment: Whether a network that takes over may not answer entailment.
        rules_out_contradiction: Likewise, where both texts may well hold, as two habits do.
        assumptions: What the verdict takes for granted.
        condition: The one missing fact that would prove entailment.
        hazard: What kept a proof from standing, such as a step that the network doubts.
        sentence: The sentence that the steps start from, if the premise has several.
        restated: The texts that the steps lead between, where they are not the user's own.
    """

    verdict: Verdict
    is_close: bool = True
    rules_out_entailment: bool = False
    rules_out_contradiction: bool = False
    steps: list[Step] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    condition: str | None = None
    hazard: str | None = None
    sentence: Phrase | None = None
    restated: list[Restated] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class TextTrees:
    """How one text was read. The last three are None unless the network has such a thing.

    Attributes:
        child_attention: For each word, the attention that it gets from its head.
        hops: For each hop, its attention on each word.
    """

    dependency: "DependencyTree"
    latent: "LatentTree | None" = None
    child_attention: list[float] | None = None
    hops: list[list[float]] | None = None

    def to_dict(self) -> dict[str, Any]:
        trees = {"dependency": self.dependency, "latent": self.latent}
        return vars(self) | {name: tree and tree.to_dict() for name, tree in trees.items()}


@dataclass(frozen=True, kw_only=True)
class Explanation(HtmlDisplay):
    """A prediction with its working.

    Attributes:
        premise, hypothesis: For a model of single texts, the text and None.
        proof: None if the model uses no logic.
        trees: One for each text.
    """

    _template = "explanation"

    prediction: Prediction
    premise: Polarity
    hypothesis: Polarity | None
    proof: Proof | None
    trees: list[TextTrees] = field(default_factory=list, repr=False)

    def to_dict(self) -> dict[str, Any]:
        working = asdict(replace(self, trees=[]))
        del working["prediction"]
        return self.prediction.to_dict() | working | {"trees": [t.to_dict() for t in self.trees]}


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """How a first text stands to a second.

    Attributes:
        relation: "equivalent", "more specific", "less specific", "conflicting" or "independent";
            or "unknown" if the model abstained in a direction that matters.
        edits: The steps from the first text to the second that made the difference.
        forward, backward: Whether the second follows from the first, and the first from the second.
    """

    relation: str
    reason: str
    edits: list[Step]
    forward: Prediction
    backward: Prediction
    id: RowId | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None} | {
            "forward": self.forward.to_dict(),
            "backward": self.backward.to_dict(),
        }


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
class VerdictScore:
    """How often logic gave a label, as a count and a share of all rows, and how often rightly."""

    examples: int
    coverage: float
    precision: float


@dataclass(frozen=True, kw_only=True)
class ConfidenceBin:
    """The answers within one tenth of the range of confidence, and their mean confidence."""

    examples: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, kw_only=True)
class WrongAnswer:
    """`label` is the true one."""

    line: int
    label: str
    explanation: Explanation


@dataclass(frozen=True, kw_only=True)
class Report(HtmlDisplay):
    """A model's scores on a file, all from 0 to 1.

    Attributes:
        examples: The number of rows scored.
        left_out: The number of rows labelled `-` or -1, or with a dropped label.
        majority_accuracy: The accuracy of always answering the file's commonest label.
        abstained: The number of rows answered "unknown". They count as wrong.
        calibration_error: The mean gap between confidence and accuracy, over ten bins.
        logic: For each label that logic gave, and for "any", its coverage and precision.
        confusion: Counts, as `confusion[true_label][predicted_label]`.
        breakdown: Scores of groups of rows, as `breakdown[column][value]`.
        notes: Anything about the scoring that a reader should know.
        reliability: The bins that hold any answer.
        errors: As many as were asked for, the most confident first.
        skipped: The number of faulty rows that `skip_bad_rows` passed over.
        auc: For answers, the chance that a supported one gets more support than another.
        span_f1: For answers with spans, the F1 of the characters that were marked as wrong.
    """

    _template = "report"

    examples: int
    left_out: int
    accuracy: float
    macro_f1: float
    majority_accuracy: float
    abstained: int
    calibration_error: float
    logic: dict[str, VerdictScore]
    labels: dict[str, LabelScore]
    confusion: dict[str, dict[str, int]]
    breakdown: dict[str, dict[str, GroupScore]]
    notes: list[str]
    reliability: list[ConfidenceBin] = field(default_factory=list)
    errors: list[WrongAnswer] = field(default_factory=list, repr=False)
    skipped: int = 0
    auc: float | None = None
    span_f1: float | None = None

    def to_dict(self) -> dict[str, Any]:
        errors = [vars(e) | {"explanation": e.explanation.to_dict()} for e in self.errors]
        return asdict(replace(self, errors=[])) | {"errors": errors}


@dataclass(frozen=True, kw_only=True)
class TreeScore:
    """Mean bracket F1 by sentence, from 0 to 1.

    Attributes:
        f1: Against the reference parses, with punctuation and the whole sentence counted.
        f1_trimmed: The same without those two; None if no reference has a bracket left.
        f1_left, f1_right: Against left-branching and right-branching trees.
        depth: The mean number of brackets around a word.
    """

    f1: float
    f1_trimmed: float | None
    f1_left: float
    f1_right: float
    depth: float


@dataclass(frozen=True, kw_only=True)
class TreeAgreement:
    first: str
    second: str
    f1: float


@dataclass(frozen=True, kw_only=True)
class TreeReport:
    """`systems` are the models and the files of trees, by name. `f1` is that of the first."""

    sentences: int
    f1: float
    systems: dict[str, TreeScore]
    baselines: dict[str, TreeScore]
    reference: TreeScore
    agreement: list[TreeAgreement]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
