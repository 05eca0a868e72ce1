"""Read a Parquet file, a batch of rows at a time."""

import io
from collections.abc import Iterator

from treewise.data.columns import column_key, find_columns
from treewise.data.files import library_faults, seekable
from treewise.data.row import Row, located
from treewise.data.source import DataSource
from treewise.errors import needing_extra

_ROWS_AT_ONCE = 4096


def read_parquet(stream: io.BufferedReader, source: DataSource, n_texts: int) -> Iterator[Row]:
    with needing_extra("parquet", f"reading {source.name}"):
        from pyarrow.parquet import ParquetFile
    with library_faults(source.name, "Parquet"), ParquetFile(seekable(stream)) as file:
        with located(source.name):
            columns = find_columns(file.schema_arrow.names, source.columns, n_texts)
        # Any other column may be huge, or of a type that Python cannot hold.
        used = {*columns.texts, columns.label, columns.id, *columns.parses}
        used |= {columns.question, columns.spans}
        groups = set(map(column_key, source.groups))
        names = [n for n in file.schema_arrow.names if n in used or column_key(n) in groups]
        batches = file.iter_batches(_ROWS_AT_ONCE, columns=names, use_threads=False)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, start=1):
            yield columns.read(record, number)
