"""Run the model off the event loop, one piece of work at a time, in the order of arrival."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread

from treewise.api import Model
from treewise.server.limits import Limits

Item = TypeVar("Item")
Result = TypeVar("Result")

# A large request queues again after this many examples, so that small ones get their turn.
_EXAMPLES_PER_TURN = 32
_MODELS_WITH_FACTS = 8


class Worker:
    """Requests never share a batch, so an answer does not depend on who else is asking."""

    def __init__(self, model: Model, limits: Limits) -> None:
        self.model, self.limits = model, limits
        self._turn = CapacityLimiter(1)
        self._with_facts = lru_cache(_MODELS_WITH_FACTS)(model.with_facts)

    async def once(
        self, work: Callable[[Model], Result], texts: Sequence[str], facts: Sequence[str] = ()
    ) -> Result:
        await to_thread.run_sync(self.limits.check, [texts])
        return await self._run(work, facts)

    async def each(
        self,
        work: Callable[[Model, Sequence[Item]], list[Result]],
        items: Sequence[Item],
        facts: Sequence[str] = (),
    ) -> list[Result]:
        """An item is a text, or a pair of them."""
        examples: list[Any] = [item if isinstance(item, tuple) else (item,) for item in items]
        await to_thread.run_sync(self.limits.check, examples)
        results = []
        for start in range(0, len(items), _EXAMPLES_PER_TURN):
            turn = items[start : start + _EXAMPLES_PER_TURN]
            results += await self._run(partial(_on, work, turn), facts)
        return results

    async def _run(self, work: Callable[[Model], Result], facts: Sequence[str]) -> Result:
        def run() -> Result:
            return work(self._with_facts(tuple(facts)) if facts else self.model)

        return await to_thread.run_sync(run, limiter=self._turn)


def _on(work: Callable[[Model, Item], Result], items: Item, model: Model) -> Result:
    return work(model, items)
