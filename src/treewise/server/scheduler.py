"""Share the threads among requests by cost, in turns so short that nobody waits long.

Only the event loop touches the queue, so there are no locks.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import attrgetter
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# Gives a result for each item. Requests whose work is equal may share a batch.
Work = Callable[[list[Item]], Sequence[Result]]

# Costs are in tokens. How many fit a turn depends on the model and the machine, so it is measured.
_TURN_SECONDS, _SMALLEST_TURN, _LARGEST_TURN = 0.25, 100, 600
_GROWTH = 1.1  # slow, since a batch that logic decided alone says little about the next
_LARGEST_BATCH = 1200
# Logic takes more than linear time, so an item that costs more is long for any network.
_LONG_COST = 300
# After a batch, its core has replies to send and new requests to read, which fill the next batch.
_SECONDS_A_REPLY = 0.0015


class _Entry(NamedTuple):
    item: Any
    cost: int
    outcome: asyncio.Future[Any]


@dataclass(eq=False)
class _Request:
    work: Work[Any, Any]
    waiting: deque[_Entry]
    due: int  # grows by the cost of each turn, and the lowest goes next


class Scheduler:
    """Fair queueing. The first thread takes no long item, so it is always there for short ones."""

    def __init__(self, threads: ThreadPoolExecutor, n_threads: int) -> None:
        self._threads, self._n_threads = threads, n_threads
        self._feeders: dict[int, asyncio.Task[None]] = {}
        self._requests: list[_Request] = []
        self._turn: float = _SMALLEST_TURN

    async def run(
        self, work: Work[Item, Result], items: Sequence[Item], costs: Sequence[int]
    ) -> list[Result]:
        """If this is cancelled or an item fails, the items that have not started never do."""
        entries = [_Entry(*each, asyncio.Future()) for each in zip(items, costs, strict=True)]
        now = min((other.due for other in self._requests if other.waiting), default=0)
        self._requests.append(request := _Request(work, deque(entries), now + sum(costs[:1])))
        self._wake()
        try:
            for entry in entries:
                if isinstance(outcome := await entry.outcome, Exception):
                    raise outcome
        finally:
            self._requests.remove(request)
        return [entry.outcome.result() for entry in entries]

    def _wake(self) -> None:
        for thread in range(self._n_threads):
            if thread not in self._feeders or self._feeders[thread].done():
                self._feeders[thread] = asyncio.create_task(self._feed(takes_long=thread > 0))

    async def _feed(self, *, takes_long: bool) -> None:
        while turns := self._next_turns(takes_long):
            self._wake()  # short items may have come out from behind a long one
            batch = [entry for turn in turns.values() for entry in turn]
            work, started = next(iter(turns)).work, perf_counter()
            running = self._threads.submit(_outcomes, work, [entry.item for entry in batch])
            for entry, outcome in zip(batch, await asyncio.wrap_future(running), strict=True):
                if not entry.outcome.cancelled():
                    entry.outcome.set_result(outcome)
            speed = sum(entry.cost for entry in batch) / max(perf_counter() - started, 1e-9)
            fitting = min(speed * _TURN_SECONDS, self._turn * _GROWTH, _LARGEST_TURN)
            self._turn = max(fitting, _SMALLEST_TURN)
            await asyncio.sleep(_SECONDS_A_REPLY * (len(turns) - 1))

    def _next_turns(self, takes_long: bool) -> dict[_Request, list[_Entry]]:
        """Of the request that is due, and of those that can join it, up to one thread's share."""
        turns: dict[_Request, list[_Entry]] = {}
        room = _LARGEST_BATCH
        for request in sorted(self._requests, key=attrgetter("due")):
            if not request.waiting or (turns and request.work != next(iter(turns)).work):
                continue
            if (cost := request.waiting[0].cost) > min(2 * self._turn, _LONG_COST):
                if takes_long and not turns:
                    request.due += cost
                    return {request: [request.waiting.popleft()]}
                continue
            turns[request] = [request.waiting.popleft()]
            while request.waiting and cost + request.waiting[0].cost <= self._turn:
                cost += request.waiting[0].cost
                turns[request].append(request.waiting.popleft())
            request.due += cost
            if (room := room - cost) <= 0 or len(turns) * self._n_threads >= len(self._requests):
                break
        return turns


def _outcomes(work: Work[Item, Result], items: list[Item]) -> Sequence[Result | Exception]:
    """If a batch fails, its items run alone, so that the fault stays with its own request."""
    try:
        return work(items)
    except Exception as error:
        return [error] if len(items) == 1 else [_outcomes(work, [item])[0] for item in items]
