"""Put questions about plain texts to the judge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from treewise.data.answers import SUPPORTED, verdict_of
from treewise.data.labels import ENTAILMENT
from treewise.errors import ConfigError, TooLongError
from treewise.judging.comparison import Judgement
from treewise.judging.judge import Judge
from treewise.judging.policy import not_judged

Item = TypeVar("Item")
Pair = tuple[str, str]
# Judges each premise and hypothesis.
Ask = Callable[[Sequence[Pair]], list[Judgement]]
# Is told how much is done, and of how much. It may raise an exception, which stops the work.
Progress = Callable[[int, int], object]

_BATCH_SIZE = 32
_TEXTS_KEPT = 4096


def asking(judge: Judge, *, one_way: bool = False) -> Ask:
    """To judge `one_way`, a label that means entailment will do, as "supported" does."""
    config = judge.predictor.config
    has_a_synonym = one_way and any(verdict_of((name,)) == (SUPPORTED,) for name in config.labels)
    if not (ENTAILMENT in config.labels or has_a_synonym) or config.network.n_texts != 2:
        raise ConfigError("documents need a model of pairs that has the label entailment")
    read = lru_cache(_TEXTS_KEPT)(judge.predictor.read)

    def judged(pairs: Sequence[Pair]) -> list[Judgement]:
        """One sentence that is too long to read is left in doubt, and does not stop the rest."""
        try:
            return judge.judge([(read(premise), read(hypothesis)) for premise, hypothesis in pairs])
        except TooLongError:
            if half := len(pairs) // 2:
                return judged(pairs[:half]) + judged(pairs[half:])
            return [(not_judged(config.labels, "Too long to judge."), None)]

    def ask(pairs: Sequence[Pair]) -> list[Judgement]:
        distinct = list(dict.fromkeys(pairs))
        answers = dict(zip(distinct, judged(distinct) if distinct else [], strict=True))
        return [answers[pair] for pair in pairs]

    return ask


def in_batches(items: Sequence[Item], progress: Progress | None) -> Iterator[Sequence[Item]]:
    report = progress or (lambda done, total: None)
    for start in range(0, len(items), _BATCH_SIZE):
        report(start, len(items))
        yield items[start : start + _BATCH_SIZE]
    report(len(items), len(items))


def both_ways(ask: Ask, pairs: Iterable[Pair]) -> list[tuple[Judgement, Judgement]]:
    answers = ask([pair for first, second in pairs for pair in ((first, second), (second, first))])
    return list(zip(answers[::2], answers[1::2], strict=True))
