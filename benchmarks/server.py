"""`treewise serve` on loopback: its rate under many clients, and its waits beside large requests.

python -m benchmarks.server DATA [--model fast]
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from select import select
from socket import socket
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

import typer

import treewise
from benchmarks.harness import MNLI, SNLI_DEV, print_table, read_pairs, seconds
from treewise.model.inputs import read_text
from treewise.reading.formats import MAX_CHARACTERS

Pair = tuple[str, str]

_N_TO_WARM = 32
_PAUSE = 0.1


@contextmanager
def serving(model: str | None) -> Iterator[str]:
    command = [sys.executable, "-m", "treewise", "serve", "--port", "0"]
    command += ["--model", model] if model else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(
                next(line for line in server.stderr if "http" in line).split()[-1]
            ).netloc
        finally:
            server.kill()


def send(connection: HTTPConnection, path: str, **body: object) -> None:
    """The clients share the server's cores, so they use the lightest library there is."""
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})


def predict(connection: HTTPConnection, pairs: list[Pair]) -> list[str]:
    send(connection, "/predict", pairs=pairs)
    return [each["label"] for each in json.load(connection.getresponse())["predictions"]]


def rate_row(address: str, library: Any, pairs: list[Pair], n_clients: int) -> list[str]:
    """Against the library, which `predict --input` calls with all its rows once it has started."""
    pending, labels, waits = iter(pairs), {}, []

    def client(_: int) -> None:
        with closing(HTTPConnection(address, timeout=60)) as connection:
            for pair in pending:
                started = time.perf_counter()
                (labels[pair],) = predict(connection, [pair])
                waits.append(time.perf_counter() - started)

    expected: list[treewise.Prediction] = []
    in_bulk = seconds(lambda: expected.extend(library.predict(pairs)))
    with ThreadPoolExecutor(n_clients) as pool:
        served = seconds(lambda: list(pool.map(client, range(n_clients))))
    n_same = sum(labels[pair] == p.label for pair, p in zip(pairs, expected, strict=True))
    cuts = quantiles(waits, n=100, method="inclusive")
    rates = [f"{len(pairs) / taken:.0f}" for taken in (served, in_bulk)]
    shares = [f"{in_bulk / served:.0%}", f"{n_same} of {len(pairs)}"]
    return [str(n_clients), *rates, *shares, f"{cuts[49]:.2f}", f"{cuts[98]:.2f}"]


def large_requests(data: Path) -> Iterator[tuple[str, str, dict[str, object]]]:
    """Each is near a limit. The slowest to stop come last."""
    rows = read_pairs(data / MNLI, 9000)
    old, new = (
        "\n\n".join(f"In part {n}, {text}" for n, text in enumerate(islice(cycle(texts), 50_000)))[
            :MAX_CHARACTERS
        ]
        for texts in zip(*rows, strict=True)
    )

    def pairs(n_pairs: int, n_tokens: int) -> list[list[str]]:
        words = (token.text for row in cycle(rows) for token in read_text(row[0], 10**6).tokens)
        plain = filter(str.isalpha, words)
        return [[" ".join(islice(plain, n_tokens)) for _ in range(2)] for _ in range(n_pairs)]

    yield "256 pairs of 40 words each", "/predict", {"pairs": pairs(256, 40)}
    yield "256 pairs of 95 words each", "/predict", {"pairs": pairs(256, 95)}
    yield "25 pairs of 990 words each", "/predict", {"pairs": pairs(25, 990)}
    yield f"a diff of {len(old + new):,} characters", "/diff", {"old": old, "new": new}


def wait_rows(address: str, data: Path, small: Iterator[Pair], span: float) -> Iterator[list[str]]:
    with closing(HTTPConnection(address, timeout=60)) as connection:

        def row(beside: str, running: list[socket]) -> list[str]:
            """For `span` seconds, or until the large request has its reply."""
            waits, end = [], time.perf_counter() + span
            while not waits or time.perf_counter() < end:
                waits.append(seconds(lambda: predict(connection, [next(small)])))
                if select(running, [], [], _PAUSE)[0]:
                    break
            return [beside, str(len(waits)), f"{median(waits):.2f}", f"{max(waits):.2f}"]

        yield row("nothing", [])
        for name, path, body in large_requests(data):
            with closing(HTTPConnection(address, timeout=60)) as large:
                send(large, path, **body)
                yield row(name, [large.sock])
                if select([large.sock], [], [], 0)[0]:  # a refusal would make the waits look short
                    assert large.getresponse().status == 200


def document_rows(address: str, data: Path) -> Iterator[list[str]]:
    """A long document with one change, beside two jobs in which every sentence has changed."""
    rows = list(enumerate(read_pairs(data / MNLI, 600)))
    old, new = ("\n\n".join(f"In part {n}, {pair[side]}" for n, pair in rows) for side in (0, 1))
    with ExitStack() as stack:
        quick, *long = (stack.enter_context(closing(HTTPConnection(address))) for _ in range(3))

        def diff() -> None:
            send(quick, "/diff", old=f"Pay in 14 days.\n\n{old}", new=f"Pay in 30 days.\n\n{old}")
            assert json.load(quick.getresponse())["changes"]

        diff()
        yield ["nothing", f"{len(old):,}", f"{seconds(diff):.2f}"]
        for connection in long:
            send(connection, "/diff", old=old, new=new)
        time.sleep(1)
        yield ["two long diffs", f"{len(old):,}", f"{seconds(diff):.2f}"]


def main(
    data: Path, model: str | None = None, n_pairs: int = 1440, n_clients: int = 32, span: float = 2
) -> None:
    pairs = read_pairs(data / SNLI_DEV, _N_TO_WARM + n_pairs + 500)
    warm, timed, small = pairs[:_N_TO_WARM], pairs[_N_TO_WARM:-500], pairs[-500:]
    library = treewise.load(model)
    library.predict(warm)
    with serving(model) as address:
        with closing(HTTPConnection(address, timeout=60)) as connection:
            predict(connection, warm)
        header = ["Clients", "Served", "In bulk", "Ratio", "Same label", "p50, s", "p99, s"]
        rate = rate_row(address, library, timed, n_clients)
        print_table("SNLI pairs a second, one in each request", header, [rate])
        header = ["Beside", "Characters", "Wait, s"]
        print_table("The wait for a diff with one change", header, document_rows(address, data))
        header = ["Beside", "Requests", "Median, s", "Longest, s"]
        print_table("The wait for one pair", header, wait_rows(address, data, cycle(small), span))


if __name__ == "__main__":
    typer.run(main)
