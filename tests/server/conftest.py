import socket
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest

import treewise
from tests.server.clients import LIMITS, Brake
from treewise.judging.judge import Judge
from treewise.server import create_app
from treewise.server.listening import make_server


@pytest.fixture(scope="session")
def model():
    return treewise.load("fast")


@pytest.fixture(scope="session")
def start(model):
    """Serve a model on a free loopback port, and return its address."""
    with ExitStack() as stack:

        def start(model=model, api_key=None, **limits):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = make_server(create_app(model, replace(LIMITS, **limits), api_key, "fast"))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}"

        yield start


@pytest.fixture(scope="session")
def address(start):
    return start()


@pytest.fixture
def brake(monkeypatch):
    brake, judge = Brake(), Judge.judge

    def braked(self, examples):
        brake.hold([premise.text for premise, _ in examples])
        return judge(self, examples)

    monkeypatch.setattr(Judge, "judge", braked)
    yield brake
    brake.release()
