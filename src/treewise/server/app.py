"""Assemble the application, and turn each mistake of a client into one line that names it."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

import treewise
from treewise.api import Model
from treewise.errors import TreewiseError
from treewise.render.terminal import printable
from treewise.server.gate import Gate
from treewise.server.limits import Limits
from treewise.server.page import page_routes
from treewise.server.routes import json_routes
from treewise.server.worker import Worker


def create_app(
    model: Model, limits: Limits, api_key: str | None = None, model_name: str = "default"
) -> FastAPI:
    app = FastAPI(
        title="treewise",
        version=treewise.__version__,
        description=f"Send JSON. {limits} A refusal has its cause in `detail`.",
        docs_url=None,
        redoc_url=None,
        # FastAPI would record addresses and invalid bodies, and both hold users' text.
        telemetry={"tracing": False, "logs": False, "operation_spans": False},
        exception_handlers={TreewiseError: _refuse, RequestValidationError: _refuse},
    )
    app.add_middleware(Gate, limits=limits, api_key=api_key)
    worker = Worker(model, limits)
    app.include_router(json_routes(worker, model_name))
    app.include_router(page_routes(worker, needs_key=bool(api_key)))
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    cause = _first_problem(error) if isinstance(error, RequestValidationError) else str(error)
    return JSONResponse({"detail": printable(cause)}, 422)


def _first_problem(error: RequestValidationError) -> str:
    """FastAPI's own reply repeats the input, which may be large or not even Unicode."""
    if isinstance(error.body, bytes):
        return "send the body as JSON, with the header Content-Type: application/json"
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"the body is not JSON: {problem['ctx']['error']} at character {problem['loc'][1]}"
    place = ".".join(map(str, problem["loc"][1:])) or "the body"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place:.80}: {message[0].lower()}{message[1:]}"
