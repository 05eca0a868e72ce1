"""Several processes, several threads, half precision and GPUs."""

import json
import subprocess
import sys

import pytest
import torch
from torch.testing import assert_close

import treewise
import treewise.nn
from tests.toy import TINY, toy_pairs, train_tiny, write_jsonl
from treewise.errors import ConfigError
from treewise.model import batching, predictor
from treewise.model.devices import choose_device
from treewise.model.folder import read_tensors
from treewise.training import trainer

PAIRS = [(row["premise"], row["hypothesis"]) for row in toy_pairs()]
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def train_in_two_processes(arguments, settings):
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command += ["-m", "treewise", "train", *arguments]
    command += [f"--set={key}={value}" for key, value in settings.items()]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stderr
    return finished


def test_two_processes_find_the_gradient_of_one_and_write_one_folder(pairs_file, tmp_path):
    # One step, unclipped and with nothing random, leaves a tenth of the gradient in Adam's state.
    settings = TINY | {"batch_size": 1000, "clip_norm": 1e9, "dropout": 0}
    train_tiny(pairs_file, tmp_path / "one", dev=pairs_file, preset="attentive-tree", set=settings)
    train = ["--train", pairs_file, "--dev", pairs_file, "--json"]
    train += ["--preset", "attentive-tree", "--epochs", "1", "--output", tmp_path / "two"]
    finished = train_in_two_processes(train, settings)

    assert json.loads(finished.stdout)["output"] == str(tmp_path / "two")
    assert finished.stderr.count("Epoch 1:") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "two"]
    one, two = (read_tensors(tmp_path / n / "checkpoint.safetensors")[0] for n in ("one", "two"))
    gradients = [name for name in one if name.endswith("/exp_avg")]
    assert len(gradients) > 20
    for name in gradients:
        assert_close(two[name], one[name], rtol=0, atol=1e-3 * float(one[name].abs().max()) + 1e-9)
    alone, together = (
        json.loads((tmp_path / n / "metrics.jsonl").read_text()) for n in ("one", "two")
    )
    assert together | {"seconds": 0} == pytest.approx(alone | {"seconds": 0}, abs=1e-3)


def test_two_processes_train_tasks_that_leave_weights_unused(pairs_file, tmp_path):
    # Texts of one word make no merge, and each batch leaves out the other task's classifier.
    moods = 10 * [{"text": "Great", "label": "good"}, {"text": "Awful", "label": "bad"}]
    tasks = {"nli": pairs_file, "mood": write_jsonl(tmp_path / "moods.jsonl", moods)}
    files = [f"--{use}={path}::task={t}" for t, path in tasks.items() for use in ("train", "dev")]
    settings = TINY | {"learning_rate": 0.02, "guide_weight": 0.1, "batch_norm": "false"}
    train_in_two_processes([*files, "--epochs=4", "--output", tmp_path / "model"], settings)
    assert treewise.load(tmp_path / "model", task="mood").evaluate(moods).accuracy == 1


def test_batches_on_several_threads_give_the_vectors_of_one(tiny_folder, monkeypatch):
    model, texts = treewise.load(tiny_folder), [text for pair in PAIRS for text in pair]
    expected, n_threads = model.encode(texts), torch.get_num_threads()
    monkeypatch.setattr(batching, "TOKENS_PER_BATCH", 1)
    torch.set_num_threads(3)
    try:
        assert_close(model.encode(texts), expected, atol=1e-5, rtol=0)
        model.predict(PAIRS[:1])
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(n_threads)


@pytest.mark.parametrize("preset", ["latent-100d", "attentive-tree", "bilstm-attention"])
def test_every_slot_runs_in_bfloat16(preset, pairs_file, tmp_path, monkeypatch):
    """On the CPU, which stands in for a GPU's autocast."""
    for module in (trainer, predictor):
        monkeypatch.setattr(module, "mixed_precision", lambda _, **__: torch.autocast("cpu"))
    rough = train_tiny(pairs_file, tmp_path, preset=preset).encode([PAIRS[0][0]])
    monkeypatch.undo()
    assert_close(rough, treewise.load(tmp_path).encode([PAIRS[0][0]]), atol=0.05, rtol=0)


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "mps:1", 0])
def test_an_unknown_or_absent_device_is_named(name):
    with pytest.raises(ConfigError, match="--device"):
        treewise.load(device=name)


def test_apples_gpu_is_taken_only_by_name(monkeypatch):
    monkeypatch.setattr(torch.mps, "device_count", lambda: 1)
    assert choose_device("mps").type == "mps" != choose_device("auto").type


@needs_cuda
@pytest.mark.parametrize("preset", ["latent-100d", "attentive-tree"])
def test_a_model_trains_and_resumes_on_a_gpu_and_opens_on_a_cpu(preset, pairs_file, tmp_path):
    train_tiny(pairs_file, tmp_path, preset=preset, device="cuda")
    model = train_tiny(pairs_file, tmp_path, preset=preset, device="auto", epochs=3, resume=True)
    for there, here in zip(
        model.predict(PAIRS), treewise.load(tmp_path).predict(PAIRS), strict=True
    ):
        assert there.probabilities == pytest.approx(here.probabilities, abs=0.1)
    assert model.explain(*PAIRS[0]).trees


@needs_cuda
def test_a_gpu_finds_the_gradients_of_a_cpu():
    layer, leaves = treewise.nn.GumbelTreeLSTM(8, 8).double(), torch.randn(20, 8).double()
    noise, results = torch.randn(3, 12, 12).double(), []
    for device in ("cpu", "cuda"):
        trees = layer.to(device)(
            leaves.to(device), torch.tensor([12, 1, 7]), noise=noise.to(device)
        )
        results.append(torch.autograd.grad(trees.states.square().sum(), list(layer.parameters())))
    assert_close(*results, check_device=False)
