"""Run `diff`, `check` or `conflicts` on the documents of a request."""

from collections.abc import Callable
from typing import Any, TypeVar

from treewise.api import Model
from treewise.documents.asking import Progress
from treewise.errors import InputError
from treewise.findings import Check, Conflicts, Diff
from treewise.reading.formats import read_document
from treewise.server.bodies import DocumentBody, DocumentsRequest
from treewise.server.limits import blaming
from treewise.server.worker import Worker

Findings = Diff | Check | Conflicts
Reply = TypeVar("Reply")


async def run_job(
    worker: Worker,
    model: Model,
    name: str,
    request: DocumentsRequest,
    present: Callable[[Findings], Reply],
    progress: Progress | None = None,
) -> Reply:
    """A request's fields are the arguments of the `Model` method of this name, in order."""
    options = request.model_dump(include={"question", "threshold"})
    fields = {field: given for field, given in request if field not in ("facts", *options)}

    def read(field: str, given: DocumentBody | list[DocumentBody]) -> Any:
        if isinstance(given, list):
            return [read(field, each) for each in given]
        # A search may find a blank passage, but a blank file is a mistake.
        is_passage = (name, field, given.name) == ("check", "sources", None)
        with blaming(field):
            document = read_document(given.content(), as_written=field == "text")
            if not (document.statements or is_passage or name == "diff"):
                raise InputError(f"{given.name or 'the text'} has no sentences")
        return document

    def work(queued: Model) -> Reply:
        documents = [read(field, given) for field, given in fields.items()]
        if name == "diff" and not any(document.statements for document in documents):
            raise InputError("neither version has a sentence")
        return present(getattr(queued, name)(*documents, **options, progress=progress))

    return await worker.documents(work, model)
