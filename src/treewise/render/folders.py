"""A diff of two folders in words, and as lines for a terminal."""

from collections import Counter

from treewise.findings import FileDiff, FolderDiff
from treewise.render.diff import format_report
from treewise.render.findings import counted, listed
from treewise.render.terminal import wrap

_STATUSES = ("changed", "added", "removed", "not read", "with no change of meaning", "identical")


def folder_title(folders: FolderDiff) -> str:
    return f"{folders.old_folder} → {folders.new_folder}"


def _status(file: FileDiff) -> str:
    if file.status != "different":
        return file.status
    if file.diff is None:
        return "not read"
    is_changed = any(change.changes_meaning for change in file.diff.changes)
    return "changed" if is_changed else "with no change of meaning"


def changed_files(folders: FolderDiff) -> list[FileDiff]:
    return [file for file in folders.files if file.status != "identical"]


def file_headline(file: FileDiff) -> str:
    return f"{file.name}: {_status(file).removeprefix('with ')}"


def folder_headline(folders: FolderDiff) -> str:
    counts = Counter(map(_status, folders.files))
    parts = ", ".join(f"{counts[each]:,} {each}" for each in _STATUSES if counts[each])
    return f"{counted(len(folders.files), 'file')}: {parts}." if parts else "Neither has a file."


def folder_summary(folders: FolderDiff) -> list[str]:
    """The headline, then the files of each status by name."""
    lines = [folder_headline(folders)]
    for status in _STATUSES:
        if names := [file.name for file in folders.files if _status(file) == status]:
            lines.append(f"{status.removeprefix('with ').capitalize()}: {listed(names)}")
    return lines + folders.notes


def format_folders(folders: FolderDiff, width: int = 80, *, show_all: bool = False) -> str:
    lines = [
        x
        for text in (folder_title(folders), *folder_summary(folders))
        for x in wrap(text, width, 3)
    ]
    for file in changed_files(folders):
        lines += ["", *wrap(f"══ {file_headline(file)}", width, 3)]
        if file.diff:
            lines += format_report(file.diff, width, show_all=show_all)
        else:
            lines += wrap(file.error or "", width)
    return "\n".join(lines)
