"""A pipe's rows come out as they arrive. A test that waited for more would hang."""

import os
import threading

import pytest

from tests.data.test_binary_files import parquet
from tests.data.test_reader import ARRAY, CSV, JSONL, ROWS, TSV, contents
from treewise.data.reader import read_in_bursts
from treewise.data.source import make_source

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows cannot poll a pipe")


@pytest.fixture
def pipe():
    """The writing end, and the bursts that are read from the other."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb", buffering=0) as writer:
        watchdog = threading.Timer(60, writer.close)
        watchdog.start()
        yield writer, read_in_bursts(make_source(f"/dev/fd/{reading}"), 2, most=100)
        watchdog.cancel()
    os.close(reading)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize("content", [JSONL, CSV, TSV, TSV.partition("\n")[2]])
def test_a_row_comes_out_before_the_next_is_whole(pipe, content, ending):
    writer, bursts = pipe
    *first, last = (line + ending for line in content.splitlines())
    for sent, row in zip(["".join(first) + last[:2], last[2:]], ROWS, strict=True):
        writer.write(sent.encode())
        assert contents(next(bursts)) == [row]
    assert not writer.closed


def test_rows_that_have_arrived_come_out_together(pipe):
    writer, bursts = pipe
    writer.write(b"s1,s2\n" + b"a,b\n" * 250)
    assert [len(next(bursts)) for _ in range(3)] == [100, 100, 50]


def test_what_follows_plain_ascii_is_utf_8(pipe, caplog):
    writer, bursts = pipe
    for text in ("a", "café"):
        writer.write(f'{{"s1": "{text}", "s2": "b"}}\n'.encode())
        assert contents(next(bursts)) == [(text, "b")]
    assert caplog.messages == []


def test_a_title_may_come_long_before_its_table(pipe, caplog):
    writer, bursts = pipe
    writer.write(b"Checked pairs\n")
    threading.Timer(0.5, writer.write, [CSV.encode()]).start()
    assert contents(next(bursts))[0] == ROWS[0]
    assert "read line 2 as the header" in caplog.text


@pytest.mark.parametrize(
    "content",
    [CSV.encode("utf-16"), CSV.rstrip().encode(), f"\n{ARRAY}".encode(), parquet(ROWS)],
    ids=["utf-16", "no last break", "array", "parquet"],
)
def test_a_pipe_gives_the_rows_of_a_file(pipe, content):
    writer, bursts = pipe
    writer.write(content)
    threading.Timer(0.2, writer.close).start()
    assert contents(row for burst in bursts for row in burst) == ROWS
