"""Pair the files of two folders by name, and compare each pair.

Subfolders are included. Clutter such as `.git` is left out, with a note.
"""

import filecmp
import os
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from treewise.documents.asking import Progress
from treewise.errors import InputError
from treewise.findings import Diff, FileDiff, FolderDiff
from treewise.reading.formats import DocumentLike, Upload

# What version control, desktops and an open Word leave in a folder.
_CLUTTER = (".git", ".hg", ".svn", ".DS_Store", "Thumbs.db", "~$*", ".~lock.*#")
_NO_FILE = Upload("no file", b"")

Compare = Callable[[DocumentLike, DocumentLike], Diff]


def diff_folders(old: Path, new: Path, compare: Compare, progress: Progress | None) -> FolderDiff:
    left_out: list[Path] = []
    before, after = _files_by_name(old, left_out), _files_by_name(new, left_out)
    files, names = [], sorted(before.keys() | after.keys())
    for name in names:
        files.append(_compared(name, before.get(name), after.get(name), compare))
        if progress:
            progress(len(files), len(names))
    notes = [f"Left out: {', '.join(map(str, left_out))}"] if left_out else []
    return FolderDiff(old_folder=str(old), new_folder=str(new), files=files, notes=notes)


def _files_by_name(folder: Path, left_out: list[Path]) -> dict[str, Path]:
    """macOS spells an accent in a name otherwise than Windows and Linux do."""
    if not folder.is_dir():
        cause = "is not a folder" if folder.exists() else "no such folder"
        raise InputError(f"{folder}: {cause}; give two files or two folders")
    found: dict[str, Path] = {}
    for path in _walk(folder, (), left_out):
        name = path.relative_to(folder).as_posix()
        composed = unicodedata.normalize("NFC", name)
        found[name if os.path.lexists(folder / composed) else composed] = path
    return found


def _walk(path: Path, above: tuple[Path, ...], left_out: list[Path]) -> Iterator[Path]:
    """A folder that cannot be listed is yielded as a file is, so that its fault is reported."""
    try:
        children = sorted(path.iterdir())
    except OSError:
        yield path
        return
    if (real := path.resolve()) in above:  # a link back to a folder around it
        left_out.append(path)
        return
    for child in children:
        if any(fnmatch(child.name, pattern) for pattern in _CLUTTER):
            left_out.append(child)
        else:
            yield from _walk(child, (*above, real), left_out)


def _compared(name: str, old: Path | None, new: Path | None, compare: Compare) -> FileDiff:
    file = FileDiff(name=name, status="different" if old and new else "added" if new else "removed")
    try:
        for path in filter(None, (old, new)):
            if not path.is_file():  # reading a pipe would wait for ever
                raise InputError(f"{path}: is not a plain file, or a folder that can be listed")
        if old and new and filecmp.cmp(old, new, shallow=False):
            return replace(file, status="identical")
        return replace(file, diff=compare(old or _NO_FILE, new or _NO_FILE))
    except InputError as error:
        return replace(file, error=str(error))
    except OSError as error:
        return replace(file, error=f"{error.filename}: {error.strerror}")
