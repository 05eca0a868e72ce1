"""Rewrite the tables of the manual, after training the runs that one of them still lacks.

python -m recipes.tables [TABLE DATA VECTORS]
"""

from pathlib import Path
from typing import Annotated

import typer

from recipes import networks
from recipes.tables import PAGES, TABLES, with_tables


def main(
    table: Annotated[str | None, typer.Argument()] = None,
    data: Annotated[Path, typer.Argument()] = Path(),
    vectors: Annotated[str, typer.Argument()] = "en_core_web_lg",
) -> None:
    if table:
        networks.main(data, vectors, TABLES[table].runs)
    for page in PAGES:
        page.write_text(with_tables(page.read_text("utf-8")), "utf-8")


typer.run(main)
