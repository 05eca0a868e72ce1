"""What a second Ray worker gains, on a cluster of this machine alone."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import time
from unittest.mock import patch

from pandas import DataFrame

import treewise
from benchmarks.harness import Pair, Row

_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback alone
    "RAY_worker_niceness": "0",  # or other tests would starve the workers
}


@contextmanager
def local_cluster(n_cores: int = 2) -> Iterator[None]:
    """It talks only over loopback, provided that Ray has not been imported before."""
    with patch.dict(os.environ, _SETTINGS):
        import ray

        # Even with no dashboard and no statistics, that server asks clouds' metadata addresses.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init("local", num_cpus=n_cores, include_dashboard=False, log_to_driver=False)
        try:
            yield
        finally:
            ray.shutdown()


def _rate(model: treewise.Model, pairs: Sequence[Pair], n_workers: int) -> tuple[float, DataFrame]:
    """After each worker's first batch, in which it loads its libraries."""
    import ray

    from examples.ray_data import ROWS_AT_ONCE, judge

    table = ray.data.from_pandas(DataFrame(pairs, columns=["premise", "hypothesis"]).reset_index())
    blocks = judge("predict", table, model, n_workers).iter_internal_ref_bundles()
    arrivals = [(time(), bundle) for bundle in blocks]
    (started, _), *timed = arrivals[n_workers - 1 :]
    assert all(bundle.num_rows() <= ROWS_AT_ONCE for _, bundle in arrivals)
    rate = sum(bundle.num_rows() for _, bundle in timed) / (timed[-1][0] - started)
    answers = ray.data.from_arrow_refs([ref for _, each in arrivals for ref in each.block_refs])
    return rate, answers.to_pandas().set_index("index").sort_index()


def rows(model: str | None, pairs: Sequence[Pair]) -> Iterator[Row]:
    loaded = treewise.load(model)
    with local_cluster():
        one, alone = _rate(loaded, pairs[: len(pairs) // 2], 1)
        two, shared = _rate(loaded, pairs, 2)
    assert alone["prediction"].equals(shared["prediction"][: len(alone)])
    yield Row("Default, SNLI, two Ray workers", "one worker", two, one)
