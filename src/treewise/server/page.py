"""The web page, and the routes that only its script uses."""

import asyncio
import json
import tomllib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.exceptions import HTTPException

from treewise.data.labels import ENTAILMENT
from treewise.documents.asking import Progress
from treewise.errors import InputError, TooLongError, TreewiseError
from treewise.render.html import render
from treewise.render.terminal import printable
from treewise.results import Explanation
from treewise.server import bodies
from treewise.server.jobs import Findings, run_job
from treewise.server.limits import DOCUMENT_ROUTES, MAX_FACTS, FieldError
from treewise.server.notices import collect_notices
from treewise.server.worker import Worker

# An answer as `html`, with `downloads`, `notices` and for a pair a `link`, which is None if it
# would be too long; or an `error`, with maybe its `field`.
Outcome = dict[str, Any]

VIEWS = tomllib.loads(files(__package__).joinpath("views.toml").read_text("utf-8"))
_LONGEST_LINK = 2000


def page_routes(worker: Worker, *, needs_key: bool) -> APIRouter:
    router, model = APIRouter(include_in_schema=False), worker.model
    views = {"pair": VIEWS["text"]}
    if model.n_texts == 2:
        views = {"pair": VIEWS["pair"] | {"examples": {}}}
        if ENTAILMENT in model.labels:
            views = {name: VIEWS[name] for name in ("pair", *DOCUMENT_ROUTES)}

    @router.get("/")
    async def page(
        view: str = "pair", premise: str = "", hypothesis: str = "", facts: str = ""
    ) -> HTMLResponse:
        outcome: Outcome = {}
        view = view if view in views else "pair"
        if view == "pair" and (premise or hypothesis):
            texts = {"premise": premise, "hypothesis": hypothesis}
            lines = [line for line in facts.splitlines() if line.strip()]
            outcome = await _or_error(worker, _explain(worker, texts, lines))
        html = render(
            "page",
            views=views,
            current=view,
            typed={"premise": premise, "hypothesis": hypothesis, "facts": facts},
            outcome=outcome,
            uses_logic=model.uses_logic,
            limits=worker.limits,
            max_facts=MAX_FACTS,
        )
        return HTMLResponse(html, 422 if "error" in outcome else 200)

    @router.post("/page/pair")
    async def pair(request: bodies.ExplainRequest) -> StreamingResponse:
        texts = {"premise": request.premise, "hypothesis": request.hypothesis or ""}
        return _stream(lambda _: _or_error(worker, _explain(worker, texts, request.facts)))

    def job(name: str, request: bodies.DocumentsRequest) -> StreamingResponse:
        async def run(progress: Progress) -> Outcome:
            knowing = worker.warning_anew(worker.knowing(request.facts))
            return await run_job(worker, knowing, name, request, _findings_outcome, progress)

        return _stream(lambda progress: _or_error(worker, run(progress)))

    @router.post("/page/diff")
    async def diff(request: bodies.DiffRequest) -> StreamingResponse:
        return job("diff", request)

    @router.post("/page/check")
    async def check(request: bodies.CheckRequest) -> StreamingResponse:
        return job("check", request)

    @router.post("/page/conflicts")
    async def conflicts(request: bodies.ConflictsRequest) -> StreamingResponse:
        return job("conflicts", request)

    @router.get("/docs")
    async def docs(request: Request) -> HTMLResponse:
        # FastAPI's own page fetches its scripts from the internet.
        schema, address = request.app.openapi(), str(request.base_url).rstrip("/")
        return HTMLResponse(render("api", schema=schema, address=address, needs_key=needs_key))

    return router


async def _explain(worker: Worker, typed: Mapping[str, str], facts: list[str]) -> Outcome:
    if len(facts) > MAX_FACTS:
        cause = f"there are {len(facts):,} facts; the limit is {MAX_FACTS}"
        raise FieldError("facts", InputError(cause))
    model = worker.warning_anew(worker.knowing(facts))
    texts = dict(list(typed.items())[: model.n_texts])
    link = "?" + urlencode(texts | ({"facts": "\n".join(facts)} if facts else {}))

    def explain(*example: Any) -> Outcome:
        explanation = model.explain(*example)
        return {
            "html": render("answer", explanation=explanation),
            "downloads": _downloads(explanation),
            "link": link if len(link) <= _LONGEST_LINK else None,
        }

    return await worker.once(explain, texts)


def _findings_outcome(findings: Findings) -> Outcome:
    return {"html": findings.to_html(fragment=True), "downloads": _downloads(findings)}


def _downloads(result: Explanation | Findings) -> dict[str, str]:
    return {"html": result.to_html(), "json": json.dumps(result.to_dict(), ensure_ascii=False)}


async def _or_error(worker: Worker, answering: Awaitable[Outcome]) -> Outcome:
    notices = collect_notices()
    try:
        return await answering | {"notices": list(map(printable, dict.fromkeys(notices)))}
    except FieldError as error:
        cause = str(error.cause).replace("a text is empty", "this is empty")
        if isinstance(error.cause, TooLongError):
            cause = (
                f"this is longer than {worker.limits.max_tokens:,} words and punctuation marks. "
                "Shorten it, or use one of the views for whole documents"
            )
        return {"field": error.field, "error": printable(cause)}
    except TreewiseError as error:
        return {"error": printable(str(error))}
    except HTTPException as error:
        return {"error": error.detail}


def _stream(answer: Callable[[Progress], Awaitable[Outcome]]) -> StreamingResponse:
    """JSON Lines: `done` and `total` as the work goes on, and then its outcome."""

    async def lines() -> AsyncIterator[str]:
        loop, news = asyncio.get_running_loop(), asyncio.Queue[dict[str, int] | None]()

        def report(done: int, total: int) -> None:
            loop.call_soon_threadsafe(news.put_nowait, {"done": done, "total": total})

        answering = asyncio.ensure_future(answer(report))
        answering.add_done_callback(lambda _: news.put_nowait(None))
        try:
            while progress := await news.get():
                yield json.dumps(progress) + "\n"
            yield json.dumps(answering.result()) + "\n"
        finally:
            answering.cancel()

    return StreamingResponse(lines(), media_type="application/x-ndjson")
