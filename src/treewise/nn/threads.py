"""Give each core a batch of its own.

Torch shares a matrix product among the cores, but the work between products would use only one.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_THREADS = 8  # more would wait for the interpreter's lock, and each holds a batch's memory
_LEAST_PART, _USUAL_PART = 16, 48


def part_size(n_items: int) -> int:
    """Enough items to pay for a call, and few enough that the cores end together."""
    if (n_cores := torch.get_num_threads()) == 1 or n_items < 2 * _LEAST_PART:
        return n_items
    n_parts = max(2 * min(n_cores, _MAX_THREADS), n_items // _USUAL_PART)
    return math.ceil(n_items / min(n_parts, n_items // _LEAST_PART))


def map_on_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    n_cores = torch.get_num_threads()
    if (n_threads := min(n_cores, len(items), _MAX_THREADS)) < 2:
        return list(map(function, items))
    pool = ThreadPoolExecutor(n_threads, initializer=_use_cores, initargs=(n_cores // n_threads,))
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(n_cores)  # or threads that start later would inherit the workers'


def threads_sharing_cores() -> tuple[ThreadPoolExecutor, int]:
    """A pool of two or more threads that divide torch's cores among them, and its size."""
    n_cores = torch.get_num_threads()
    n_threads = min(max(2, n_cores), _MAX_THREADS // 2)
    share = max(1, n_cores // n_threads)
    return ThreadPoolExecutor(n_threads, initializer=_use_cores, initargs=(share,)), n_threads


@contextmanager
def on_one_core() -> Iterator[None]:
    """For a few sentences, waking another thread costs more than the step that it would share."""
    n_cores = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(n_cores)


def _use_cores(n_cores: int) -> None:
    torch.get_num_threads()  # torch sets a thread up at its first call, undoing any earlier choice
    torch.set_num_threads(n_cores)
