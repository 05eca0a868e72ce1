"""Catch labels that would quietly train the wrong classes."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence

from treewise.data.labels import Label, is_number, label_key
from treewise.errors import InputError

logger = logging.getLogger(__name__)

_ROWS_OF_A_USED_LABEL = 10

# Each row's place and label.
PlacedLabels = Sequence[tuple[str, Label]]


def check_labels(files: Mapping[str, PlacedLabels]) -> None:
    """Refuse numbered labels beside named ones, and warn of likely typos. Keys are file names."""
    kinds = {
        file: {is_number(n) for _, label in rows for n in label} for file, rows in files.items()
    }
    for file, found in kinds.items():
        advice = f"say what the numbers mean with {file}::labels=0=NAME,1=NAME"
        if len(found) > 1:
            logger.warning(f"{file} has both numbers and names for labels; if they match, {advice}")
        elif found == {True} and any(False in other for other in kinds.values()):
            raise InputError(
                f"{file} has numbers for labels where another file has names; {advice}"
            )
    _warn_of_rare_labels([row for rows in files.values() for row in rows])


def _warn_of_rare_labels(rows: PlacedLabels) -> None:
    counts = Counter(label_key(name) for _, label in rows for name in label)
    if len(rows) >= _ROWS_OF_A_USED_LABEL * len(counts):
        for place, label in rows:
            for name in (name for name in label if counts[label_key(name)] == 1):
                logger.warning(f"{place}: no other row has the label {name!r:.60}; is it a typo?")
    elif 2 * len(counts) > len(rows) >= _ROWS_OF_A_USED_LABEL:
        logger.warning(
            f"{len(rows):,} rows have {len(counts):,} different labels, such as "
            f"{next(iter(counts))!r:.60}; is that the right column?"
        )
