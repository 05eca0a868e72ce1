"""Real signals, pipes and limits, on the command in a process of its own."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import treewise
from tests.toy import TINY, toy_pairs, train_tiny, write_jsonl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and devices")

EPOCHS = 12
SETTINGS = TINY | {"patience": EPOCHS}
PATIENCE_SECONDS = 300  # only so that a hang ends


def start(*arguments, limits="", **streams):
    """`limits` are options of the shell's `ulimit`."""
    # Under a limit on file size, Python would leave cut-off bytecode for later runs to trip on.
    python = f'ulimit {limits}; exec "$0" -B' if limits else 'exec "$0"'
    script = f'{python} -m treewise "$@"'
    return subprocess.Popen(
        ["bash", "-c", script, sys.executable, *map(str, arguments)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | streams,
        env=os.environ | {"OMP_NUM_THREADS": "1", "PYTHONUNBUFFERED": ""},
        # A shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    _, err = process.communicate(timeout=PATIENCE_SECONDS)
    return process.returncode, err


def training(file, output):
    settings = [part for item in SETTINGS.items() for part in ("--set", "{}={}".format(*item))]
    return "train", "--train", file, "--output", output, "--epochs", EPOCHS, *settings


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def unbroken(pairs_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken") / "model"
    assert finish(start(*training(pairs_file, folder)))[0] == 0
    return folder


def test_a_run_that_is_killed_and_interrupted_resumes_to_the_same_weights(
    pairs_file, unbroken, tmp_path
):
    command, rng = (*training(pairs_file, tmp_path / "model"), "--resume"), random.Random(0)
    for sent, status in [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGKILL, -9)]:
        process = start(*command)
        next(line for line in process.stderr if line.startswith("Epoch") and "loss" in line)
        last = json.loads((tmp_path / "model/metrics.jsonl").read_text().splitlines()[-1])
        time.sleep(rng.random() * min(last["seconds"], 0.2))
        process.send_signal(sent)
        found, err = finish(process)
        assert (found, "Traceback" in err) == (status, False)
        assert len(treewise.load(tmp_path / "model").labels) == 3
    assert finish(start(*command))[0] == 0
    resumed, whole = snapshot(tmp_path / "model"), snapshot(unbroken)
    assert resumed.keys() == whole.keys()
    assert resumed["model.safetensors"] == whole["model.safetensors"]


@pytest.mark.parametrize("n_renamed", [0, 1, 4])
def test_a_save_that_stops_halfway_leaves_a_model_that_resumes(
    pairs_file, tmp_path, monkeypatch, n_renamed
):
    """The moment that a random kill would seldom hit."""
    train_tiny(pairs_file, whole := tmp_path / "whole", epochs=2)
    train_tiny(pairs_file, broken := tmp_path / "broken")
    replace, allowed = Path.replace, iter([True] * n_renamed)
    with monkeypatch.context() as patch:
        patch.setattr("shutil.rmtree", lambda *_, **__: None)
        patch.setattr(Path, "replace", lambda *a: replace(*a) if any(allowed) else sys.exit())
        with pytest.raises(SystemExit):
            train_tiny(pairs_file, broken, epochs=2, resume=True)
    assert len(treewise.load(broken).labels) == 3
    train_tiny(pairs_file, broken, epochs=2, resume=True)
    assert snapshot(broken)["model.safetensors"] == snapshot(whole)["model.safetensors"]


def test_with_no_room_to_write_the_earlier_model_and_output_stay(pairs_file, tmp_path):
    train_tiny(pairs_file, folder := tmp_path / "model")
    (output := folder / "answers.jsonl").write_text("earlier")
    before = snapshot(folder)
    for command in [
        (*training(pairs_file, folder), "--overwrite"),
        ("predict", "--model", folder, "--input", pairs_file, "--output", output),
    ]:
        status, err = finish(start(*command, limits="-f 8"))
        assert (status, "cannot write" in err, "Traceback" in err) == (2, True, False)
        assert snapshot(folder) == before


def test_a_full_standard_output_is_one_error(tiny_folder, pairs_file):
    with Path("/dev/full").open("w") as full:
        status, err = finish(start("evaluate", pairs_file, "--model", tiny_folder, stdout=full))
    assert (status, err) == (2, "error: cannot write standard output: No space left on device\n")


def test_a_closed_pipe_ends_quietly(tiny_folder, tmp_path):
    many = write_jsonl(tmp_path / "many.jsonl", toy_pairs() * 50)
    process = start("predict", "--model", tiny_folder, "--input", many)
    assert "label" in process.stdout.readline()
    process.stdout.close()
    assert finish(process) == (1, "")


def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(tiny_folder, write):
    caps = "-d 2000000 -t 60"  # kilobytes, and seconds on the processor
    status, err = finish(
        start("predict", "--model", tiny_folder, "--input", "/dev/zero", limits=caps)
    )
    assert (status, "line 1: longer than the limit" in err) == (2, True)

    trees = ["(2 a)", "(2 " * 10**6 + "a" + ")" * 10**6, "(2 " + "a " * 4 * 10**6 + ")"]
    deep = write("trees.txt", "\n".join([*trees, "(2 a " * 9000 + ")" * 9000]))
    process = start("parse", "--json", "--model", tiny_folder, "--input", deep, limits=caps)
    out, _ = process.communicate(timeout=PATIENCE_SECONDS)
    causes = ["brackets", "nest deeper", "characters", "9,000 tokens"]
    assert process.returncode == 2
    assert all(cause in line for cause, line in zip(causes, out.splitlines(), strict=True))


def test_lines_are_answered_as_they_come_and_a_burst_is_too(tiny_folder):
    process = start("predict", "--model", tiny_folder, "--input", "-", stdin=subprocess.PIPE)
    watchdog = threading.Timer(PATIENCE_SECONDS, process.kill)
    watchdog.start()
    try:
        for ids in ([1], [2], range(3, 200)):
            process.stdin.write("".join(json.dumps(toy_pairs()[0] | {"id": n}) + "\n" for n in ids))
            process.stdin.flush()
            assert [json.loads(process.stdout.readline())["id"] for _ in ids] == list(ids)
    finally:
        watchdog.cancel()
    assert finish(process) == (0, "")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, -15), (signal.SIGINT, 130)])
def test_a_signal_leaves_no_unfinished_file(tiny_folder, write, tmp_path, sent, status):
    output = write("answers.jsonl", "earlier")
    command = ("predict", "--model", tiny_folder, "--input", "-", "--output", output)
    process = start(*command, stdin=subprocess.PIPE)
    while not any(tmp_path.glob(".*.partial")):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(sent)
    assert finish(process) == (status, "")
    assert snapshot(tmp_path) == {"answers.jsonl": b"earlier"}


@pytest.mark.parametrize("module", ["treewise.results", "typer", "numpy"])
def test_ctrl_c_during_an_import_is_quiet(module):
    script = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, details):
    if event == "import" and details[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("treewise", run_name="__main__")
"""
    command = [sys.executable, "-c", script, "predict", "a", "b"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (130, "")
