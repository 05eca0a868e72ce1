"""What `config.json` holds. Folders outlive releases, so a default here must never change."""

import re
from typing import Any, Final, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from treewise.data.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from treewise.syntax import tokeniser

FORMAT_VERSION: Final = 3
DEFAULT_MAX_TOKENS = 1000
MAIN_TASK, ANSWERS_TASK = "main", "answers"
# Recorded as the parser of a model that was trained on the user's own trees.
SUPPLIED_TREES = "supplied"
LOGIC_LABELS = (ENTAILMENT, NEUTRAL, CONTRADICTION)
# Keys of a Hugging Face config that can name a path, a hub repository or code.
POINTS_OUTSIDE = re.compile("^_|_path$|_implementation$|auto_map|backbone|custom_|quantization")
_MOST_LAYERS = 10_000
_MOST_BEAMS = 32  # the search compares beam_size ** 2 offers with one another

Matching = Literal["none", "concatenation", "mean-distance", "symmetric"]


class StrictConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class NetworkConfig(StrictConfig):
    """The five slots and their sizes. `docs/settings.md` describes each field."""

    leaves: Literal["identity", "affine", "lstm", "bilstm", "gru"] = "lstm"
    composer: Literal["none", "gumbel", "beam", "child-sum", "attentive-child-sum"] = "gumbel"
    pooling: Literal["root", "mean", "structural-attention", "multi-hop"] = "structural-attention"
    matching: Matching = "concatenation"
    reading: Literal["apart", "together"] = "apart"
    phrases: Literal["none", "words", "nodes"] = "none"
    answer_window: int = Field(default=1024, ge=64, le=4096)
    int8: bool = False
    polarity: bool = False
    vector_width: PositiveInt = 100
    hidden_width: int = Field(default=100, ge=2)
    scale_scores: bool = False
    beam_size: int = Field(default=5, ge=2, le=_MOST_BEAMS)
    n_hops: PositiveInt = 15
    hop_width: PositiveInt = 30
    mlp_width: PositiveInt = 200
    mlp_activations: tuple[Literal["relu", "sigmoid", "tanh"], ...] = ("relu",)
    batch_norm: bool = False
    dropout: float = Field(default=0.0, ge=0, lt=1)
    input_dropout: float = Field(default=0.0, ge=0, lt=1)

    @model_validator(mode="after")
    def _check_phrases(self) -> Self:
        if self.phrases != "none" and (self.reading != "together" or self.needs_parser):
            raise ValueError("phrases needs reading = together, and a network with no parser")
        if self.phrases == "nodes" and self.composer != "gumbel":
            raise ValueError("phrases = nodes needs the gumbel composer")
        return self

    @property
    def n_texts(self) -> int:
        return 1 if self.matching == "none" else 2

    @property
    def n_together(self) -> int:
        """How many texts the leaves read at once."""
        return self.n_texts if self.reading == "together" else 1

    @property
    def has_latent_trees(self) -> bool:
        return self.composer in ("gumbel", "beam")

    @property
    def uses_dependencies(self) -> bool:
        return self.composer in ("child-sum", "attentive-child-sum")

    @property
    def needs_parser(self) -> bool:
        return self.uses_dependencies or self.polarity


class TokeniserConfig(StrictConfig):
    version: Literal[1] = tokeniser.VERSION
    max_tokens: PositiveInt = DEFAULT_MAX_TOKENS


class LogicConfig(StrictConfig):
    """How far to trust logic and the network. Each triple is for `LOGIC_LABELS`.

    Attributes:
        verdicts: For each kind of verdict, each label's probability before the network has its say.
        verdict_weights: Scale the network's log-probabilities for a pair with that kind of verdict.
            It has no say on a kind that is not listed.
        step_weight: Scales its log-probability for the weakest step of a proof.
        network_weight: Scales its log-probabilities where there is no verdict.
        network_bias: What is then added to them.
        near_miss_precision: How often it is right to answer entailment where a proof just failed.
    """

    verdicts: dict[str, tuple[PositiveFloat, PositiveFloat, PositiveFloat]] = {}
    verdict_weights: dict[str, PositiveFloat] = {}
    step_weight: float = Field(default=0.0, ge=0)
    network_weight: PositiveFloat = 1.0
    network_bias: tuple[float, float, float] = (0.0, 0.0, 0.0)
    near_miss_precision: float = Field(default=1.0, ge=0, le=1)


class SupportConfig(StrictConfig):
    """Calibrates the phrase head.

    Attributes:
        weight: Scales its log-probabilities.
        length_bias: What is then added to those of unsupported and of contradicted, for each
            doubling of the source. A long one holds more look-alikes.
    """

    weight: PositiveFloat = 1.0
    length_bias: tuple[float, float] = (0.0, 0.0)


class TaskConfig(StrictConfig):
    """What a task does not share with the others."""

    name: str
    labels: tuple[str, ...] = Field(min_length=2)
    matching: Matching
    logic: LogicConfig | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.labels)) < len(self.labels):
            raise ValueError("a label is listed twice")
        if self.logic and (self.labels != LOGIC_LABELS or self.matching == "none"):
            raise ValueError(f"logic needs pairs with the labels {', '.join(LOGIC_LABELS)}")
        return self


class ModelConfig(StrictConfig):
    """A model's whole description. `labels`, `logic` and the matching are those of `task`.

    Attributes:
        relabel: How the model renames a corpus's labels, in scoring as in training.
        texts_alone: A bundled model that gives the vectors and trees of texts outside a pair.
        transformer: The Hugging Face config of the encoder that gives the word vectors, if any.
    """

    format_version: Literal[3] = FORMAT_VERSION
    labels: tuple[str, ...] = Field(min_length=2)
    relabel: dict[str, str] = {}
    tokeniser: TokeniserConfig = TokeniserConfig()
    parser: str | None = None
    network: NetworkConfig
    transformer: dict[str, Any] | None = None
    logic: LogicConfig | None = None
    support: SupportConfig = SupportConfig()
    task: str = MAIN_TASK
    other_tasks: tuple[TaskConfig, ...] = ()
    texts_alone: Literal["fast"] | None = None

    @property
    def tasks(self) -> tuple[TaskConfig, ...]:
        own = TaskConfig(
            name=self.task, labels=self.labels, matching=self.network.matching, logic=self.logic
        )
        return (own, *self.other_tasks)

    def with_tasks(self, first: TaskConfig, *others: TaskConfig) -> Self:
        network = self.network.model_copy(update={"matching": first.matching})
        own = {"task": first.name, "labels": first.labels, "logic": first.logic}
        return self.model_copy(update=own | {"network": network, "other_tasks": others})

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({task.name for task in self.tasks}) < len(self.tasks):
            raise ValueError("a task is listed twice")
        if self.network.needs_parser != (self.parser is not None):
            raise ValueError("a parser is named if, and only if, the network uses one")
        if self.parser is not None and not re.fullmatch(r"\w[\w.-]*", self.parser):
            raise ValueError(f"the parser must be a name, not a path such as {self.parser!r:.60}")
        if self.transformer is not None:
            _check_transformer(self.transformer)
        elif self.network.reading == "together" or self.network.int8:
            raise ValueError("reading together and int8 are for a transformer, and there is none")
        return self


def _check_transformer(value: Any) -> None:
    """At any depth, since one config may hold others."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        if POINTS_OUTSIDE.search(key) or (key == "model_type" and "timm" in str(inner)):
            raise ValueError(f"the transformer's {key!r:.40} would load files or code from outside")
        if "layer" in key and isinstance(inner, int) and inner > _MOST_LAYERS:
            raise ValueError(f"the transformer's {key!r:.40} is over {_MOST_LAYERS:,}")
        _check_transformer(inner)


def first_problem(error: ValidationError) -> str:
    """One line from pydantic's report."""
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {message[0].lower()}{message[1:]}" if place else message
