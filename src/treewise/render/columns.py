"""Set a premise above its hypothesis word by word, with the steps of a proof marked."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from treewise.results import Explanation, Phrase, TokenPolarity


class Cell(NamedTuple):
    text: str
    mark: str
    step: int | None  # the number of the step that changes this word
    is_first: bool = False  # of that step's words
    is_last: bool = False


Column = tuple[Cell | None, Cell | None]


def aligned_columns(explanation: Explanation) -> list[Column]:
    """Empty if there is no proof to show. Of a long premise, only the deciding sentence."""
    proof, hypothesis = explanation.proof, explanation.hypothesis
    if proof is None or hypothesis is None or not proof.is_close:
        return []
    tokens = [
        t for t in explanation.premise.tokens if not proof.sentence or _within(t, proof.sentence)
    ]
    old = _cells(tokens, [step.old for step in proof.steps])
    new = _cells(hypothesis.tokens, [step.new for step in proof.steps])
    # The words of one step belong together, however they are spelled.
    a, b = ([cell.step or cell.text.casefold() for cell in cells] for cells in (old, new))
    columns: list[Column] = []
    for _, i, i_stop, j, j_stop in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        columns += zip_longest(old[i:i_stop], new[j:j_stop])
    return columns


def _within(token: TokenPolarity, phrase: Phrase) -> bool:
    return phrase.start <= token.start < phrase.end


def _cells(tokens: Sequence[TokenPolarity], phrases: Sequence[Phrase | None]) -> list[Cell]:
    """Where two steps overlap, a word goes to the narrower."""
    numbered = sorted((p.end - p.start, n, p) for n, p in enumerate(phrases, start=1) if p)
    steps = [next((n for _, n, p in numbered if _within(token, p)), None) for token in tokens]
    neighbours = zip(tokens, steps, [None, *steps], [*steps[1:], None], strict=False)
    return [
        Cell(
            token.text,
            token.mark,
            step,
            bool(step) and step != before,
            bool(step) and step != after,
        )
        for token, step, before, after in neighbours
    ]
