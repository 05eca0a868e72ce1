"""Hold out dev rows that share no sentence with the training rows."""

import random
from collections.abc import Hashable, Sequence

MAX_DEV_ROWS = 10_000


def choose_dev_rows(
    rows: Sequence[Sequence[Hashable]], *, fraction: float, seed: int, group_share: float = 1.0
) -> set[int]:
    """Take whole groups of connected rows at random, up to `fraction` of all the rows.

    No group may make up more than `group_share` of them.
    """
    groups = _connected_groups(rows)
    random.Random(seed).shuffle(groups)
    budget = min(int(fraction * sum(map(len, groups))), MAX_DEV_ROWS)
    chosen: set[int] = set()
    for group in groups:
        if len(group) <= min(budget - len(chosen), group_share * budget):
            chosen.update(group)
    return chosen


def _connected_groups(rows: Sequence[Sequence[Hashable]]) -> list[list[int]]:
    """Connected components, by union-find. A row with no sentences is in no group."""
    parents = list(range(len(rows)))

    def root_of(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    first_row: dict[Hashable, int] = {}
    for row, sentences in enumerate(rows):
        for sentence in sentences:
            parents[root_of(row)] = root_of(first_row.setdefault(sentence, row))
    groups: dict[int, list[int]] = {}
    for row, sentences in enumerate(rows):
        if sentences:
            groups.setdefault(root_of(row), []).append(row)
    return list(groups.values())
