import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from tests.toy import toy_pairs, train_tiny, with_parses, write_jsonl
from treewise.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# These train networks, wait on pipes, or run whole models from end to end.
SLOW = (
    "tests/cli/",
    "tests/data/test_pipes.py",
    "tests/documents/",
    "tests/judging/test_fallback.py",
    "tests/logic/test_scopes.py",
    "tests/logic/test_traps.py",
    "tests/model/test_hugging_face.py",
    "tests/render/test_pictures.py",
    "tests/server/",
    "tests/test_default_model.py",
    "tests/test_docs.py",
    "tests/test_real_text.py",
    "tests/test_sklearn.py",
    "tests/training/",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW) or {"corpora", "browser"}.intersection(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("TREEWISE_DATA"):
        pytest.skip("set TREEWISE_DATA to the folder of corpora")
    return Path(os.environ["TREEWISE_DATA"])


@pytest.fixture(scope="session")
def pairs_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("data") / "pairs.jsonl", with_parses(toy_pairs()))


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory, pairs_file):
    """A trained model that tests must not change."""
    folder = tmp_path_factory.mktemp("models") / "tiny"
    train_tiny(pairs_file, folder, epochs=2)
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command in this process, which saves importing torch each time."""

    def run(*arguments, stdin=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["treewise", *map(str, arguments)])
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())))
        )
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code, *capsys.readouterr())

    return run
