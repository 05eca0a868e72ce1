import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

import treewise
from treewise.server import Limits, create_app

LIMITS = Limits(max_bytes=20_000, max_batch=40, max_request_tokens=1500, max_tokens=1000)


@pytest.fixture(scope="session")
def model():
    return treewise.load()


@pytest.fixture(scope="session")
def start():
    """Serve a model on a free loopback port, and return its address."""
    with ExitStack() as stack:

        def start(model):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = uvicorn.Server(uvicorn.Config(create_app(model, LIMITS), log_level="warning"))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start


@pytest.fixture(scope="session")
def address(start, model):
    return start(model)
