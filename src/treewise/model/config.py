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

FORMAT_VERSION: Final = 1
DEFAULT_MAX_TOKENS = 1000
# Recorded as the parser of a model that was trained on the user's own trees.
SUPPLIED_TREES = "supplied"
LOGIC_LABELS = (ENTAILMENT, NEUTRAL, CONTRADICTION)
# Keys of a Hugging Face config that can name a path, a hub repository or code.
POINTS_OUTSIDE = re.compile("^_|_path$|_implementation$|auto_map|backbone|custom_|quantization")
_MOST_LAYERS = 10_000


class StrictConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class NetworkConfig(StrictConfig):
    """The five slots and their sizes. `docs/training.md` describes each field."""

    leaves: Literal["identity", "affine", "lstm", "bilstm", "gru"] = "lstm"
    composer: Literal["none", "gumbel", "child-sum", "attentive-child-sum"] = "gumbel"
    pooling: Literal["root", "mean", "structural-attention", "multi-hop"] = "structural-attention"
    matching: Literal["none", "concatenation", "mean-distance", "symmetric"] = "concatenation"
    polarity: bool = False
    vector_width: PositiveInt = 100
    hidden_width: int = Field(default=100, ge=2)
    scale_scores: bool = False
    n_hops: PositiveInt = 15
    hop_width: PositiveInt = 30
    mlp_width: PositiveInt = 200
    mlp_activations: tuple[Literal["relu", "sigmoid", "tanh"], ...] = ("relu",)
    batch_norm: bool = False
    dropout: float = Field(default=0.0, ge=0, lt=1)
    input_dropout: float = Field(default=0.0, ge=0, lt=1)

    @property
    def n_texts(self) -> int:
        return 1 if self.matching == "none" else 2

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
        verdicts: For each kind of verdict, the probability of each label.
        network_weight: Scales the network's log-probabilities.
        cues: For each cue that logic may report, what to add to them.
    """

    verdicts: dict[str, tuple[PositiveFloat, PositiveFloat, PositiveFloat]] = {}
    network_weight: PositiveFloat = 1.0
    cues: dict[str, tuple[float, float, float]] = {}


class ModelConfig(StrictConfig):
    """A model's whole description.

    Attributes:
        relabel: How the task renames a corpus's labels, in scoring as in training.
        transformer: The Hugging Face config of the encoder that gives the word vectors, if any.
    """

    format_version: Literal[1] = FORMAT_VERSION
    labels: tuple[str, ...] = Field(min_length=2)
    relabel: dict[str, str] = {}
    tokeniser: TokeniserConfig = TokeniserConfig()
    parser: str | None = None
    network: NetworkConfig
    transformer: dict[str, Any] | None = None
    logic: LogicConfig | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.labels)) < len(self.labels):
            raise ValueError("a label is listed twice")
        if self.network.needs_parser != (self.parser is not None):
            raise ValueError("a parser is named if, and only if, the network uses one")
        if self.parser is not None and not re.fullmatch(r"\w[\w.-]*", self.parser):
            raise ValueError(f"the parser must be a name, not a path such as {self.parser!r:.60}")
        if self.transformer is not None:
            _check_transformer(self.transformer)
        if self.logic and (self.labels, self.network.n_texts) != (LOGIC_LABELS, 2):
            raise ValueError(f"logic needs pairs with the labels {', '.join(LOGIC_LABELS)}")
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
