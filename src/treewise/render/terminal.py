"""Terminal output in which users' text stays text: never markup, never an escape code."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich import progress
from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console

from treewise.render import plain
from treewise.results import Prediction

Item = TypeVar("Item")

# Control codes, characters that reorder a line, bytes that did not decode, and what XML forbids.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_EIGHTHS = " ▏▎▍▌▋▊▉"


def printable(text: str) -> str:
    """One line, with each unsafe character spelled out as JSON would spell it."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_line(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))


def track(items: Iterable[Item], description: str) -> Iterator[Item]:
    """Show a progress bar on standard error, if someone is watching it."""
    console = Console(stderr=True)
    watched = console.is_terminal or console.is_jupyter
    yield from progress.track(
        items, description, console=console, transient=True, disable=not watched
    )


def format_prediction(prediction: Prediction) -> str:
    confidence = (
        f" ({prediction.confidence:.1%})" if prediction.label in prediction.probabilities else ""
    )
    return printable(f"{prediction.label}{confidence}  {plain.with_verdict(prediction)}")


def shorten(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def wrap(text: str, width: int, indent: int = 0) -> list[str]:
    """Lines of at most `width` cells. All but the first are indented."""
    words = printable(text).split(" ")
    first, *pieces = (p for word in words for p in chop_cells(word, width - indent) or [""])
    lines = [first]
    for piece in pieces:
        if cell_len(lines[-1] + piece) < width:
            lines[-1] += " " + piece
        else:
            lines.append(" " * indent + piece)
    return lines


def bar(share: float, width: int) -> str:
    n_full, n_eighths = divmod(round(8 * width * share), 8)
    return ("█" * n_full + _EIGHTHS[n_eighths]).ljust(width)[:width]
