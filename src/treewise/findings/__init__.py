"""What `diff`, `check` and `conflicts` return: plain data that points into the user's documents."""

from treewise.findings.check import VERDICTS, Check, CheckedClaim, Checks, ClaimVerdict
from treewise.findings.common import Source, Span, WordChange
from treewise.findings.conflicts import Conflict, Conflicts
from treewise.findings.diff import (
    CHANGES_OF_MEANING,
    RELATIONS,
    AlignedSentence,
    Change,
    Diff,
    Effect,
    Paragraph,
)
from treewise.findings.folders import FileDiff, FolderDiff

__all__ = [
    "CHANGES_OF_MEANING",
    "RELATIONS",
    "VERDICTS",
    "AlignedSentence",
    "Change",
    "Check",
    "CheckedClaim",
    "Checks",
    "ClaimVerdict",
    "Conflict",
    "Conflicts",
    "Diff",
    "Effect",
    "FileDiff",
    "FolderDiff",
    "Paragraph",
    "Source",
    "Span",
    "WordChange",
]
