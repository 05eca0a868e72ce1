"""The web page. It is a plain form, so its address holds the whole view."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response
from starlette.exceptions import HTTPException

from treewise.api import Model
from treewise.errors import InputError, TreewiseError
from treewise.render.html import render
from treewise.server.limits import MAX_FACTS
from treewise.server.worker import Worker

_SCRIPT = """\
// Enter sends the form, and Shift+Enter starts a line.
for (const field of document.querySelectorAll("[data-submits]")) {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      field.form.requestSubmit();
    }
  });
}
"""


@dataclass(frozen=True)
class View:
    premise: str = ""
    hypothesis: str = ""
    facts: str = ""

    @property
    def link(self) -> str:
        return f"?{urlencode({name: text for name, text in asdict(self).items() if text})}#answer"

    def with_fact(self, fact: str) -> "View":
        return replace(self, facts=f"{self.facts.rstrip()}\n{fact}".lstrip())


EXAMPLES = {
    "Negation": View("No dogs bark.", "No small poodles bark."),
    "Quantifiers": View("Every guest who ordered meat paid.", "Every guest who ordered pork paid."),
    "Obligation": View("Visitors may take photos.", "Visitors must not take photos."),
    "Deadlines": View("You must reply within 2 weeks.", "You must reply within 30 days."),
    "Exceptions": View("All employees except interns get a bonus.", "Interns get a bonus."),
    "A missing fact": View("All students carry a MacBook.", "All students carry a laptop."),
    "A loose paraphrase": View(
        "Two girls in red coats are building a snowman by the fence.", "Children are outdoors."
    ),
}


def page_routes(worker: Worker) -> APIRouter:
    router, model = APIRouter(include_in_schema=False), worker.model

    def show(view: View, **outcome: object) -> str:
        return render(
            "page",
            view=view,
            is_pair=model.n_texts == 2,
            uses_logic=model.uses_logic,
            examples=EXAMPLES if "entailment" in model.labels else {},
            **{"explanation": None, "error": None, **outcome},
        )

    @router.get("/")
    async def page(view: Annotated[View, Depends()]) -> HTMLResponse:
        texts = (view.premise, view.hypothesis)[: model.n_texts]
        facts = [line for line in view.facts.splitlines() if line.strip()]

        def explain(model: Model) -> str:
            return show(view, explanation=model.explain(*texts))

        try:
            if len(facts) > MAX_FACTS:
                raise InputError(f"there are {len(facts):,} facts; the limit is {MAX_FACTS}")
            return HTMLResponse(
                await worker.once(explain, texts, facts) if any(texts) else show(view)
            )
        except TreewiseError as error:
            return HTMLResponse(show(view, error=str(error)), 422)
        except HTTPException as error:
            return HTMLResponse(show(view, error=error.detail), error.status_code)

    @router.get("/page.js")
    async def script() -> Response:
        return Response(_SCRIPT, media_type="text/javascript")

    @router.get("/docs")
    async def docs(request: Request) -> HTMLResponse:
        # FastAPI's own page fetches its scripts from the internet.
        return HTMLResponse(render("api", schema=request.app.openapi()))

    return router
