"""Judge Parquet files on a Ray cluster, with the `ray` extra.

python examples/ray_data.py predict PAIRS OUTPUT    columns premise and hypothesis
python examples/ray_data.py check CLAIMS OUTPUT     columns sources, answer and perhaps question

It uses the cluster that RAY_ADDRESS names, or starts one here. Rows keep their columns, and may
change their order. A text that treewise refuses stops the job with its error.
"""

from collections.abc import Callable
from pathlib import Path

import ray
import typer
from pandas import DataFrame

import treewise

ROWS_AT_ONCE = 256


def predict(model: treewise.Model, rows: DataFrame) -> DataFrame:
    predictions = model.predict(zip(rows["premise"], rows["hypothesis"], strict=True))
    return rows.assign(
        prediction=[each.label for each in predictions],
        confidence=[each.confidence for each in predictions],
        reason=[each.reason for each in predictions],
    )


def check(model: treewise.Model, rows: DataFrame) -> DataFrame:
    checks = model.check_rows(rows)
    if errors := [each.error for each in checks if isinstance(each, treewise.RowError)]:
        raise treewise.TreewiseError(errors[0])
    return rows.assign(
        verdict=[each.verdict for each in checks], support=[each.support for each in checks]
    )


JOBS = {"predict": predict, "check": check}


class Worker:
    """Ray makes one in each process, so the model is unpacked once and not for every batch."""

    def __init__(self, job: Callable[..., DataFrame], model: ray.ObjectRef) -> None:
        self.job, self.model = job, ray.get(model)

    def __call__(self, rows: DataFrame) -> DataFrame:
        return self.job(self.model, rows)


def judge(
    job: str, rows: ray.data.Dataset, model: treewise.Model, n_workers: int
) -> ray.data.Dataset:
    # A block goes whole to one worker, and a small file would be a single block.
    return rows.repartition(target_num_rows_per_block=ROWS_AT_ONCE).map_batches(
        Worker,
        fn_constructor_args=(JOBS[job], ray.put(model)),
        compute=ray.data.ActorPoolStrategy(size=n_workers),
        batch_size=ROWS_AT_ONCE,
        batch_format="pandas",
        num_cpus=0,  # or a worker on every core would leave none to read, and the job would hang
    )


def main(job: str, rows: Path, output: Path, model: str | None = None, workers: int = 2) -> None:
    if job not in JOBS:
        raise typer.BadParameter(f"the job is {' or '.join(JOBS)}")
    table = ray.data.read_parquet(str(rows))
    judged = judge(job, table, treewise.load(model), workers)
    judged.write_parquet(str(output))


if __name__ == "__main__":
    typer.run(main)
