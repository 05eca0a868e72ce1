"""A table whose cells are fixed text, or figures that a run recorded."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from recipes.networks import RUNS
from recipes.records import recorded


class Figure(NamedTuple):
    """What `runs` recorded under `keys`. Several runs give a mean and a standard deviation."""

    runs: tuple[str, ...]
    keys: tuple[str, ...]

    def __str__(self) -> str:
        values: list[Any] = list(map(recorded, self.runs))
        if not all(values):
            return "not run"
        for key in self.keys:
            values = [value.get(key, {}) for value in values]
        if {} in values:
            return ""
        if len(values) > 1:
            return f"{fmean(values):.1f} ± {stdev(values):.1f}"
        return f"{values[0]:,}"


def figure(runs: str | tuple[str, ...], *keys: str) -> Figure:
    return Figure((runs,) if isinstance(runs, str) else runs, keys)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    @property
    def runs(self) -> list[str]:
        figures = (cell for row in self.rows for cell in row if isinstance(cell, Figure))
        return list(dict.fromkeys(run for each in figures for run in each.runs if run in RUNS))

    def to_markdown(self) -> str:
        lines = [f"| {' | '.join(map(str, row))} |\n" for row in (self.header, *self.rows)]
        return "".join([lines[0], "|---" * len(self.header) + "|\n", *lines[1:]])
