"""The model as all requests share it: every piece of its work goes through one scheduler."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import lru_cache
from threading import Event
from typing import Any, TypeVar, cast

from treewise.api import Model
from treewise.judging.judge import Example, Judge
from treewise.nn.threads import threads_sharing_cores
from treewise.server.limits import Limits, blaming
from treewise.server.scheduler import Scheduler, Work
from treewise.stopping import stopped_by

Result = TypeVar("Result")

_MODELS_WITH_FACTS = 8
_COST_OF_AN_EXAMPLE = 8  # in tokens, beside its own
_READ_AT_ONCE = 2_000  # characters, which take less time to tokenise than to hand to a thread
_LONG_DOCUMENTS = 50_000  # characters or bytes


class Worker:
    def __init__(self, model: Model, limits: Limits) -> None:
        self.model, self.limits = model, limits
        self._scheduler = Scheduler(*threads_sharing_cores())
        self._with_facts = lru_cache(_MODELS_WITH_FACTS)(model.with_facts)
        # Reading and aligning hold the interpreter's lock, so few long documents go at a time.
        self._for_long, self._for_short = ThreadPoolExecutor(2), ThreadPoolExecutor(8)

    def knowing(self, facts: Sequence[str]) -> Model:
        with blaming("facts"):
            return self._with_facts(tuple(facts)) if facts else self.model

    async def each(
        self, work: Work[Any, Result], items: Sequence[str | tuple[str, str]]
    ) -> list[Result]:
        """`work` gets the texts or pairs tokenised, and with those of other requests."""
        texts = [item if isinstance(item, tuple) else (item,) for item in items]
        if sum(len(text) for example in texts for text in example) <= _READ_AT_ONCE:
            examples = self.limits.read_examples(texts)
        else:
            examples = await asyncio.to_thread(self.limits.read_examples, texts)
        read = [example if len(example) > 1 else example[0] for example in examples]
        return await self._scheduler.run(work, read, list(map(_cost, examples)))

    async def once(self, work: Callable[..., Result], texts: Mapping[str, str]) -> Result:
        """`work` gets the texts of these fields. It explains or compares, so it reads twice."""
        example = await asyncio.to_thread(self.limits.read_fields, texts)
        results = await self._scheduler.run(
            lambda _: [work(*example)], [example], [2 * _cost(example)]
        )
        return results[0]

    async def documents(self, work: Callable[[Model], Result], size: int, model: Model) -> Result:
        """`work` runs on a thread of its own, with a model whose judgements join the queue."""
        judge = _QueuedJudge(model._judge, self._scheduler)
        threads = self._for_long if size > _LONG_DOCUMENTS else self._for_short

        def run() -> Result:
            with stopped_by(judge.stopped):
                return work(Model(cast(Judge, judge)))

        try:
            return await asyncio.wrap_future(threads.submit(run))
        finally:
            judge.stop()


class _QueuedJudge:
    """Stands in for a `Judge` on another thread than the event loop's."""

    def __init__(self, judge: Judge, scheduler: Scheduler) -> None:
        self._judge, self._scheduler = judge, scheduler
        self._loop = asyncio.get_running_loop()
        self.stopped = Event()
        self._asking: asyncio.Task[Any] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._judge, name)

    def judge(self, examples: Sequence[Example]) -> list[Any]:
        return asyncio.run_coroutine_threadsafe(self._ask(examples), self._loop).result()

    def stop(self) -> None:
        """The call of `judge` that is waiting raises, and so does any later one."""
        self.stopped.set()
        if self._asking:
            self._asking.cancel()

    async def _ask(self, examples: Sequence[Example]) -> list[Any]:
        if self.stopped.is_set():
            raise CancelledError
        self._asking = asyncio.current_task()
        return await self._scheduler.run(self._judge.judge, examples, list(map(_cost, examples)))


def _cost(example: Example) -> int:
    """A long word is many pieces to a transformer, so characters count too."""
    sizes = (max(len(text.tokens), len(text.text) // 6) for text in example)
    return _COST_OF_AN_EXAMPLE + sum(sizes)
