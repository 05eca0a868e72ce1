"""What training and scoring do with a row that cannot be used."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from treewise.data.row import Row
from treewise.data.source import DataSource
from treewise.errors import InputError

logger = logging.getLogger(__name__)


class BadRows:
    """Raises at a file's first faulty row or, with `--skip-bad-rows`, counts such rows."""

    def __init__(self, source: DataSource) -> None:
        self.source = source
        self.count = 0
        self._first = ""

    @contextmanager
    def catching(self, row: Row) -> Iterator[None]:
        """An `InputError` in the block makes `row` faulty."""
        try:
            yield
        except InputError as error:
            fault = f"{self.source.place(row)}: {error}"
            if not self.source.skip_bad_rows:
                raise InputError(f"{fault} (--skip-bad-rows leaves such rows out)") from None
            self.count += 1
            self._first = self._first or fault

    def report(self, n_good: int) -> None:
        if self.count and not n_good:
            raise InputError(f"{self._first} (no row of the file can be used)")
        if self.count:
            logger.warning(f"{self._first} (bad rows skipped: {self.count:,})")
