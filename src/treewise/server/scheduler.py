"""Share the cores among requests by cost, in slices so small that nobody waits long.

Only the event loop touches the queues, so there are no locks.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from time import perf_counter
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# Gives a result for each item. Items whose work is equal may share a call.
Work = Callable[[list[Item]], Sequence[Result]]

# A small request waits for one slice, and then is part of another.
SLICE_SECONDS = 0.25
# Costs are in tokens. How many fit a slice depends on the model and the machine, so it is measured.
LEAST_ROOM, MOST_ROOM = 100, 600
_GROWTH = 1.1  # slow, since a slice that logic decided alone says little about the next
# Logic takes more than linear time, so an item that costs more is long for any network.
_LONG_COST = 300


@dataclass(frozen=True, eq=False)
class _Entry:
    due: int
    cost: int
    work: Work[Any, Any]
    item: Any
    outcome: asyncio.Future[Any] = field(default_factory=asyncio.Future)


@dataclass(eq=False)
class _FairQueue:
    """Self-clocked fair queueing: an item is due once its request has had its share up to it."""

    max_running: int
    n_running: int = 0
    clock: int = 0
    waiting: list[_Entry] = field(default_factory=list)

    def next_slice(self, room: float) -> list[_Entry]:
        """The item that is due first, and as many of the next as can share its call."""
        wanted = (entry for entry in self.waiting if not entry.outcome.cancelled())
        taken: list[_Entry] = []
        self.waiting = []
        for entry in sorted(wanted, key=attrgetter("due")):
            if not taken or (entry.work == taken[0].work and entry.cost <= room):
                taken.append(entry)
                room -= entry.cost
            else:
                self.waiting.append(entry)
        self.clock = max(self.clock, taken[0].due if taken else 0)
        return taken


class Scheduler:
    """Long items never get every thread, so one is always there for short ones."""

    def __init__(self, threads: ThreadPoolExecutor, n_threads: int) -> None:
        self._threads, self._n_threads = threads, n_threads
        self._long, self._short = _FairQueue(n_threads - 1), _FairQueue(n_threads)
        self._room: float = LEAST_ROOM

    async def run(
        self, work: Work[Item, Result], items: Sequence[Item], costs: Sequence[int]
    ) -> list[Result]:
        """If this is cancelled or an item fails, the items that have not started never do."""
        dues = {queue: queue.clock for queue in (self._long, self._short)}
        entries, results = [], []
        for item, cost in zip(items, costs, strict=True):
            queue = self._long if cost > min(2 * self._room, _LONG_COST) else self._short
            dues[queue] += cost
            entries.append(_Entry(dues[queue], cost, work, item))
            queue.waiting.append(entries[-1])
        # After any other requests that arrived with this one.
        asyncio.get_running_loop().call_soon(self._start_slices)
        try:
            for entry in entries:
                if isinstance(outcome := await entry.outcome, Exception):
                    raise outcome
                results.append(outcome)
        finally:
            for entry in entries:
                entry.outcome.cancel()
        return results

    def _start_slices(self) -> None:
        for queue in (self._long, self._short):
            while self._has_room(queue) and (entries := queue.next_slice(self._room)):
                queue.n_running += 1
                items = [entry.item for entry in entries]
                end = partial(self._end, queue, entries, perf_counter())
                running = self._threads.submit(_outcomes, entries[0].work, items)
                asyncio.wrap_future(running).add_done_callback(end)

    def _has_room(self, queue: _FairQueue) -> bool:
        n_running = self._long.n_running + self._short.n_running
        return n_running < self._n_threads and queue.n_running < queue.max_running

    def _end(
        self, queue: _FairQueue, entries: list[_Entry], started: float, done: asyncio.Future[Any]
    ) -> None:
        queue.n_running -= 1
        if queue is self._short:
            self._fit_room(sum(entry.cost for entry in entries), perf_counter() - started)
        for entry, outcome in zip(entries, done.result(), strict=True):
            if not entry.outcome.cancelled():
                entry.outcome.set_result(outcome)
        asyncio.get_running_loop().call_soon(self._start_slices)

    def _fit_room(self, cost: int, seconds: float) -> None:
        room = min(self._room * _GROWTH, MOST_ROOM)
        if seconds > 0:
            room = min(room, cost * SLICE_SECONDS / seconds)
        self._room = max(room, LEAST_ROOM)


def _outcomes(work: Work[Item, Result], items: list[Item]) -> Sequence[Result | Exception]:
    """If a batch fails, its items run alone, so that the fault stays with its own request."""
    try:
        return work(items)
    except Exception as error:
        return [error] if len(items) == 1 else [_outcomes(work, [item])[0] for item in items]
