"""How clients share the server. Work is held up by a brake, or timed by a made-up clock."""

import asyncio
import json
import socket
from concurrent.futures import CancelledError, ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from starlette.exceptions import HTTPException

import treewise
from tests.server.clients import LIMITS, PATIENCE, PROVED, connect, slow_rules, wait_until
from treewise.documents import revisions
from treewise.server import jobs, listening, scheduler
from treewise.server.scheduler import Scheduler

LONG_AND_SLOW = {"pairs": [[f"The slow team t{n} " + "waits, " * 170, "Hi."] for n in range(4)]}


def schedule(scenario, n_threads=1):
    with ThreadPoolExecutor(n_threads) as threads:
        return asyncio.run(scenario(Scheduler(threads, n_threads)))


def send(address, text):
    place = urlsplit(address)
    connection = socket.create_connection((place.hostname, place.port), PATIENCE)
    connection.sendall(text.encode())
    return connection


def request(path, body):
    content = json.dumps(body)
    headers = f"Host: here\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{content}"


@pytest.mark.parametrize(("seconds_an_item", "n_in_a_turn"), [(0.001, 60), (0.012, 20), (1, 10)])
def test_a_turn_is_as_large_as_the_model_is_fast(monkeypatch, seconds_an_item, n_in_a_turn):
    sizes = []
    monkeypatch.setattr(scheduler, "perf_counter", lambda: sum(sizes) * seconds_an_item)

    def work(items):
        sizes.append(len(items))
        return items

    assert schedule(lambda s: s.run(work, range(1000), [10] * 1000)) == list(range(1000))
    assert max(sizes) == sizes[-2] == n_in_a_turn


def test_waiting_requests_are_split_evenly_among_the_threads():
    sizes = []

    def work(items):
        sizes.append(len(items))
        return items

    async def scenario(shared):
        return await asyncio.gather(*(shared.run(work, [n], [30]) for n in range(32)))

    assert schedule(scenario, n_threads=2) == [[n] for n in range(32)]
    assert sizes == [16, 16]


def test_large_requests_get_equal_shares_of_tokens_whenever_they_came():
    order = []

    def work_of(name):
        return lambda costs: [order.append((name, cost)) for cost in costs]

    async def scenario(shared):
        early = asyncio.ensure_future(shared.run(work_of("early"), [10] * 2000, [10] * 2000))
        await shared.run(work_of("wait"), [50] * 100, [50] * 100)
        order.clear()
        await shared.run(work_of("late"), [40] * 200, [40] * 200)
        early.cancel()

    schedule(scenario)
    assert sum(cost for name, cost in order if name == "early") == pytest.approx(8000, abs=1200)


def test_a_late_request_passes_a_large_one_and_keeps_its_fault_to_itself():
    batches = []

    def work(items):
        batches.append(items)
        return [1 / item for item in items]

    async def scenario(shared):
        large = asyncio.ensure_future(shared.run(work, [1] * 500, [10] * 500))
        await shared.run(work, [1], [10])
        n_before = len(batches)
        late = (shared.run(work, [item], [10]) for item in (0, 2))
        return n_before, await asyncio.gather(large, *late, return_exceptions=True)

    n_before, (large, faulty, sound) = schedule(scenario)
    assert (large, type(faulty), sound) == ([1] * 500, ZeroDivisionError, [0.5])
    assert any({0, 1, 2} == set(batch) for batch in batches[n_before : n_before + 2])


def test_a_small_request_is_answered_while_a_long_pair_is_judged(address, brake):
    with connect(address) as client, ThreadPoolExecutor() as pool:
        large = pool.submit(client.post, "/predict", json=LONG_AND_SLOW)
        wait_until(lambda: brake.n_held)
        assert client.post("/predict", json={"pairs": [PROVED]}).status_code == 200
        assert not large.done()
        brake.release()
        assert len(large.result().json()["predictions"]) == 4


def test_a_large_document_does_not_wait_for_others_to_end(address, brake, monkeypatch):
    read = jobs.read_document

    def braked(text, **options):
        brake.hold([text])
        return read(text, **options)

    monkeypatch.setattr(jobs, "read_document", braked)
    slow, quick = ({"old": f"A {day} day.", "new": " " * 60_000} for day in ("slow", "fine"))
    with connect(address) as client, ThreadPoolExecutor(3) as pool:
        held = [pool.submit(client.post, "/diff", json=slow) for _ in range(3)]
        wait_until(lambda: brake.n_held == 3)
        assert len(client.post("/diff", json=quick).json()["changes"]) == 1
        assert not any(each.done() for each in held)
        brake.release()


def test_reading_an_answer_against_its_source_waits_for_a_turn(start, monkeypatch):
    asked, run = [], Scheduler.run

    async def recorded(self, work, items, costs):
        asked.extend(await run(self, work, items, costs))
        return asked[len(asked) - len(items) :]

    monkeypatch.setattr(Scheduler, "run", recorded)
    with connect(start(treewise.load())) as client:
        body = {"sources": ["The shop opens at nine."], "text": "It opens at nine."}
        assert client.post("/check", json=body).json()["verdict"] == "supported"
    assert asked[0].shape == (5, 4)  # the words of the answer, by their labels


def test_large_bodies_leave_room_for_small_ones():
    for inside in ([300_000] * 4, [20_000] * 32):
        LIMITS.check_room(100, inside)
        LIMITS.check_room(20_000, inside[1:])
        with pytest.raises(HTTPException, match="busy"):
            LIMITS.check_room(20_000, inside)


@pytest.mark.parametrize(
    ("path", "body", "n_pairs"),
    [
        ("/predict", {"pairs": [[f"The slow team {n} waits.", "Hi."] for n in range(40)]}, 40),
        ("/diff", {"old": slow_rules(60, 14), "new": slow_rules(60, 30)}, 120),
        ("/page/diff", {"old": slow_rules(60, 14), "new": slow_rules(60, 30)}, 120),
    ],
    ids=["predict", "diff", "page"],
)
def test_a_full_queue_refuses_until_a_client_leaves_and_its_work_is_dropped(
    start, brake, path, body, n_pairs
):
    address = start(max_queue=1)
    with connect(address) as client:
        with send(address, request(path, body)):
            wait_until(lambda: brake.n_held)
            refusal = client.post("/predict", json={"pairs": []})
            assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "5")
            assert client.get("/health").status_code == client.get("/").status_code == 200
        wait_until(lambda: client.post("/predict", json={"pairs": []}).status_code == 200)
        brake.release()
        # This has its turn after all that the first request could still be owed.
        client.post("/predict", json={"pairs": [PROVED] * 40}).raise_for_status()
    n_judged = sum("slow" in premise for batch in brake.batches for premise in batch)
    assert 0 < n_judged < min(n_pairs, 40)


@pytest.mark.parametrize(("module", "stage"), [(jobs, "read_document"), (revisions, "align")])
def test_reading_and_aligning_stop_when_the_client_leaves(start, brake, monkeypatch, module, stage):
    address, run_stage, outcomes = start(max_queue=1), getattr(module, stage), []

    def braked(*arguments, **options):
        brake.hold(["slow"])
        try:
            outcomes.append(run_stage(*arguments, **options))
        except CancelledError:
            outcomes.append("stopped")
            raise
        return outcomes[-1]

    monkeypatch.setattr(module, stage, braked)
    with send(address, request("/diff", {"old": slow_rules(2, 14), "new": slow_rules(2, 30)})):
        wait_until(lambda: brake.n_held)
    with connect(address) as client:
        wait_until(lambda: client.post("/predict", json={"pairs": []}).status_code == 200)
    brake.release()
    wait_until(lambda: outcomes)
    assert outcomes == ["stopped"]


def test_a_stalled_connection_is_closed_and_a_waiting_one_is_not(start, brake, monkeypatch):
    monkeypatch.setattr(listening, "_SECONDS_TO_STALL", 0.2)
    address, whole = start(), request("/predict", {"pairs": [["A slow day.", "A day."]]})
    with send(address, whole) as waiting:
        wait_until(lambda: brake.n_held)
        for unfinished in ("", whole[:30], whole[:-5]):
            with send(address, unfinished) as stalled:
                assert stalled.recv(100) == b""
        brake.release()
        assert waiting.recv(100).startswith(b"HTTP/1.1 200")
