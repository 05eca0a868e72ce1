"""The int8 encoder against the plain one."""

import pytest
import torch
from torch import nn
from torch.nn.functional import gelu

from treewise.nn.compiled import deberta, deberta_kernels, instructions
from treewise.nn.compiled.tracing import Program, call, loop
from treewise.nn.int8 import quantise
from treewise.nn.transformer import OWN_DEBERTA, Pieces, TransformerWords

CONFIG = {
    "model_type": OWN_DEBERTA,
    "vocab_size": 50,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "position_buckets": 16,
    "max_position_embeddings": 64,
    "layer_norm_eps": 1e-7,
    "hidden_dropout_prob": 0.1,
}
# Around each tile's edges, past the last bucket, and past what is encoded at once.
LENGTHS = [1, 2, 5, 6, 7, 8, 9, 15, 16, 17, 33, 150, 3]


@pytest.fixture(params=instructions.FASTEST_FIRST, ids=lambda each: each.name)
def chosen(request, monkeypatch):
    each, available = request.param, instructions.available()
    if each.name == "AVX-VNNI" and instructions.FASTEST_FIRST[0] in available:
        each = each._replace(features=available[0].features)  # which has the same, spelt otherwise
    elif each not in available:
        pytest.skip(f"the processor lacks {each.name}")
    monkeypatch.setattr(instructions, "available", lambda: (each,))
    return each


def make_words(**changes):
    torch.manual_seed(0)
    words = TransformerWords(CONFIG | changes, int8=True).eval()
    with torch.no_grad():
        for weight in words.parameters():
            if weight.dim() == 2:  # large enough that attention is far from even
                weight.copy_(torch.mul(*quantise(2 * weight)))
            else:
                weight += 0.1 * torch.randn_like(weight)
    return words


def random_rows(lengths):
    return [torch.randint(CONFIG["vocab_size"], (length,)) for length in lengths]


def read(words, rows, *, plain=False):
    """Each piece is a word of its own."""
    mask = nn.utils.rnn.pad_sequence([row >= 0 for row in rows], batch_first=True)
    places = mask.flatten().nonzero()[:, 0]
    ids = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    with torch.set_grad_enabled(plain):
        assert words.runs_in_int8() != plain
        return words(Pieces(ids, mask, None, places, torch.arange(len(places))), len(places))


def assert_near_plain(words, rows):
    fast, plain = read(words, rows), read(words, rows, plain=True)
    assert ((fast - plain).norm(dim=1) / plain.norm(dim=1)).max() < 0.025


@pytest.mark.parametrize("n_heads", [2, 4])
def test_every_token_is_near_the_plain_encoders(chosen, n_heads):
    assert_near_plain(make_words(num_attention_heads=n_heads), random_rows(LENGTHS))


def test_a_row_is_the_same_to_the_bit_in_any_batch(chosen):
    words, rows = make_words(), random_rows(LENGTHS)
    alone = [read(words, [row]) for row in rows]
    assert torch.equal(read(words, rows), torch.cat(alone))
    assert torch.equal(read(words, rows[::-1]), torch.cat(alone[::-1]))


@pytest.mark.parametrize("n_threads", [2, 3, 4])
def test_threads_that_share_a_batch_change_no_bit(chosen, monkeypatch, n_threads):
    words, rows = make_words(num_attention_heads=4), random_rows(LENGTHS * 9)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    alone = [read(words, rows), read(words, rows[11:12])]
    monkeypatch.setattr(torch, "get_num_threads", lambda: n_threads)
    assert torch.equal(read(words, rows), alone[0])
    assert torch.equal(read(words, rows[11:12]), alone[1])


def test_it_follows_changes_to_the_weights(chosen):
    words, rows = make_words(), random_rows([9])
    read(words, rows)
    with torch.no_grad():
        words.encoder.layers[0].merge.weight.neg_()
    assert_near_plain(words, rows)


def test_it_takes_weights_that_were_made_in_inference_mode(chosen):
    rows = random_rows([9])
    expected = read(make_words(), rows)
    with torch.inference_mode():
        assert torch.equal(read(make_words(), rows), expected)


@torch.no_grad()
def test_the_plain_path_serves_all_else(monkeypatch):
    assert not TransformerWords(CONFIG).eval().runs_in_int8()
    assert not make_words().train().runs_in_int8()
    assert not make_words().double().runs_in_int8()
    assert not make_words(hidden_size=40).runs_in_int8()
    assert not make_words(num_attention_heads=16).runs_in_int8()
    monkeypatch.setattr(instructions, "available", tuple)
    assert not make_words().runs_in_int8()


@torch.no_grad()
def test_code_that_llvm_refuses_leaves_the_plain_path(chosen, monkeypatch, caplog):
    unknown = chosen._replace(add_products=lambda *terms: call("llvm.sin.v8i32", terms[0]))
    monkeypatch.setattr(deberta, "_instructions_for", lambda sizes: unknown)
    assert not make_words().runs_in_int8()
    assert "plain torch" in caplog.text


@pytest.mark.parametrize(
    ("capabilities", "expected"),
    [
        ("avx2 fma3 avx512_f avx512_bw avx512_vl avx512_vnni", ["AVX-512 VNNI", "AVX2"]),
        ("avx2 fma3 avx_vnni", ["AVX-VNNI", "AVX2"]),
        ("neon dot", ["NEON"]),
        ("neon", []),
        ("avx fma3", []),
    ],
)
def test_a_processor_gets_only_its_own_instructions(capabilities, expected, monkeypatch):
    has = {"avx2": False, "dot": False} | dict.fromkeys(capabilities.split(), True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: has)
    assert [each.name for each in instructions.available.__wrapped__()] == expected


def test_gelu_and_exp_are_close_to_torchs(chosen):
    def apply(table):
        for k in loop(0, 4096, chosen.lanes):
            for row, function in enumerate((deberta_kernels.gelu, deberta_kernels.exp)):
                table.store(function(table.load(row, k, lanes=chosen.lanes)), row, k)

    table = torch.stack([torch.linspace(-30, 30, 4096), torch.linspace(-60, 0, 4096)])
    expected = gelu(table[0]), table[1].exp()
    Program(apply, (table,), chosen.features.split())(table)
    torch.testing.assert_close(table[0], expected[0], atol=2e-4, rtol=1e-4)
    torch.testing.assert_close(table[1], expected[1], atol=2e-5, rtol=0)


def test_the_largest_bytes_are_multiplied_exactly(chosen):
    """AVX2's own product of bytes saturates."""

    def multiply(table):
        table.store(chosen.add_products(*(table.load(i, lanes=chosen.lanes) for i in range(3))), 0)

    codes = torch.tensor([0, 255, 128, 1]).repeat_interleave(8).repeat(2) + chosen.least_code
    weights = torch.tensor([127, -127]).repeat_interleave(4).repeat(8)
    table = torch.stack([0 * codes, codes, weights]).to(torch.int8).view(torch.int32)
    Program(multiply, (table,), chosen.features.split())(table)
    expected = (codes * weights).view(-1, 4).sum(1)
    assert table[0, : chosen.lanes].tolist() == expected[: chosen.lanes].tolist()
