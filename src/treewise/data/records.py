"""Read examples that are already in memory: a data frame, or any iterable of mappings or tuples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from treewise.data.columns import column_finder, could_be_text, find_columns
from treewise.data.row import Row
from treewise.errors import InputError

Records = Iterable[Mapping[str, Any] | Sequence[Any]]


def is_frame(items: object) -> bool:
    """Whether it is a data frame, told by its attributes so that pandas need not be imported."""
    return hasattr(items, "itertuples") and hasattr(items, "columns")


def frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    names = list(map(str, frame.columns))
    if len(set(names)) < len(names):
        raise InputError("two columns of the frame have the same name")
    present = frame.astype(object).where(frame.notna(), None)
    return (
        dict(zip(names, row, strict=True)) for row in present.itertuples(index=False, name=None)
    )


def texts_of(record: Mapping[str, Any], n_texts: int) -> list[Any]:
    """A record's texts: found by their usual names, or in order if it holds nothing else."""
    names = list(map(str, record))
    values = dict(zip(names, record.values(), strict=True))
    try:
        chosen: Sequence[str] = find_columns(names, {}, n_texts).texts
    except InputError:
        chosen = ()
    if len(chosen) == n_texts:
        return [values[name] for name in chosen]
    if len(names) == n_texts and all(map(could_be_text, names, range(n_texts))):
        return list(record.values())
    wanted = "premise and hypothesis" if n_texts == 2 else "text"
    raise InputError(
        f"cannot tell which of {', '.join(names):.120} hold the {wanted}; name them so"
    )


def read_records(records: Records, chosen: Mapping[str, str], n_texts: int) -> Iterator[Row]:
    """A tuple holds its texts and then its label. Rows are numbered from 0, as items are."""
    columns_of = column_finder(chosen, n_texts)
    for index, item in enumerate(frame_records(records) if is_frame(records) else records):
        try:
            record = _as_mapping(item)
            yield columns_of(tuple(record)).read(record, index)
        except InputError as error:
            yield Row(line=index, error=str(error))


def _as_mapping(item: object) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return {str(name): value for name, value in item.items()}
    if isinstance(item, list | tuple) and len(item) in (2, 3):
        names = ("text", "label") if len(item) == 2 else ("premise", "hypothesis", "label")
        return dict(zip(names, item, strict=True))
    raise InputError(f"expected a mapping, or one or two texts and a label, not {item!r:.60}")
