"""An explanation or a comparison as lines for a terminal. Nothing depends on colour."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from treewise.render import captions, plain
from treewise.render.columns import Cell, aligned_columns
from treewise.render.terminal import bar, printable, shorten, wrap
from treewise.render.text_trees import dependency_lines, latent_lines
from treewise.results import Comparison, Explanation, Proof

_NAMES = ("Premise     ", "Hypothesis  ")
_BAR, _LONGEST_LABEL, _LONGEST_WORD = 30, 24, 30


def format_explanation(explanation: Explanation, width: int = 80) -> str:
    """Plain words come first, and the working after them."""
    prediction = explanation.prediction
    lines = wrap(f"{plain.headline(explanation)} ({plain.standing(prediction)})", width)
    for sentence in (plain.why(prediction), *captions.assumptions(explanation.proof)):
        lines += wrap(sentence, width)
    lines += ["", *_probabilities(prediction.probabilities, width)]
    if proof := explanation.proof:
        lines += _heading(*captions.of_proof(explanation), width)
        lines += [*_alignment(explanation, width), *_steps(proof, width)]
    for heading, note, figures in captions.tree_sections(explanation):
        lines += _heading(heading, note, width)
        for name, figure in figures:
            drawn = (
                latent_lines(figure, width)
                if not isinstance(figure, captions.MarkedTree)
                else dependency_lines(figure.tree, width, **figure.marking)
            )
            lines += ["", name, *drawn]
    return "\n".join(line.rstrip() for line in lines)


def format_comparison(comparison: Comparison) -> str:
    edits = [
        f"  {step.kind}: {captions.bracketed(step.old)} → {captions.bracketed(step.new)}"
        for step in comparison.edits
    ]
    return "\n".join(map(printable, [f"{comparison.relation}  {comparison.reason}", *edits]))


def _heading(heading: str, note: str, width: int) -> list[str]:
    return ["", f"── {heading} ".ljust(width, "─"), *wrap(note, width)]


def _probabilities(probabilities: dict[str, float], width: int) -> Iterator[str]:
    names = [shorten(printable(name), _LONGEST_LABEL) for name in probabilities]
    size = max(map(cell_len, names))
    for name, share in zip(names, probabilities.values(), strict=True):
        yield f"{set_cell_size(name, size)} {share:6.1%} {bar(share, min(_BAR, width - size - 8))}"


def _alignment(explanation: Explanation, width: int) -> Iterator[str]:
    rows: list[str] = []
    for column in aligned_columns(explanation):
        cells = list(map(_cell, column))
        size = max(map(cell_len, cells))
        if not rows or cell_len(rows[0]) + size > width:
            yield from [*rows, ""]
            rows = list(_NAMES)
        rows = [row + set_cell_size(cell, size + 1) for row, cell in zip(rows, cells, strict=True)]
    yield from [*rows, ""] if rows else ()


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return ""
    word = shorten(printable(cell.text), _LONGEST_WORD) + cell.mark
    return "[" * cell.is_first + word + f"]{cell.step}" * cell.is_last


def _steps(proof: Proof, width: int) -> Iterator[str]:
    for reading in captions.readings(proof):
        yield from wrap(reading, width)
    for number, step in enumerate(proof.steps, start=1):
        label = f"{number}. "
        yield from wrap(label + captions.in_words(step), width, indent=len(label))
        yield from wrap(" " * len(label) + captions.in_signs(step), width, indent=len(label))
    if proof.is_close:
        yield from [""] if proof.steps else [*wrap(captions.NO_EDIT, width), ""]
        for sign, meaning in captions.legend(proof):
            yield from wrap(f"{sign}  {meaning}", width, indent=3)
