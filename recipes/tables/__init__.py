"""The tables of the manual, each written from the files in `recipes/results/`."""

import re
from pathlib import Path

from recipes.tables import beyond, chen, default, readme, sahay
from recipes.tables.layout import Table

TABLES: dict[str, Table] = {
    name: table
    for module in (default, sahay, chen, beyond, readme)
    for name, table in module.TABLES.items()
}
_ROOT = Path(__file__).parents[2]
PAGES = [_ROOT / "README.md", *sorted(_ROOT.glob("docs/*.md"))]
_PLACE = re.compile(r"(<!-- table: (\S+) -->\n)(?:\|.*\n)*")


def with_tables(page: str) -> str:
    """Each table follows a comment that names it."""
    return _PLACE.sub(lambda match: match[1] + TABLES[match[2]].to_markdown(), page)
