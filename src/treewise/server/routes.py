"""The JSON routes. Each reply is what the command of the same name prints with `--json`."""

from dataclasses import asdict
from functools import partial
from typing import Any, get_args

from fastapi import APIRouter
from fastapi.responses import JSONResponse

import treewise
from treewise.api.model import TreeKind
from treewise.data.row import Text
from treewise.errors import InputError
from treewise.results import Comparison
from treewise.server import bodies
from treewise.server.jobs import Findings, run_job
from treewise.server.worker import Worker

_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": bodies.Refusal, "description": "The request is too large."},
    422: {"model": bodies.Refusal, "description": "The request or a text cannot be used."},
    503: {"model": bodies.Refusal, "description": "The queue is full; see `Retry-After`."},
}


def json_routes(worker: Worker, model_name: str) -> APIRouter:
    router = APIRouter()
    post = partial(router.post, responses=_REFUSALS)

    # These are made once, since only requests for the same work share a batch.
    def trees_of(kind: TreeKind | None, texts: list[Text]) -> list[dict[str, Any]]:
        return [tree.to_dict() for tree in worker.model.parse(texts, tree=kind)]

    def vectors_of(texts: list[Text]) -> list[list[float]]:
        return worker.model.encode(texts).tolist()

    parsers = {kind: partial(trees_of, kind) for kind in (None, *get_args(TreeKind))}

    async def job(name: str, request: bodies.DocumentsRequest) -> JSONResponse:
        return await run_job(worker, worker.knowing(request.facts), name, request, _as_reply)

    @post("/predict", response_model=bodies.Predictions)
    async def predict(request: bodies.PredictRequest) -> JSONResponse:
        """Label each example. The reply has `predictions`, in the same order."""
        is_pair = worker.model.n_texts == 2
        examples: Any = request.pairs if is_pair else request.texts
        if examples is None:
            raise InputError(f"this model takes {'pairs' if is_pair else 'texts'}")
        predictions = await worker.each(worker.knowing(request.facts).predict, examples)
        return JSONResponse({"predictions": [prediction.to_dict() for prediction in predictions]})

    @post("/explain", response_model=bodies.ExplanationReply)
    async def explain(request: bodies.ExplainRequest) -> JSONResponse:
        """One prediction, with its `proof`, its polarity marks and its `trees`."""
        texts = request.model_dump(exclude={"facts"}, exclude_none=True)
        explanation = await worker.once(worker.knowing(request.facts).explain, texts)
        return JSONResponse(explanation.to_dict())

    @post("/compare", response_model=Comparison)
    async def compare(request: bodies.CompareRequest) -> JSONResponse:
        """Judge both directions. The reply has the `relation` and the `edits` that made it."""
        texts = request.model_dump(exclude={"facts"})
        comparison = await worker.once(worker.knowing(request.facts).compare, texts)
        return JSONResponse(comparison.to_dict())

    @post("/diff")
    async def diff(request: bodies.DiffRequest) -> JSONResponse:
        """What changed in meaning between two versions. The reply has `changes`."""
        return await job("diff", request)

    @post("/check")
    async def check(request: bodies.CheckRequest) -> JSONResponse:
        """Whether the sources support a text. The reply has a `verdict`, and `claims`."""
        return await job("check", request)

    @post("/conflicts")
    async def conflicts(request: bodies.ConflictsRequest) -> JSONResponse:
        """Statements that contradict each other. The reply has `conflicts`."""
        return await job("conflicts", request)

    @post("/parse", response_model=bodies.Trees)
    async def parse(request: bodies.ParseRequest) -> JSONResponse:
        """The reply has `trees`, one for each text."""
        trees = await worker.each(parsers[request.tree], request.texts)
        return JSONResponse({"trees": trees})

    @post("/embed", response_model=bodies.Vectors)
    async def embed(request: bodies.EmbedRequest) -> JSONResponse:
        """The reply has `vectors`, one for each text."""
        return JSONResponse({"vectors": await worker.each(vectors_of, request.texts)})

    @router.head("/health", include_in_schema=False)
    @router.get("/health")
    async def health() -> bodies.Health:
        """Answers at once, however busy the model is, with its name, its labels and the limits."""
        return bodies.Health(
            status="ok",
            version=treewise.__version__,
            model=model_name,
            labels=list(worker.model.labels),
            limits=asdict(worker.limits),
        )

    return router


def _as_reply(findings: Findings) -> JSONResponse:
    return JSONResponse(findings.to_dict())
