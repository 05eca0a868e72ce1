"""Rewrite the tables of `docs/results.md`, after training the runs that one of them still lacks.

python -m recipes.tables [TABLE DATA VECTORS]
"""

from pathlib import Path
from typing import Annotated

import typer

from recipes import networks
from recipes.tables import PAGE, TABLES, with_tables


def main(
    table: Annotated[str | None, typer.Argument()] = None,
    data: Annotated[Path, typer.Argument()] = Path(),
    vectors: Annotated[str, typer.Argument()] = "en_core_web_lg",
) -> None:
    if table:
        networks.main(data, vectors, TABLES[table].runs)
    PAGE.write_text(with_tables(PAGE.read_text("utf-8")), "utf-8")


typer.run(main)
