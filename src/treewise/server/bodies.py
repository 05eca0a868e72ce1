"""What requests and replies hold. No field makes the server open a file or a model."""

from base64 import b64decode
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from treewise.data.row import check_decoded
from treewise.errors import InputError
from treewise.reading.formats import Upload
from treewise.results import Polarity, Prediction, Proof
from treewise.server.limits import MAX_DOCUMENTS, MAX_FACTS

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


class DocumentBody(BaseModel):
    """A string stands for `{"text": ...}`. The name says the format, and is quoted in findings."""

    model_config = ConfigDict(extra="forbid")

    name: str | None = Field(None, max_length=255)
    text: str | None = None
    base64: str | None = Field(None, description="A file's bytes, in place of `text`.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        return self

    def content(self) -> str | Upload:
        if self.text is not None:
            text = check_decoded(self.text)
            return Upload(self.name, text.encode()) if self.name else text
        try:
            content = b64decode("".join((self.base64 or "").split()), validate=True)
        except ValueError:
            raise InputError("base64 cannot be decoded") from None
        return Upload(self.name or "the file", content)


_A_DOCUMENT = 'Its text, or a file as {"name": "a.md", "text": ...} or {"name": ..., "base64": ...}'
Document = Annotated[
    DocumentBody,
    BeforeValidator(
        lambda given: {"text": given} if isinstance(given, str) else given,
        json_schema_input_type=str | DocumentBody,
    ),
]
Documents = Annotated[
    list[Document],
    BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
    Field(max_length=MAX_DOCUMENTS, description=f"One or a list. {_A_DOCUMENT}."),
]


class DiffRequest(BaseModel):
    model_config = _like(old="Reply within 14 days.", new="Reply within 30 days.")

    old: Document = Field(description=f"The old version. {_A_DOCUMENT}.")
    new: Document = Field(description="The new version, likewise.")
    facts: Facts = []


class CheckRequest(BaseModel):
    model_config = _like(sources=["The shop opens at 9. Tea is free."], text="Tea is not free.")

    sources: Documents
    text: Document = Field(description="The text whose claims are checked, likewise.")
    question: str | None = Field(None, max_length=10_000, description="What the text answers.")
    threshold: float | None = Field(
        None, gt=0, le=1, description="The support that a claim needs, in place of 0.5."
    )
    facts: Facts = []


class ConflictsRequest(BaseModel):
    model_config = _like(sources=["Guests may bring dogs. Guests must not bring dogs."])

    sources: Annotated[Documents, Field(min_length=1)]
    facts: Facts = []


DocumentsRequest = DiffRequest | CheckRequest | ConflictsRequest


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
    model: str
    labels: list[str]
    limits: dict[str, int]


class Refusal(BaseModel):
    detail: str
