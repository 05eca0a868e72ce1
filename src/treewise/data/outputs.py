"""Write a result so that a failure leaves whatever was there before."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from treewise.data.files import STANDARD_STREAM, PathLike
from treewise.errors import OutputError

STAGED = ".treewise-{}.partial"
_staged: set[Path] = set()


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn the system's refusal to write `path` into an `OutputError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


def staging_path(folder: Path) -> Path:
    """An unused name in `folder`, from which a rename cannot cross file systems."""
    _staged.add(path := folder / STAGED.format(uuid.uuid4().hex[:12]))
    return path


def discard_staged() -> None:
    """Remove whatever this process has begun to write and not finished."""
    for path in list(_staged):
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


@contextmanager
def open_output(path: PathLike, *, inputs: Iterable[PathLike | None] = ()) -> Iterator[BinaryIO]:
    """Open `-`, or a file that takes its name only once it is complete."""
    if path == STANDARD_STREAM:
        with writing("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with writing(path):
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device, or a mistake
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        if any(name and Path(name).resolve() == target for name in inputs):
            raise OutputError(f"{path} is also an input; choose another name for the output")
        staged = staging_path(target.parent)
        try:
            with staged.open("xb") as stream:
                if target.exists():
                    staged.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)
