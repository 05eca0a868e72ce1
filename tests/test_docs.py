"""The manual's examples run, its links work, and it names everything that a user can set."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import treewise
import treewise.nn
from recipes.tables import TABLES, with_tables
from treewise.cli import app
from treewise.training.settings import Settings, read_presets

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
TRANSCRIPT = re.compile(r"^\$ treewise (.*)\n((?:[^$`].*\n|\n)*)", re.MULTILINE)


def run_blocks(page):
    """A page's blocks run in order, and share their names."""
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in PYTHON_BLOCK.finditer(text):
        # Padded, so that a traceback gives the page's own line numbers.
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], str(page), "exec"), names)
    return names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_blocks(page)


def test_the_assertion_and_the_guard_for_answers_work():
    names = run_blocks(ROOT / "docs/check.md")
    names["test_the_answer_is_grounded"]()
    asked = "What does tea cost?", ["Tea costs $4."]
    assert names["guarded"](lambda *_: "Tea costs $4.", *asked) == "Tea costs $4."
    assert "could not confirm" in names["guarded"](lambda *_: "Tea costs $9.", *asked)


@pytest.mark.parametrize(("command", "shown"), TRANSCRIPT.findall(MANUAL))
def test_commands_print_what_the_manual_shows(command, shown, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")  # the width at which the manual shows them
    shutil.copytree(ROOT / "examples", "examples")
    status, out, _ = run(*shlex.split(command))
    assert status == 0
    # A line of three dots stands for lines left out.
    assert re.fullmatch("(?s:.*)".join(map(re.escape, shown.split("...\n"))), out), out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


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


def test_the_tables_hold_what_the_runs_recorded():
    assert set(re.findall(r"<!-- table: (\S+) -->", MANUAL)) == set(TABLES)
    assert with_tables(MANUAL) == MANUAL, "run python -m recipes.tables"
