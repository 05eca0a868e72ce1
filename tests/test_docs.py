"""The manual's Python examples run, and it names everything that a user can set."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

import treewise
import treewise.nn
from recipes.tables import PAGE, TABLES, with_tables
from treewise.cli import app
from treewise.training.settings import Settings, read_presets

PAGES = sorted((Path(__file__).parents[1] / "docs").rglob("*.md"))
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks run in order, and share their names."""
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in PYTHON_BLOCK.finditer(text):
        # Padded, so that a traceback gives the page's own line numbers.
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], str(page), "exec"), names)


@pytest.mark.parametrize(
    "names",
    [Settings.model_fields, read_presets(), treewise.__all__, treewise.nn.__all__],
    ids=["settings", "presets", "treewise", "treewise.nn"],
)
def test_every_name_is_in_the_manual(names):
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_every_command_and_flag_is_in_the_manual():
    root = get_command(app)
    assert [name for name in root.commands if f"treewise {name} " not in MANUAL] == []
    flags = {
        flag
        for command in (root, *root.commands.values())
        for parameter in command.params
        for flag in (*parameter.opts, *parameter.secondary_opts)
        if flag.startswith("--")
    }
    assert "--model" in flags
    assert flags - set(re.findall(r"--\w[\w-]*", MANUAL)) == set()


def test_the_results_page_holds_what_the_runs_recorded():
    page = PAGE.read_text("utf-8")
    assert set(re.findall(r"<!-- table: (\S+) -->", page)) == set(TABLES)
    assert with_tables(page) == page, "run python -m recipes.tables"
