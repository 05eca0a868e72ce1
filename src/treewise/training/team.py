"""The processes that train one model together under `torchrun` or `accelerate launch`."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn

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

    def sum_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """In one message. Unlike torch's own wrapper, it lets a share leave some weights unused."""
        if self.size > 1:
            own = [parameter for parameter in parameters if parameter.requires_grad]
            grads = [torch.zeros_like(p) if p.grad is None else p.grad for p in own]
            totals = self.total(torch.cat([grad.flatten() for grad in grads]))
            for parameter, grad in zip(own, totals.split([p.numel() for p in own]), strict=True):
                parameter.grad = grad.view_as(parameter)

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
