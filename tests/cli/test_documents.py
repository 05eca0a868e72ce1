"""The commands for documents, on cases so clear that the bundled model cannot waver."""

import json
import os
import re
from dataclasses import replace

import docx
import pytest

from tests.reading.files import SAVED
from treewise import Model

OLD = "# Kennel\n\nAll dogs are allowed. We shall receive guests daily.\n"
NEW = "# Kennel\n\nNo dogs are allowed. We must receive guests daily.\n\nTea costs <b>$2 \x1b[2J.\n"


@pytest.fixture
def files(write):
    return write("old.txt", OLD), write("new.txt", NEW)


def test_diff_prints_changes_and_folds_rewordings(run, files):
    status, out, _ = run("diff", *files)
    assert status == 0
    assert "2 changes to read: 1 changed, 1 added." in out
    assert "  - [All] dogs are allowed.\n  + [No] dogs are allowed." in out
    assert "\x1b" not in out
    assert "shall" not in out
    assert "[shall]" in run("diff", *files, "--all").out


def test_diff_as_json(run, files):
    changed, added, reworded = json.loads(run("diff", *files, "--json").out)["changes"]
    assert [c["relation"] for c in (changed, added, reworded)] == [
        "conflicting",
        "added",
        "equivalent",
    ]
    span = {"text": "No dogs are allowed.", "start": 10, "end": 30, "line": 3}
    assert changed["new"].items() >= (span | {"file": str(files[1])}).items()
    assert added["old"] is None
    assert all(c.keys() >= {"confidence", "source", "reason"} for c in (changed, added, reworded))


@pytest.mark.parametrize(
    ("kinds", "status"), [("changed", 3), ("removed,added", 3), ("removed", 0), ("addded", 2)]
)
def test_fail_on(run, files, kinds, status):
    assert run("diff", *files, "--fail-on", kinds).status == status


def test_a_page_keeps_text_as_text_and_is_written_even_when_the_command_fails(run, files, tmp_path):
    page = tmp_path / "page.html"
    for command in (["diff"], ["check", "--source"], ["conflicts"]):
        arguments = [files[0], *["--claims"] * (command[0] == "check"), files[1]]
        assert run(*command, *arguments, "--output", page, "--fail-on", "any").status == 3
        html = page.read_text("utf-8")
        assert "<details" in html
        assert "<b>$2" not in html
        assert command == ["conflicts"] or "&lt;b&gt;$2" in re.sub("</?mark[^>]*>", "", html)


def test_fail_on_an_effect(run, files, monkeypatch):
    compare = Model.diff

    def stricter(*arguments, **options):
        found = compare(*arguments, **options)
        return replace(found, changes=[replace(found.changes[0], effect="stricter")])

    monkeypatch.setattr(Model, "diff", stricter)
    assert run("diff", *files, "--fail-on", "looser,stricter").status == 3
    assert run("diff", *files, "--fail-on", "looser").status == 0


def test_the_suffix_chooses_the_format(run, files, tmp_path):
    status, out, _ = run("diff", *files, "--output", tmp_path / "a.MD", "--json")
    assert (status, len(json.loads(out)["changes"])) == (0, 3)
    assert "\n+ [No] dogs are allowed.\n" in (tmp_path / "a.MD").read_text("utf-8")
    assert run("diff", *files, "--output", tmp_path / "a.out").status == 0
    assert (tmp_path / "a.out").read_text("utf-8").startswith("<!doctype html>")
    assert run("diff", files[0], "-", "--output", tmp_path / "a.docx", stdin=NEW).status == 0
    assert "No" in docx.Document(tmp_path / "a.docx").element.xpath("//w:ins//w:t/text()")


def test_a_redline_of_word_files_keeps_their_tables(run, tmp_path):
    saved = SAVED / "mooring.libreoffice.docx"
    assert run("diff", saved, saved, "--output", tmp_path / "a.docx").status == 0
    assert len(docx.Document(tmp_path / "a.docx").tables) == len(docx.Document(saved).tables) > 0


@pytest.fixture
def folders(tmp_path, write):
    for side, text, accented in (("old", OLD, "caf\xe9"), ("new", NEW, "cafe\u0301")):
        for inner in ("rules", ".git"):
            (tmp_path / side / inner).mkdir(parents=True)
            write(f"{side}/{inner}/kennel.md", text)
        write(f"{side}/{accented}.png", b"\0\1")
    write("old/<i>gone.txt", "")
    return tmp_path / "old", tmp_path / "new"


def test_folders_are_paired_by_name(run, folders):
    status, out, _ = run("diff", *folders, "--json", "--fail-on", "removed")
    files = json.loads(out)["files"]
    assert [(file["name"], file["status"]) for file in files] == [
        ("<i>gone.txt", "removed"),
        ("caf\xe9.png", "identical"),
        ("rules/kennel.md", "different"),
    ]
    assert (status, len(files[2]["diff"]["changes"]), ".git" in out) == (3, 3, True)


@pytest.mark.parametrize("name", [None, "a.md", "a.html"])
def test_every_report_of_folders_names_what_it_could_not_read(run, folders, write, name):
    write("old/broken.docx", b"PK\3\4 a")
    write("new/broken.docx", b"PK\3\4 b")
    os.mkfifo(folders[1] / "pipe")
    (folders[1] / "rules" / "up").symlink_to(folders[1])
    output = name and folders[0].parent / name
    status, out, err = run("diff", *folders, *["--output", output] * bool(name))
    report = output.read_text("utf-8") if output else out
    assert (status, "2 of 5 files could not be read" in err) == (2, True)
    assert "5 files: 1 changed, 1 added, 1 removed, 1 not read, 1 identical." in report
    assert all(words in " ".join(report.split()) for words in ("as a Word file", "dogs are"))
    assert name != "a.html" or "<i>gone" not in report


def test_what_folders_cannot_do_is_said(run, folders, files):
    for arguments, cause in (
        ([*folders, "--output", folders[0].parent / "a.docx"], "a redline is of two files"),
        ([*folders, "--output", folders[1] / "rules/kennel.md"], "which is compared"),
        ([folders[0], files[1]], "give two files or two folders"),
    ):
        status, _, err = run("diff", *arguments)
        assert (status, cause in err) == (2, True)


def test_the_output_cannot_be_an_input(run, files):
    assert run("diff", *files, "--output", files[0]).status == 2
    assert files[0].read_text() == OLD


def test_check_quotes_its_evidence(run, files):
    result = json.loads(run("check", "--source", files[0], "All dogs are allowed.", "--json").out)
    assert result["verdict"] == "supported"
    assert result["claims"][0]["evidence"][0]["text"] == "All dogs are allowed."
    status, out, _ = run("check", "--source", files[0], "No dogs are allowed.")
    assert status == 0
    assert "CONTRADICTED  [No] dogs are allowed." in out


def test_check_takes_rows_and_a_faulty_one_keeps_its_place(run, write):
    rows = "id,source,claim\n1,All dogs bark.,No dogs bark.\n2,,Cats nap.\n3,Cats nap.,Cats nap.\n"
    status, out, err = run("check", "--input", write("rows.csv", rows))
    results = list(map(json.loads, out.splitlines()))
    assert [(r["id"], r.get("verdict")) for r in results] == [
        ("1", "contradicted"),
        ("2", None),
        ("3", "supported"),
    ]
    assert (status, "line 3" in err) == (2, True)


@pytest.mark.parametrize(
    "arguments", [["Cats nap."], ["--source", "a.md"], ["--input", "a.csv", "Cats nap."]]
)
def test_check_says_what_it_needs(run, arguments):
    status, _, err = run("check", *arguments)
    assert (status, "--input" in err) == (2, True)


def test_conflicts_names_both_files(run, files):
    (conflict,) = json.loads(run("conflicts", *files, "--json").out)["conflicts"]
    assert [conflict[side]["file"] for side in ("first", "second")] == list(map(str, files))
    assert run("conflicts", files[0], "--fail-on", "conflict").status == 0


def test_compare_takes_rows(run, write):
    rows = write("rows.csv", "id,first,second\n7,All dogs bark.,No dogs bark.\n")
    result = json.loads(run("compare", "--input", rows).out)
    assert (result["id"], result["relation"]) == ("7", "conflicting")


@pytest.mark.parametrize("command", ["compare", "predict"])
def test_names_of_files_given_as_texts_are_refused(run, files, command):
    status, out, err = run(command, *files)
    assert (status, out, "treewise diff" in err) == (2, "", True)
    assert run(command, "Cats nap.", "Cats nap " * 100).err == ""
