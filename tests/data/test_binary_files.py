"""Excel workbooks and Parquet."""

import datetime
import gzip
import io
import sys

import openpyxl
import pandas
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treewise
from tests.data.test_reader import ROWS, contents, read, reuses_files
from treewise.errors import ConfigError, InputError

HEADER = ("Premise", "Hypothesis", "Label")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def parquet(rows, names=HEADER):
    return pandas.DataFrame(rows, columns=names).to_parquet()


@pytest.mark.parametrize(
    "content",
    [
        workbook(pairs=[HEADER, *ROWS]),
        workbook(pairs=ROWS),
        workbook(pairs=[["Checked pairs"], [], HEADER, ROWS[0], [None, " "], ROWS[1]]),
        workbook(pairs=[(None, *row) for row in (HEADER, *ROWS)]),
        workbook(notes=[["Made in May"]], blank=[], pairs=[HEADER, *ROWS]),
        parquet(ROWS),
        gzip.compress(parquet(ROWS)),
    ],
    ids=["header", "none", "title", "margin", "other sheets", "parquet", "gzipped"],
)
def test_they_give_the_same_rows_as_text(write, content):
    assert contents(read(write("data", content))) == ROWS


def test_cells_become_text_as_they_are_shown(write):
    cells = [7, 2.5, datetime.date(2026, 5, 1), "two_x000D_\nlines", "a\tb, c"]
    rows = read(write("data.xlsx", workbook(texts=[[cell] for cell in cells])), 1)
    assert [row.texts[0] for row in rows] == ["7", "2.5", "2026-05-01", "two\nlines", "a\tb, c"]


def test_an_error_cell_is_reported(write):
    (row,) = read(write("data.xlsx", workbook(a=[HEADER, ("x", "y", "#N/A")])))
    assert "#N/A" in row.error


def test_a_table_under_other_names_is_not_passed_over(write):
    other = [("left", "right"), ("a", "b")]
    with pytest.raises(InputError, match="data on the sheets 'a', 'b'"):
        read(write("data.xlsx", workbook(a=[HEADER, *ROWS], b=other)))


def test_several_sheets_of_data_need_a_choice(write):
    path = write("data.xlsx", workbook(train=[HEADER, ROWS[0]], test=[HEADER, ROWS[1]]))
    with pytest.raises(InputError, match=r"'train', 'test'.*::sheet=NAME"):
        read(path)
    assert contents(read(f"{path}::sheet=test")) == ROWS[1:]
    with pytest.raises(InputError, match="no sheet 'dev'"):
        read(f"{path}::sheet=dev")
    with pytest.raises(InputError, match="has no sheets"):
        read(f"{write('data.csv', 'text')}::sheet=dev")


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (workbook(a=[HEADER, [], ("a", None, "x"), ROWS[0]]), 3),
        (parquet([("a", None, "x"), ROWS[0]]), 1),
    ],
    ids=["xlsx", "parquet"],
)
def test_a_gap_is_a_faulty_row_in_its_place(run, write, content, place):
    status, out, err = run("predict", "--input", write("data", content))
    assert (status, len(out.splitlines())) == (2, 2)
    assert f"data, row {place}: " in err


@pytest.mark.parametrize(
    "content",
    [workbook(a=[("x", "y"), ("a", "b")]), parquet([("a", "b")], ("x", "y"))],
    ids=["xlsx", "parquet"],
)
def test_unknown_columns_must_be_named(write, content):
    with pytest.raises(InputError, match=r"found x, y.*--columns"):
        read(path := write("data", content))
    assert contents(read(path, columns="premise=y,hypothesis=x")) == [("b", "a")]


@pytest.mark.parametrize(
    ("content", "module", "extra"),
    [(workbook(a=ROWS), "openpyxl", "xlsx"), (parquet(ROWS), "pyarrow.parquet", "parquet")],
    ids=["xlsx", "parquet"],
)
def test_a_missing_extra_is_named(write, monkeypatch, content, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ConfigError, match=rf"pip install .*\[{extra}\]"):
        read(write("data", content))


@reuses_files
@given(
    content=st.sampled_from([workbook(a=[HEADER, *ROWS]), parquet(ROWS)]),
    place=st.integers(5, 5000),
    garbage=st.binary(max_size=8),
)
def test_damage_gives_rows_or_our_own_error(write, content, place, garbage):
    try:
        rows = read(write("data", content[:place] + garbage + content[place + 4 :]))
    except InputError:
        return
    assert all(row.error or row.texts for row in rows)


def test_parquet_reads_only_the_columns_in_use(tiny_folder, tmp_path):
    # Python has no such date, as it has no nanoseconds without pandas.
    columns = {"seen": pyarrow.array([2**62], pyarrow.timestamp("us")), "Team": ["x"]}
    columns |= {name: [cell] for name, cell in zip(HEADER, ROWS[0], strict=True)}
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "data.parquet")
    assert contents(read(path)) == ROWS[:1]
    assert list(treewise.load(tiny_folder).evaluate(path, by=["team"]).breakdown["team"]) == ["x"]


def test_parquet_keeps_the_question_and_spans_of_an_answer(tmp_path):
    record = {"question": "Who?", "contexts": ["Ann ran."], "answer": "Bo.", "spans": [[0, 2]]}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), path := tmp_path / "data")
    (row,) = read(path)
    assert (row.answer, row.spans) == (("Bo.", ("Ann ran.",), "Who?"), [[0, 2]])


def test_newer_error_cells_are_faulty_too(write):
    rows = read(write("data.xlsx", workbook(a=[HEADER, ("#SPILL!", "y"), ("x", "#CALC!")])))
    assert [row.error.split()[-1] for row in rows] == ["#SPILL!", "#CALC!"]
