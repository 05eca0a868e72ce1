"""The command that serves a model over HTTP."""

import os
from typing import Annotated, Any

from typer import Option

from treewise.cli.loading import ModelOptions, with_model_options
from treewise.errors import needing_extra


@with_model_options
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    max_bytes: Annotated[int, Option(min=1, help="The largest body of a request.")] = 1_000_000,
    max_batch: Annotated[int, Option(min=1, help="The most examples in a request.")] = 256,
    max_request_tokens: Annotated[
        int, Option(min=1, help="The most tokens in a request.")
    ] = 50_000,
    max_document_bytes: Annotated[
        int, Option(min=1, help="The largest body for diff, check and conflicts.")
    ] = 10_000_000,
    max_queue: Annotated[int, Option(min=1, help="The most requests that may wait.")] = 256,
    *,
    model: ModelOptions,
) -> None:
    """Serve a web page and an HTTP API. Its key is TREEWISE_API_KEY, or is made for a --host."""
    with needing_extra("serve", "treewise serve"):
        from treewise import server

    def make_app(api_key: str | None) -> Any:
        loaded = model.load()
        server.warm_up(loaded)
        limits = server.Limits(
            max_bytes=max_bytes,
            max_batch=max_batch,
            max_request_tokens=max_request_tokens,
            max_tokens=loaded.max_tokens,
            max_document_bytes=max_document_bytes,
            max_queue=max_queue,
        )
        return server.create_app(loaded, limits, api_key, model.name)

    server.serve(make_app, host, port, os.environ.get("TREEWISE_API_KEY", "").strip())
