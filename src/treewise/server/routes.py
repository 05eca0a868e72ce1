"""The JSON routes. Each reply is what the command of the same name prints with `--json`."""

from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

import treewise
from treewise.api import Model
from treewise.errors import InputError
from treewise.results import Comparison
from treewise.server import bodies
from treewise.server.worker import Worker

_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": bodies.Refusal, "description": "The request is too large."},
    422: {"model": bodies.Refusal, "description": "The request or a text cannot be used."},
}


def json_routes(worker: Worker) -> APIRouter:
    router = APIRouter()
    post = partial(router.post, responses=_REFUSALS)

    @post("/predict", response_model=bodies.Predictions)
    async def predict(request: bodies.PredictRequest) -> JSONResponse:
        """Label each example. The reply has `predictions`, in the same order."""
        is_pair = worker.model.n_texts == 2
        examples: Any = request.pairs if is_pair else request.texts
        if examples is None:
            raise InputError(f"this model takes {'pairs' if is_pair else 'texts'}")
        predictions = await worker.each(Model.predict, examples, request.facts)
        return JSONResponse({"predictions": [prediction.to_dict() for prediction in predictions]})

    @post("/explain", response_model=bodies.ExplanationReply)
    async def explain(request: bodies.ExplainRequest) -> JSONResponse:
        """One prediction, with its `proof`, its polarity marks and its `trees`."""
        texts = [text for text in (request.premise, request.hypothesis) if text is not None]
        explanation = await worker.once(lambda model: model.explain(*texts), texts, request.facts)
        return JSONResponse(explanation.to_dict())

    @post("/compare", response_model=Comparison)
    async def compare(request: bodies.CompareRequest) -> JSONResponse:
        """Judge both directions. The reply has the `relation` and the `edits` that made it."""
        texts = (request.first, request.second)
        comparison = await worker.once(lambda model: model.compare(*texts), texts, request.facts)
        return JSONResponse(comparison.to_dict())

    @post("/parse", response_model=bodies.Trees)
    async def parse(request: bodies.ParseRequest) -> JSONResponse:
        """The reply has `trees`, one for each text."""
        trees = await worker.each(
            lambda model, texts: [tree.to_dict() for tree in model.parse(texts, tree=request.tree)],
            request.texts,
        )
        return JSONResponse({"trees": trees})

    @post("/embed", response_model=bodies.Vectors)
    async def embed(request: bodies.EmbedRequest) -> JSONResponse:
        """The reply has `vectors`, one for each text."""
        vectors = await worker.each(
            lambda model, texts: model.encode(texts).tolist(), request.texts
        )
        return JSONResponse({"vectors": vectors})

    @router.get("/health")
    async def health() -> bodies.Health:
        """Answers at once, however busy the model is, with its labels and the limits."""
        return bodies.Health(
            status="ok",
            version=treewise.__version__,
            labels=list(worker.model.labels),
            limits=asdict(worker.limits),
        )

    return router
