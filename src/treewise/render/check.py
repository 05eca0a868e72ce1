"""A check in words, and as lines for a terminal. Wrong phrases are in square brackets."""

from collections import Counter
from collections.abc import Iterator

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
from treewise.render.terminal import wrap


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
        for span in claim.evidence or claim.nearest[:1]:
            name = place(span, with_file=True) + under(span)
            quote = f"{'' if claim.evidence else 'nearest, '}{name}: {in_full(span)}"
            lines += indented("> ", quote, width)
    for span in check.skipped:
        lines += ["", *wrap(f"SKIPPED  {span.plain}", width, 2)]
    return "\n".join(lines)
