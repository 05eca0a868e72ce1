"""A model for one job's own thread, whose slow calls wait for their turns in the scheduler."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextvars import copy_context
from dataclasses import dataclass, fields
from itertools import chain
from threading import Event
from typing import Any

from torch import Tensor

from treewise.judging.comparison import Judgement
from treewise.judging.judge import Example, Judge
from treewise.model.batching import in_chunks, size_of
from treewise.model.inputs import Words
from treewise.model.predictor import Predictor
from treewise.server.scheduler import Scheduler, Work

_COST_OF_AN_EXAMPLE = 8  # in tokens, beside its own


def cost_of(example: Example) -> int:
    """A long word is many pieces to a transformer, so characters count too."""
    sizes = (max(len(text.tokens), len(text.text) // 6) for text in example)
    return _COST_OF_AN_EXAMPLE + sum(sizes)


class Turns:
    """The way from a job's thread to the scheduler. It is made and stopped on the event loop."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._loop = scheduler, asyncio.get_running_loop()
        self._waiting: asyncio.Task[Any] | None = None
        self.stopped = Event()

    def run(self, work: Work[Any, Any], items: Sequence[Any], costs: list[int]) -> list[Any]:
        context = copy_context()

        async def wait() -> list[Any]:
            if self.stopped.is_set():
                raise CancelledError
            self._waiting = asyncio.current_task()
            return await self._scheduler.run(
                lambda part: context.copy().run(work, part), items, costs
            )

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result()

    def stop(self) -> None:
        """The call of `run` that is waiting raises, and so does any later one."""
        self.stopped.set()
        if self._waiting:
            self._waiting.cancel()


@dataclass(frozen=True, kw_only=True)
class QueuedJudge(Judge):
    turns: Turns

    @classmethod
    def of(cls, judge: Judge, turns: Turns) -> "QueuedJudge":
        options = {each.name: getattr(judge, each.name) for each in fields(judge)}
        options["predictor"] = _QueuedPredictor(judge.predictor, turns)
        return cls(**options, turns=turns)

    def judge(self, examples: Sequence[Example]) -> list[Judgement]:
        return self.turns.run(super().judge, examples, list(map(cost_of, examples)))


@dataclass(frozen=True)
class _QueuedPredictor:
    """`check` calls `word_labels` itself. The other methods are the real one's, unqueued."""

    predictor: Predictor
    turns: Turns

    def __getattr__(self, name: str) -> Any:
        return getattr(self.predictor, name)

    def word_labels(self, texts: Sequence[Words]) -> list[Tensor]:
        pairs = list(map(tuple, in_chunks(texts, 2)))
        costs = [size_of(pair) // 2 for pair in pairs]  # there is no parser and no logic to pay for
        return self.turns.run(
            lambda part: self.predictor.word_labels([*chain(*part)]), pairs, costs
        )
