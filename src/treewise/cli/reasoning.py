"""The commands that show the logic's working: explain, compare and polarity."""

from collections.abc import Iterator
from shutil import get_terminal_size
from typing import Annotated

from typer import Argument, Option

import treewise
from treewise.cli import options
from treewise.cli.loading import ModelOptions, with_model_options
from treewise.cli.sink import check_one_input, refuse_file_names, results_to
from treewise.errors import ConfigError
from treewise.render.terminal import json_line, printable
from treewise.results import Polarity, RowError

_NARROWEST, _WIDEST = 50, 100


@with_model_options
def explain(
    premise: Annotated[str, Argument(help="What is given.")],
    hypothesis: Annotated[
        str | None, Argument(help="What may follow from it; none for a model of single texts.")
    ] = None,
    output: Annotated[
        str | None, Option(metavar="FILE.html", help="Write a page that needs no other file.")
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Judge one example, and draw the proof, the trees and the network's attention."""
    from treewise.render.reasoning import format_explanation

    with results_to(output or "-", model.facts, model.model) as sink:
        explanation = model.load().explain(premise, hypothesis)
        if json:
            sink.write_line(json_line(explanation.to_dict()))
        elif output:
            sink.write_line(explanation.to_html())
        else:
            width = min(max(get_terminal_size().columns, _NARROWEST), _WIDEST)
            sink.write_line(format_explanation(explanation, width))


@with_model_options
def compare(
    first: Annotated[str | None, Argument(help="A text.")] = None,
    second: Annotated[str | None, Argument(help="Another text.")] = None,
    input: options.Input = None,
    output: options.Output = "-",
    columns: options.Columns = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Say if the first text is equivalent, more or less specific, conflicting or independent."""
    from treewise.render.reasoning import format_comparison

    check_one_input(first, input, columns=columns)
    if input is None and second is None:
        raise ConfigError("compare takes two texts; put quotes around each text")
    refuse_file_names([first, second])
    with results_to(output, input, model.facts, model.model) as sink:
        loaded = model.load()
        if input is None:
            result = loaded.compare(first or "", second or "")
            sink.write_line(json_line(result.to_dict()) if json else format_comparison(result))
        else:
            for row in sink.counting(loaded.compare_file(input, columns=columns)):
                sink.write_line(json_line(row.to_dict()))


def polarity(
    sentence: Annotated[str | None, Argument(help="The text to mark.")] = None,
    input: options.Input = None,
    output: options.Output = "-",
    model: options.Model = None,
    max_tokens: options.MaxTokens = None,
    columns: options.Columns = None,
    trees: options.Trees = None,
    json: options.Json = False,
) -> None:
    """Mark each word ↑ if it can be made more general, ↓ if more specific, and = if neither."""
    from treewise.api.marking import Marker

    check_one_input(sentence, input, columns=columns, trees=trees)
    with results_to(output, input, trees, model) as sink:
        loaded = (
            Marker.without_a_model(max_tokens)
            if model is None
            else treewise.load(model, max_tokens=max_tokens)  # for its limit and its language
        )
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
