"""`treewise serve` on loopback under many clients, each sending one SNLI pair after another.

python -m benchmarks.server DATA
"""

import asyncio
import subprocess
import sys
import time
from pathlib import Path
from statistics import quantiles

import httpx
import typer

from benchmarks.harness import print_table, read_pairs

_N_CHECKED = 50


async def load(address: str, pairs: list[tuple[str, str]], n_clients: int) -> list[str]:
    """A row of the table. A failed request stops it, as does an answer that differs alone."""
    pending, answers, seconds, health = iter(pairs), {}, [], []

    async def timed(client: httpx.AsyncClient, path: str, body: object, log: list[float]) -> object:
        started = time.perf_counter()
        reply = await client.request("POST" if body else "GET", path, json=body)
        log.append(time.perf_counter() - started)
        return reply.raise_for_status().json()

    async def ask(client: httpx.AsyncClient) -> None:
        for pair in pending:
            answers[pair] = await timed(client, "/predict", {"pairs": [pair]}, seconds)

    *clients, watcher = (
        httpx.AsyncClient(base_url=address, timeout=60, trust_env=False)
        for _ in range(n_clients + 1)
    )
    started = time.perf_counter()
    asking = asyncio.gather(*map(ask, clients))
    while not (await asyncio.wait([asking], timeout=0.1))[0]:
        await timed(watcher, "/health", None, health)
    await asking
    rate = len(pairs) / (time.perf_counter() - started)
    for pair in pairs[:_N_CHECKED]:
        assert answers[pair] == await timed(watcher, "/predict", {"pairs": [pair]}, [])
    await asyncio.gather(*(client.aclose() for client in (*clients, watcher)))
    cuts = quantiles(seconds, n=100)
    latencies = (f"{1000 * taken:.0f}" for taken in (cuts[49], cuts[98], max(health)))
    return [str(n_clients), f"{len(seconds):,}", f"{rate:.0f}", *latencies]


def main(data: Path, n_requests: int = 1500, n_clients: int = 32) -> None:
    pairs = read_pairs(data / "snli/snli_1.0_test.jsonl.gz", 2 * n_requests)
    command = [sys.executable, "-m", "treewise", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1]
            rows = [
                asyncio.run(load(address, pairs[:n_requests], 1)),
                asyncio.run(load(address, pairs[n_requests:], n_clients)),
            ]
        finally:
            server.terminate()
    header = ["Clients", "Requests", "A second", "p50, ms", "p99, ms", "Slowest /health, ms"]
    print_table("POST /predict, with no errors", header, rows)


if __name__ == "__main__":
    typer.run(main)
