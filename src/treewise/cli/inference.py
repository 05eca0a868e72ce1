"""The commands that run a model: predict, parse, embed and similarity."""

import logging
from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

from treewise.cli import options
from treewise.cli.loading import ModelOptions, NetworkOptions, with_model_options
from treewise.cli.sink import check_one_input, print_result, refuse_file_names, results_to
from treewise.errors import ConfigError
from treewise.render.spreadsheet import csv_lines
from treewise.render.terminal import format_prediction, json_line
from treewise.results import RowError

logger = logging.getLogger(__name__)


class TreeKind(StrEnum):
    latent = "latent"
    dependency = "dependency"


class TreeFormat(StrEnum):
    brackets = "brackets"
    conllu = "conllu"
    json = "json"
    svg = "svg"


class TableFormat(StrEnum):
    jsonl = "jsonl"
    csv = "csv"


@with_model_options
def predict(
    texts: Annotated[
        list[str] | None, Argument(help="A premise and a hypothesis, or one text.")
    ] = None,
    input: options.Input = None,
    output: options.Output = "-",
    columns: options.Columns = None,
    trees: options.Trees = None,
    format: Annotated[
        TableFormat | None, Option(help="For the rows of --input. [default: jsonl]")
    ] = None,
    json: options.Json = False,
    *,
    model: ModelOptions,
) -> None:
    """Label one example, or every row of a file as JSON Lines."""
    check_one_input(texts, input, columns=columns, trees=trees, format=format)
    refuse_file_names(texts or ())
    if format == TableFormat.csv and json:
        raise ConfigError("--format csv and --json cannot go together")
    if input is not None and format is None and output.lower().endswith(".csv"):
        logger.warning(f"{output} will hold JSON Lines; for CSV, give --format csv")
    with results_to(output, input, trees, model.facts, model.model) as sink:
        loaded = model.load()
        if input is not None and format == TableFormat.csv:
            sink.write("" if output == "-" else "\ufeff")  # or Excel would not read it as UTF-8
            results = sink.counting(loaded.predict_file(input, columns=columns, trees=trees))
            for line in csv_lines(results, loaded.labels):
                sink.write(line)
        elif input is not None:
            for result in sink.counting(loaded.predict_file(input, columns=columns, trees=trees)):
                sink.write_line(json_line(result.to_dict()))
        elif texts and len(texts) == loaded.n_texts:
            (result,) = loaded.predict([texts if loaded.n_texts > 1 else texts[0]])
            sink.write_line(json_line(result.to_dict()) if json else format_prediction(result))
        else:
            wanted = "two texts" if loaded.n_texts == 2 else "one text"
            raise ConfigError(f"this model takes {wanted}; put quotes around each text")


@with_model_options
def parse(
    sentence: Annotated[str | None, Argument(help="The text to parse.")] = None,
    input: options.Input = None,
    output: options.Output = "-",
    tree: Annotated[
        TreeKind | None, Option(help="By default latent, if the model builds such trees.")
    ] = None,
    format: Annotated[
        TreeFormat, Option(help="CoNLL-U is for dependency trees.")
    ] = TreeFormat.brackets,
    columns: options.Columns = None,
    json: options.Json = False,
    *,
    model: NetworkOptions,
) -> None:
    """Show the tree of one text, or of every row of a file."""
    from treewise.render.trees import format_figure, format_tree

    check_one_input(sentence, input, columns=columns)
    if format == TreeFormat.conllu and (tree == TreeKind.latent or json):
        raise ConfigError("--format conllu goes with neither --tree latent nor --json")
    if format == TreeFormat.svg and json:
        raise ConfigError("--format svg and --json cannot go together")
    kind: Any = "dependency" if format == TreeFormat.conllu else tree and tree.value
    with results_to(output, input, model.model) as sink:
        loaded = model.load()
        if input is None:
            results = iter(loaded.parse([sentence or ""], tree=kind))
        else:
            results = sink.counting(loaded.parse_file(input, tree=kind, columns=columns))
        if format == TreeFormat.svg:
            sink.write(format_figure(results))
            return
        for number, result in enumerate(results, start=1):
            sink.write(format_tree(result, "json" if json else format.value, number))


@with_model_options
def embed(
    input: Annotated[str, Option(metavar="FILE", help="A text on each line, or a data file.")],
    output: Annotated[str, Option(metavar="FILE.npy", help="Where to write the array.")],
    columns: options.Columns = None,
    trees: options.Trees = None,
    json: options.Json = False,
    *,
    model: NetworkOptions,
) -> None:
    """Write each text's vector as a row of a NumPy array. A faulty row is all NaN."""
    import numpy as np

    with results_to(output, input, trees, model.model) as sink:
        loaded = model.load()
        results = sink.counting(loaded.encode_file(input, columns=columns, trees=trees))
        rows = (np.nan if isinstance(result, RowError) else result for result in results)
        vectors = np.fromiter(rows, dtype=(np.float32, (loaded.width,)))
        # Written by hand because `np.save` cannot write to a pipe.
        header = np.lib.format.header_data_from_array_1_0(vectors)
        np.lib.format.write_array_header_1_0(sink.stream, header)
        sink.stream.write(vectors.ravel().data)
    if json and output != "-":
        print_result(json_line({"output": output, "rows": len(vectors), "width": loaded.width}))
    else:
        logger.info(f"Wrote {len(vectors):,} vectors of width {loaded.width} to {output}")


@with_model_options
def similarity(
    first: Annotated[str, Argument(help="A text.")],
    second: Annotated[str, Argument(help="Another text.")],
    json: options.Json = False,
    *,
    model: NetworkOptions,
) -> None:
    """Print the cosine of two texts' vectors."""
    cosine = model.load().similarity(first, second)
    print_result(json_line({"similarity": cosine}) if json else f"{cosine:.4f}")
