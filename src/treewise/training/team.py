"""The processes that train one model together under `torchrun` or `accelerate launch`."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

Item = TypeVar("Item")

_TIMEOUT = timedelta(hours=2)  # the others wait while the main process calibrates


@dataclass(frozen=True)
class Team:
    """A process group. Each process must make the same calls in the same order."""

    device: torch.device
    rank: int = 0
    world_size: int = 1

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def shard(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.rank :: self.world_size]

    def all_reduce(self, values: Tensor) -> Tensor:
        """The sum over all processes, on the device that `values` was on."""
        if self.world_size == 1:
            return values
        summed = values.to(self.device, copy=True)
        distributed.all_reduce(summed)
        return summed.to(values.device)

    def replicate(self, module: nn.Module) -> nn.Module:
        """Start from the main process's weights, and average the gradients in each step."""
        if self.world_size == 1:
            return module
        # A shard may leave weights unused: other tasks', or those for words that it lacks.
        return DistributedDataParallel(module, find_unused_parameters=True)

    def run_on_main(self, work: Callable[[], Item]) -> Item:
        """Call `work` in the main process, which alone need see the folder; share its result."""
        results: list[Any] = [work() if self.is_main else None]
        if self.world_size > 1:
            distributed.broadcast_object_list(results)
        return results[0]


@contextmanager
def join_team(device: torch.device) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Team(device)
        return
    from accelerate import PartialState

    state = PartialState(cpu=device.type == "cpu", timeout=_TIMEOUT)
    logger = logging.getLogger("treewise")
    level = logger.level
    logger.setLevel(level if state.is_main_process else logging.ERROR)
    try:
        yield Team(state.device, state.process_index, state.num_processes)
    finally:
        logger.setLevel(level)
