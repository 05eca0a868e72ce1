"""The commands that show the logic's working: explain, compare and polarity."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument

import treewise
from treewise.cli import options
from treewise.cli.sink import check_one_input, results_to
from treewise.render.reasoning import format_comparison, format_explanation
from treewise.render.terminal import json_line, printable
from treewise.results import Polarity, RowError


def explain(
    premise: Annotated[str, Argument(help="What is given.")],
    hypothesis: Annotated[str, Argument(help="What may follow from it.")],
    model: options.Model = None,
    facts: options.Facts = None,
    fallback: options.Fallback = None,
    no_logic: options.NoLogic = False,
    logic_only: options.LogicOnly = False,
    min_confidence: options.MinConfidence = 0.0,
    json: options.Json = False,
) -> None:
    """Judge one pair, and show the polarity marks and each step of the proof."""
    loaded = treewise.load(
        model,
        facts=facts,
        fallback=fallback,
        logic=not no_logic,
        logic_only=logic_only,
        min_confidence=min_confidence,
    )
    explanation = loaded.explain(premise, hypothesis)
    with results_to("-") as sink:
        sink.write_line(
            json_line(explanation.to_dict()) if json else format_explanation(explanation)
        )


def compare(
    first: Annotated[str, Argument(help="A text.")],
    second: Annotated[str, Argument(help="Another text.")],
    model: options.Model = None,
    facts: options.Facts = None,
    fallback: options.Fallback = None,
    no_logic: options.NoLogic = False,
    logic_only: options.LogicOnly = False,
    min_confidence: options.MinConfidence = 0.0,
    json: options.Json = False,
) -> None:
    """Say if the first text is equivalent, more or less specific, conflicting or independent."""
    loaded = treewise.load(
        model,
        facts=facts,
        fallback=fallback,
        logic=not no_logic,
        logic_only=logic_only,
        min_confidence=min_confidence,
    )
    comparison = loaded.compare(first, second)
    with results_to("-") as sink:
        sink.write_line(json_line(comparison.to_dict()) if json else format_comparison(comparison))


def polarity(
    sentence: Annotated[str | None, Argument(help="The text to mark.")] = None,
    input: options.Input = None,
    output: options.Output = "-",
    model: options.Model = None,
    columns: options.Columns = None,
    trees: options.Trees = None,
    json: options.Json = False,
) -> None:
    """Mark each word ↑ if it can be made more general, ↓ if more specific, and = if neither."""
    check_one_input(sentence, input, columns=columns, trees=trees)
    with results_to(output, input, trees) as sink:
        loaded = treewise.load(model)
        results: Iterator[Polarity | RowError]
        if input is None:
            results = iter(loaded.polarity([sentence or ""]))
        else:
            results = sink.counting(loaded.polarity_file(input, columns=columns, trees=trees))
        for result in results:
            if json:
                sink.write_line(json_line(result.to_dict()))
            else:
                sink.write_line("" if isinstance(result, RowError) else printable(str(result)))
