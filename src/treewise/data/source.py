"""A data file together with the user's instructions for reading it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from treewise.data.columns import ANSWER_ROLES
from treewise.data.files import PathLike, display_name
from treewise.data.labels import LEFT_OUT, Renaming, make_renaming, rename
from treewise.data.records import Records
from treewise.data.row import Row
from treewise.errors import ConfigError

ColumnsOption = str | Mapping[str, str | int]
LabelsOption = str | Sequence[str] | Mapping[str, str | Sequence[str]]

COLUMN_ROLES = ("premise", "hypothesis", "text", "label", "id", *ANSWER_ROLES)
_FILE_OPTIONS = ("columns", "labels", "drop-label", "trees", "sample", "encoding", "sheet", "task")


@dataclass(frozen=True, kw_only=True)
class DataSource:
    """`columns` maps a role to a column's name, or to its number counting from 1."""

    path: str
    columns: Mapping[str, str] = field(default_factory=dict)
    renaming: Renaming = field(default_factory=dict)
    trees: PathLike | None = None
    sample: float = 1.0
    encoding: str | None = None
    sheet: str | None = None
    task: str | None = None
    skip_bad_rows: bool = False
    groups: tuple[str, ...] = ()  # further columns that will be used, if the file has them
    records: Records | None = None  # examples in memory, in place of a file

    @property
    def name(self) -> str:
        return display_name(self.path)

    def place(self, row: Row) -> str:
        return f"{self.name}, {row.unit} {row.line}" if self.records is None else f"item {row.line}"

    def refuse_sampling(self) -> None:
        if self.sample < 1 or self.task is not None:
            option = "sample" if self.task is None else "task"
            raise ConfigError(f"{self.name}: {option} is only for the files of a training run")


def make_source(
    file: PathLike | Records,
    *,
    columns: ColumnsOption | None = None,
    labels: LabelsOption | None = None,
    drop_labels: str | Sequence[str] = (),
    trees: PathLike | None = None,
    skip_bad_rows: bool = False,
) -> DataSource:
    """Options written after the name, as `FILE::sample=0.5::labels=...`, win for that file."""
    if isinstance(file, str | os.PathLike):
        spec, records = os.fspath(file), None
    elif isinstance(file, Iterable):
        spec, records = "the data", file
    else:
        raise ConfigError(f"expected a file, a data frame or a list of examples, not {file!r:.40}")
    path, own = split_options(spec)

    dropped = own.get("drop-label", drop_labels)
    left_out = dict.fromkeys(dropped.split(",") if isinstance(dropped, str) else dropped, LEFT_OUT)
    dropping = make_renaming(left_out)
    renaming = make_renaming(_read_labels(own.get("labels", labels) or {}))
    return DataSource(
        path=path,
        records=records,
        columns=_read_columns(own.get("columns", columns) or {}),
        # A label is dropped by its name in the file or by its new one.
        renaming={old: rename(new, dropping) for old, new in renaming.items()} | dict(dropping),
        trees=own.get("trees", trees),
        sample=_read_fraction(own.get("sample", "1"), path),
        encoding=_check_encoding(own["encoding"], path) if "encoding" in own else None,
        sheet=own.get("sheet"),
        task=own.get("task"),
        skip_bad_rows=skip_bad_rows,
    )


def split_options(spec: str) -> tuple[str, dict[str, str]]:
    """A file's name, and the options that follow it."""
    path, *suffixes = [spec] if "::" not in spec or Path(spec).exists() else spec.split("::")
    options: dict[str, str] = {}
    for option, _, value in (suffix.partition("=") for suffix in suffixes):
        if option not in _FILE_OPTIONS:
            raise ConfigError(f"{path}: {option!r} is not one of {', '.join(_FILE_OPTIONS)}")
        if option in options and option != "drop-label":  # repeatable, like its flag
            raise ConfigError(f"{path}: {option} is given twice")
        options[option] = f"{options[option]},{value}" if option in options else value
    return path, options


def _read_labels(option: LabelsOption) -> Mapping[str, str | Sequence[str]]:
    if isinstance(option, Mapping):
        return option
    if isinstance(option, str) and "=" in option:
        return _read_pairs(option, "--labels 0=entailment,1=neutral")
    names = option.split(",") if isinstance(option, str) else option
    return {str(number): str(name).strip() for number, name in enumerate(names)}


def _read_columns(option: ColumnsOption) -> dict[str, str]:
    example = "--columns premise=NAME,hypothesis=NAME,label=NAME"
    pairs = option if isinstance(option, Mapping) else _read_pairs(str(option), example)
    for role in pairs.keys() - COLUMN_ROLES:
        raise ConfigError(f"--columns: {role!r} is not one of {', '.join(COLUMN_ROLES)}")
    if "text" in pairs and pairs.keys() & {"premise", "hypothesis"}:
        raise ConfigError("--columns: name either text, or premise and hypothesis")
    return {role: str(column) for role, column in pairs.items()}


def _read_pairs(option: str, example: str) -> dict[str, str]:
    pairs = [[side.strip() for side in pair.split("=", 1)] for pair in option.split(",")]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise ConfigError(f"cannot read {option!r}; write it like {example}")
    return {pair[0]: pair[1] for pair in pairs}


def _check_encoding(name: str, path: str) -> str:
    try:
        "text".encode(name, "surrogateescape")
    except (LookupError, ValueError):
        raise ConfigError(f"{path}: {name!r} is no text encoding, as cp1251 is") from None
    return name


def _read_fraction(value: str, path: str) -> float:
    with suppress(ValueError):
        if 0 < float(value) <= 1:
            return float(value)
    raise ConfigError(f"{path}: sample must be above 0 and at most 1, not {value!r}")
