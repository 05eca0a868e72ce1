"""Run `diff`, `check` or `conflicts` on the documents of a request."""

from collections.abc import Callable
from typing import TypeVar

from treewise.api import Model
from treewise.documents.asking import Progress
from treewise.errors import InputError
from treewise.findings import Check, Conflicts, Diff
from treewise.reading.formats import read_document
from treewise.reading.statement import Document
from treewise.server.bodies import DocumentBody, DocumentsRequest
from treewise.server.limits import blaming
from treewise.server.worker import Worker

Findings = Diff | Check | Conflicts
Reply = TypeVar("Reply")


async def run_job(
    worker: Worker,
    name: str,
    request: DocumentsRequest,
    present: Callable[[Findings], Reply],
    progress: Progress | None = None,
) -> Reply:
    """A request's fields are the arguments of the `Model` method of this name, in order."""
    fields = {field: given for field, given in request if field not in ("facts", "question")}
    options = request.model_dump(include={"question"})

    def read(field: str, given: DocumentBody | list[DocumentBody]) -> object:
        if isinstance(given, list):
            return [read(field, each) for each in given]
        with blaming(field):
            return _read(given, may_be_empty=name == "diff", as_written=field == "text")

    def work(model: Model) -> Reply:
        documents = [read(field, given) for field, given in fields.items()]
        return present(getattr(model, name)(*documents, **options, progress=progress))

    lists = (given if isinstance(given, list) else [given] for given in fields.values())
    size = sum(document.size for documents in lists for document in documents)
    return await worker.documents(work, size, worker.knowing(request.facts))


def _read(body: DocumentBody, *, may_be_empty: bool, as_written: bool) -> Document:
    document = read_document(body.content(), as_written=as_written)
    if not (document.statements or may_be_empty):
        raise InputError(f"{body.name or 'the text'} has no sentences")
    return document
