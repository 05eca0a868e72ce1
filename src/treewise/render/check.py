"""A check in words, and as lines for a terminal. Wrong phrases are in square brackets."""

from collections import Counter
from collections.abc import Iterable, Iterator

from treewise.findings import (
    VERDICTS,
    Check,
    CheckedClaim,
)
from treewise.render.findings import (
    bracketed,
    counted,
    in_full,
    indented,
    opening,
    place,
    under,
)
from treewise.render.terminal import shorten, wrap
from treewise.results import RowError

_N_WORST, _LONGEST_ID = 5, 40


def marked_claim(claim: CheckedClaim) -> Iterator[tuple[str, bool]]:
    """The claim as it was written, in pieces, each with whether it is a wrong phrase."""
    span, done = claim.claim, 0
    for phrase in (phrase for phrase in claim.phrases if phrase.text != span.text):
        yield span.text[done : phrase.start - span.start], False
        yield phrase.text, True
        done = phrase.end - span.start
    yield span.text[done:], False


def check_headline(check: Check) -> str:
    counts = Counter(claim.verdict for claim in check.claims)
    parts = ", ".join(f"{counts[each]:,} {each}" for each in reversed(VERDICTS) if counts[each])
    return f"{counted(len(check.claims), 'claim')}: {parts}." if parts else "It claims nothing."


def format_check(check: Check, width: int = 80) -> str:
    lines = opening(check_headline(check), check.notes, width)
    for claim in check.claims:
        words = "".join(bracketed(marked_claim(claim)))
        text = " ".join(filter(None, (claim.claim.lead_in, *words.split())))
        lines += ["", *wrap(f"{claim.verdict.upper()}  {text}", width, 2)]
        lines += indented("", claim.reason, width)
        quoted = [("" if claim.evidence else "nearest, ", claim.evidence or claim.nearest[:1])]
        if claim.disagreeing:
            quoted = [("for, ", claim.disagreeing), ("against, ", claim.evidence)]
        for side, span in ((side, span) for side, spans in quoted for span in spans):
            name = place(span, with_file=True) + under(span)
            quote = f"{side}{name}: {in_full(span)}"
            lines += indented("> ", quote, width)
    for span in check.skipped:
        lines += ["", *wrap(f"SKIPPED  {span.plain}", width, 2)]
    return "\n".join(lines)


def row_name(number: int, row: Check | RowError) -> str:
    return f"row {number:,}" if row.id is None else f"id {shorten(str(row.id), _LONGEST_ID)}"


class Tally:
    """Sums up a stream of rows, without keeping them."""

    def __init__(self, rows: Iterable[Check | RowError] = ()) -> None:
        self._counts = Counter[str]()
        self._worst: list[tuple[float, int, str]] = []
        for row in rows:
            self.add(row)

    def add(self, row: Check | RowError) -> None:
        self._counts[row.verdict if isinstance(row, Check) else "unread"] += 1
        if isinstance(row, Check) and not row:
            number = self._counts.total()
            entry = row.support, number, row_name(number, row)
            self._worst = sorted([*self._worst, entry])[:_N_WORST]

    def headline(self) -> str:
        counts, total = self._counts, self._counts.total()
        share = f"{counts['supported']:,} supported ({counts['supported'] / max(total, 1):.0%})"
        others = (f"{counts[each]:,} {each}" for each in (*VERDICTS[1:], "unread") if counts[each])
        return f"{counted(total, 'row')}: {', '.join([share, *others])}."

    def worst_rows(self) -> str:
        names = ", ".join(name for *_, name in self._worst)
        return f"Worst first: {names}." if names else ""
