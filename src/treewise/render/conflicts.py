"""Conflicts in words, and as lines for a terminal."""

from treewise.findings import (
    Conflicts,
)
from treewise.render.findings import (
    bracketed,
    counted,
    indented,
    marked,
    opening,
    place,
    under,
)
from treewise.render.terminal import wrap


def conflicts_headline(found: Conflicts) -> str:
    number = counted(len(found.conflicts), "conflict") if found.conflicts else "No conflict"
    return f"{number} found among {counted(found.statements, 'statement')}."


def format_conflicts(found: Conflicts, width: int = 80) -> str:
    lines = opening(conflicts_headline(found), found.notes, width)
    for conflict in found.conflicts:
        lines += ["", *wrap(f"CONFLICT  {conflict.reason}", width, 2)]
        for span, side in ((conflict.first, "old"), (conflict.second, "new")):
            words = "".join(bracketed(marked(span, conflict.words, side)))
            text = " ".join(filter(None, (span.lead_in, words)))
            lines += indented("> ", f"{place(span, with_file=True)}{under(span)}: {text}", width)
    return "\n".join(lines)
