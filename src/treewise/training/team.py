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

_PATIENCE = timedelta(hours=2)  # the others wait while the leader calibrates


@dataclass(frozen=True)
class Team:
    """Every member must make the same calls in the same order. A team of one sends nothing."""

    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def share(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.rank :: self.size]

    def total(self, values: Tensor) -> Tensor:
        """The sum over all members, on the device that `values` was on."""
        if self.size == 1:
            return values
        summed = values.to(self.device, copy=True)
        distributed.all_reduce(summed)
        return summed.to(values.device)

    def replicate(self, module: nn.Module) -> nn.Module:
        """Start from the leader's weights, and average the members' gradients in each step."""
        if self.size == 1:
            return module
        # A share may leave weights unused: other tasks', or those for words that it lacks.
        return DistributedDataParallel(module, find_unused_parameters=True)

    def from_leader(self, work: Callable[[], Item]) -> Item:
        """Only the leader does the work, since only it need see the output folder."""
        results: list[Any] = [work() if self.is_leader else None]
        if self.size > 1:
            distributed.broadcast_object_list(results)
        return results[0]


@contextmanager
def join_team(device: torch.device) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Team(device)
        return
    from accelerate import PartialState

    state = PartialState(cpu=device.type == "cpu", timeout=_PATIENCE)
    logger = logging.getLogger("treewise")
    level = logger.level
    logger.setLevel(level if state.is_main_process else logging.ERROR)
    try:
        yield Team(state.device, state.process_index, state.num_processes)
    finally:
        logger.setLevel(level)
