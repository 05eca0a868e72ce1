"""`--skip-bad-rows`."""

import json

import pytest

from tests.toy import toy_pairs

BAD_ROWS = [
    '{"premise": "A dog runs."',
    '{"premise": "", "hypothesis": "A dog runs.", "label": "neutral"}',
    '{"premise": "A dog runs.", "hypothesis": "A dog runs."}',
]


@pytest.fixture
def damaged(write):
    good = list(map(json.dumps, toy_pairs()))
    return write("damaged.jsonl", "\n".join([*good[:4], *BAD_ROWS, *good[4:]]))


def test_training_stops_before_it_starts_unless_told_to_skip(run, damaged, tmp_path):
    command = ("train", "--train", damaged, "--output", tmp_path / "model", "--epochs", 1)
    status, _, err = run(*command)
    assert (status, (tmp_path / "model").exists()) == (2, False)
    assert "line 5" in err
    assert "--skip-bad-rows" in err
    status, _, err = run(*command, "--skip-bad-rows")
    assert status == 0
    assert "bad rows skipped: 3" in err
    assert "120 rows" in err


def test_a_report_counts_what_it_skipped(run, damaged, pairs_file, tiny_folder):
    options = ("--model", tiny_folder, "--json")
    assert run("evaluate", damaged, *options).status == 2
    report = json.loads(run("evaluate", damaged, *options, "--skip-bad-rows").out)
    assert report == json.loads(run("evaluate", pairs_file, *options).out) | {"skipped": 3}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("premise,hypothesis\na,b\n", "no row of the file can be used"),
        ("premise,hypothesis,label\na,b,neutral\na,b,0\n", "--labels"),
    ],
)
def test_a_misunderstood_file_is_never_skipped(run, write, tiny_folder, content, cause):
    file = write("data.csv", content)
    status, _, err = run("evaluate", file, "--model", tiny_folder, "--skip-bad-rows")
    assert status == 2
    assert cause in err
