"""What requests and replies hold. No field names a file or a model."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from treewise.results import Polarity, Prediction, Proof
from treewise.server.limits import MAX_FACTS

_PREMISE, _HYPOTHESIS = "No dogs bark.", "No small dogs bark."

Facts = Annotated[
    list[str],
    Field(
        max_length=MAX_FACTS,
        description='Optional facts for this request, as in "a MacBook is a kind of laptop".',
    ),
]
Texts = Annotated[list[str], Field(description="The texts.")]


def _like(**example: Any) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": [example]})


class PredictRequest(BaseModel):
    model_config = _like(pairs=[[_PREMISE, _HYPOTHESIS]])

    pairs: list[tuple[str, str]] | None = Field(
        None, description="A premise and a hypothesis each."
    )
    texts: list[str] | None = Field(None, description="Instead, for a model of single texts.")
    facts: Facts = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.pairs is None) == (self.texts is None):
            raise ValueError("give either pairs or texts")
        return self


class ExplainRequest(BaseModel):
    model_config = _like(premise=_PREMISE, hypothesis=_HYPOTHESIS)

    premise: str = Field(description="What is given, or the text for a model of single texts.")
    hypothesis: str | None = Field(None, description="What may follow from it.")
    facts: Facts = []


class CompareRequest(BaseModel):
    model_config = _like(first="Reply within 14 days.", second="Reply within 30 days.")

    first: str = Field(description="A text.")
    second: str = Field(description="Another text.")
    facts: Facts = []


class ParseRequest(BaseModel):
    model_config = _like(texts=[_PREMISE], tree="dependency")

    texts: Texts
    tree: Literal["latent", "dependency"] | None = Field(
        None, description='"latent" or "dependency"; by default latent, if the model builds those.'
    )


class EmbedRequest(BaseModel):
    model_config = _like(texts=[_PREMISE])

    texts: Texts


class Predictions(BaseModel):
    predictions: list[Prediction]


class ExplanationReply(BaseModel):
    label: str
    probabilities: dict[str, float]
    source: str
    reason: str
    premise: Polarity
    hypothesis: Polarity | None
    proof: Proof | None
    trees: list[dict[str, Any]]


class Trees(BaseModel):
    trees: list[dict[str, Any]]


class Vectors(BaseModel):
    vectors: list[list[float]]


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    labels: list[str]
    limits: dict[str, int]


class Refusal(BaseModel):
    detail: str
