"""What `diff` returns for two folders."""

from dataclasses import dataclass
from typing import Literal

from treewise.display import renderers
from treewise.findings.common import Findings
from treewise.findings.diff import Diff


@dataclass(frozen=True, kw_only=True)
class FileDiff:
    """A file that is in one folder or in both.

    Attributes:
        name: Its path inside the folders.
        status: Of its bytes. An added or removed file is compared with an empty one.
        diff: None if it is identical, or could not be read.
        error: Why it could not be read.
    """

    name: str
    status: Literal["identical", "different", "added", "removed"]
    diff: Diff | None = None
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class FolderDiff(Findings):
    """Every file of two folders, in order of name."""

    _template = "folders"

    old_folder: str
    new_folder: str
    files: list[FileDiff]

    def to_markdown(self) -> str:
        return renderers["markdown"](self)
