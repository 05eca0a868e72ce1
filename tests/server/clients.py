"""What the server's tests share."""

import threading
import time

import httpx

from treewise.server import Limits

LIMITS = Limits(
    max_bytes=200_000,
    max_batch=40,
    max_request_tokens=1500,
    max_tokens=1000,
    max_document_bytes=300_000,
)
PROVED = ["No dogs bark.", "No small dogs bark."]
PATIENCE = 60  # seconds, which only a failing test waits for


def connect(address, **options):
    return httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE, **options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Brake:
    """Holds up each batch that has the word "slow" in a premise, so that no test needs a clock."""

    def __init__(self):
        self.batches, self.n_held, self._is_released = [], 0, threading.Event()

    def hold(self, premises):
        self.batches.append(premises)
        if any("slow" in premise for premise in premises):
            self.n_held += 1
            self._is_released.wait(PATIENCE)

    def release(self):
        self._is_released.set()


def slow_rules(n_rules, days):
    return "\n\n".join(f"The slow team t{n} replies within {days} days." for n in range(n_rules))
