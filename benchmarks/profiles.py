"""Where the time goes, in the layers and in the default model. Run it on an idle machine.

python -m benchmarks.profiles DATA [--model fast] [--no-layers]
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from time import process_time
from unittest.mock import patch

import torch
import typer

import treewise
from benchmarks import child_sum, gumbel
from benchmarks.harness import (
    MNLI,
    SNLI_DEV,
    SNLI_TEST,
    Job,
    in_batches,
    matrix_rate,
    print_table,
    read_pairs,
    read_sentences,
    seconds,
)
from treewise.logic.prover import Prover
from treewise.model.predictor import Predictor
from treewise.nn.threads import on_one_core
from treewise.syntax.parser import bundled_parser

CPU = torch.device("cpu")
_PRODUCTS = ("aten::mm", "aten::addmm", "aten::addmm_", "aten::bmm")


def layer_jobs(data: Path) -> Iterator[tuple[str, Job]]:
    snli = read_sentences(data / SNLI_DEV, 1536)
    steps = [[step] for step in in_batches(snli[:1536], 64)]
    wide, narrow = (gumbel.Encoders(snli, width, CPU) for width in (300, 100))
    for name, encoders in (("300D", wide), ("100D", narrow)):
        yield f"Gumbel {name}, SNLI, training step", partial(encoders.train, encoders.ours, steps)
    wide.network.eval()
    yield "Gumbel 300D, SNLI, inference", partial(wide.predictor.encode, snli)

    forests = child_sum.make_forests(read_sentences(data / MNLI, 256))
    for layer, ways in child_sum.implementations(forests[0].features.shape[1], CPU).items():
        for work, training in child_sum.WORK.items():
            job = partial(child_sum.run, ways["treewise"], forests, training)
            yield f"{layer}, MultiNLI, {work}", job


def products_in(name: str, job: Job) -> list[str]:
    job()  # loads the kernels
    with torch.profiler.profile(with_flops=True) as profile:
        whole = seconds(job)
    products = [event for event in profile.key_averages() if event.key in _PRODUCTS]
    taken = {event: event.self_cpu_time_total / 1e6 for event in products}
    counted = [event for event in products if event.flops]  # torch has no count for addmm_
    rate = sum(event.flops for event in counted) / sum(taken[event] for event in counted)
    return [name, f"{sum(taken.values()) / whole:.0%}", f"{rate / matrix_rate(CPU):.0%}"]


def stages_of(name: str, data: Path) -> Iterator[list[str]]:
    stages = {
        "Parsing": (type(bundled_parser()), "parse"),
        "Aligning and proving": (Prover, "examine"),
        "The network": (Predictor, "predict"),
    }
    taken, running = Counter[str](), []

    def timed(stage: str, method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **options: object) -> object:
            running.append(stage)
            started = process_time()
            result = method(*arguments, **options)
            elapsed = process_time() - started
            taken[running.pop()] += elapsed
            for caller in running[-1:]:  # a proof may parse a restatement
                taken[caller] -= elapsed
            return result

        return call

    model = treewise.load(name)
    model.predict(read_pairs(data / SNLI_DEV, 256))
    job = partial(model.predict, read_pairs(data / SNLI_TEST, 2000))
    with ExitStack() as patches:
        for stage, (owner, method) in stages.items():
            patches.enter_context(patch.object(owner, method, timed(stage, getattr(owner, method))))
        started = process_time()
        job()
        whole = process_time() - started
    for stage, part in [
        *taken.items(),
        ("Tokens, screening and the rest", whole - taken.total()),
    ]:
        yield [stage, f"{part / whole:.0%}"]


@on_one_core()  # the profiler sees only this thread, and the stages must not overlap
def main(data: Path, model: str = "default", layers: bool = True) -> None:
    torch.manual_seed(0)
    header = ["Work", "Time in matrix products", "Their rate, of a large product's"]
    if layers:
        print_table("The layers", header, (products_in(*named) for named in layer_jobs(data)))
    print_table(f"The {model} model on SNLI test", ["Stage", "Time"], stages_of(model, data))


if __name__ == "__main__":
    typer.run(main)
