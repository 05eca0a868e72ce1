"""The model as all requests share it: every piece of its work goes through one scheduler."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from treewise.api import Model
from treewise.errors import InputError
from treewise.nn.compiled import MIN_ROWS
from treewise.nn.threads import threads_sharing_cores
from treewise.server.limits import Limits, blaming
from treewise.server.queued import QueuedJudge, Turns, cost_of
from treewise.server.scheduler import Scheduler, Work
from treewise.stopping import stopped_by

Result = TypeVar("Result")

_MODELS_WITH_FACTS = 8
_READ_AT_ONCE = 2_000  # characters, which take less time to tokenise than to hand to a thread


def warm_up(model: Model) -> None:
    """Load the parser and the kernels now, or the first busy second would stall every client."""
    numbers = list(map(str, range(MIN_ROWS)))  # no word that the model could warn of
    pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
    model.polarity(numbers[:1])
    with suppress(InputError):  # as from a model that needs another parser's trees
        model.predict(pairs if model.n_texts == 2 else numbers)


class Worker:
    def __init__(self, model: Model, limits: Limits) -> None:
        self.model, self.limits = model, limits
        self._scheduler = Scheduler(*threads_sharing_cores())
        self._with_facts = lru_cache(_MODELS_WITH_FACTS)(model.with_facts)
        self._jobs = ThreadPoolExecutor(limits.max_queue)  # so that no job waits for another's end
        self._unwarned = replace(model._predictor).coverage

    def knowing(self, facts: Sequence[str]) -> Model:
        with blaming("facts"):
            return self._with_facts(tuple(facts)) if facts else self.model

    def warning_anew(self, model: Model) -> Model:
        """A model warns of unknown words only once, but each person needs to hear it."""
        predictor = copy(model._predictor)
        vars(predictor)["coverage"] = copy(self._unwarned)
        return Model(replace(model._judge, predictor=predictor))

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
        return await self._scheduler.run(work, read, list(map(cost_of, examples)))

    async def once(self, work: Callable[..., Result], texts: Mapping[str, str]) -> Result:
        """`work` gets the texts of these fields. It explains or compares, so it reads twice."""
        example, context = await asyncio.to_thread(self.limits.read_fields, texts), copy_context()
        results = await self._scheduler.run(
            lambda _: [context.run(work, *example)], [example], [2 * cost_of(example)]
        )
        return results[0]

    async def documents(self, work: Callable[[Model], Result], model: Model) -> Result:
        """`work` reads and aligns on a thread of its own, with a model that waits for its turns."""
        turns = Turns(self._scheduler)

        def run() -> Result:
            with stopped_by(turns.stopped):
                return work(Model(QueuedJudge.of(model._judge, turns)))

        try:
            return await asyncio.wrap_future(self._jobs.submit(copy_context().run, run))
        finally:
            turns.stop()
