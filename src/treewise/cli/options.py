"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[
    str | None,
    Option("--model", metavar="FOLDER", help="A model folder or a hub id; else the bundled model."),
]
Device = Annotated[
    str, Option("--device", metavar="auto|cpu|cuda|mps", help="Where the network runs.")
]
MaxTokens = Annotated[
    int | None,
    Option("--max-tokens", metavar="N", help="The longest text to take. [default: 1000]"),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Input = Annotated[
    str | None, Option("--input", metavar="FILE", help="A data file, or - for standard input.")
]
Output = Annotated[
    str, Option("--output", metavar="FILE", help="Where to write; - is standard output.")
]
Columns = Annotated[
    str | None,
    Option(
        "--columns",
        metavar="ROLE=NAME,...",
        help="The premise and hypothesis (or text), label and id columns, by name, "
        "or by number from 1 if the file has no header.",
    ),
]
Labels = Annotated[
    str | None,
    Option(
        "--labels",
        metavar="OLD=NEW,...",
        help="What the file's labels mean, as in 0=entailment,1=neutral|contradiction.",
    ),
]
DropLabels = Annotated[
    list[str] | None,
    Option("--drop-label", metavar="LABEL", help="Leave out rows with this label. Repeatable."),
]
SkipBadRows = Annotated[
    bool, Option("--skip-bad-rows", help="Count and leave out faulty rows, in place of stopping.")
]
Trees = Annotated[
    str | None,
    Option("--trees", metavar="FILE", help="CoNLL-U with each text's tree, from your own parser."),
]
