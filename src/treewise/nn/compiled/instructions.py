"""The processors' ways to multiply bytes. Each gives the exact sum."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
from llvmlite import ir

from treewise.nn.compiled.tracing import BYTE, INT, Number, call, constant

BYTES_PER_LANE = 4
_SHORT = ir.IntType(16)
_LLVMS_NAMES = {"fma3": "fma", "dot": "dotprod"}


class Instructions(NamedTuple):
    """
    Attributes:
        features: What the processor must have, in LLVM's terms.
        lanes: How many 32-bit numbers a register holds.
        tile_rows: With `tile_vectors`, the most sums that leave registers for their terms.
        least_code: Tokens are rounded to the 256 whole numbers from this one.
        add_products: Adds to each lane of a sum the four products of a token's and weights' bytes.
    """

    name: str
    features: str
    lanes: int
    tile_rows: int
    tile_vectors: int
    least_code: int
    add_products: Callable[[Number, Number, Number], Number]

    @property
    def tile_columns(self) -> int:
        return self.tile_vectors * self.lanes


def _in_one_step(total: Number, codes: Number, weights: Number) -> Number:
    return call(f"llvm.x86.avx512.vpdpbusd.{32 * total.lanes}", total, codes, weights)


def _by_pairs(total: Number, codes: Number, weights: Number) -> Number:
    """With its sign moved to the weight a code is at most 128, so two products fit in 16 bits."""
    codes, weights = (x.cast("bitcast", BYTE, 32) for x in (codes, weights))
    sizes, signed = (call("llvm.x86.avx2.psign.b", x, codes) for x in (codes, weights))
    pairs = call("llvm.x86.avx2.pmadd.ub.sw", sizes, signed, result=ir.VectorType(_SHORT, 16))
    ones = constant(_SHORT, *[1] * 16)
    return total + call("llvm.x86.avx2.pmadd.wd", pairs, ones, result=ir.VectorType(INT, 8))


def _on_arm(total: Number, codes: Number, weights: Number) -> Number:
    codes, weights = (x.cast("bitcast", BYTE, 16) for x in (codes, weights))
    return call("llvm.aarch64.neon.sdot.v4i32.v16i8", total, codes, weights)


FASTEST_FIRST = (
    Instructions("AVX-512 VNNI", "avx512f avx512bw avx512vl avx512vnni", 16, 6, 4, 0, _in_one_step),
    Instructions("AVX-VNNI", "avx2 fma avxvnni", 8, 6, 2, 0, _in_one_step),
    Instructions("AVX2", "avx2 fma", 8, 4, 2, -128, _by_pairs),
    Instructions("NEON", "neon dotprod", 4, 6, 4, -128, _on_arm),
)


@cache
def available() -> tuple[Instructions, ...]:
    """Those of this processor, fastest first. Torch is asked, since LLVM cannot tell on ARM."""
    names = (name.replace("_", "") for name, has in torch.cpu.get_capabilities().items() if has)
    features = {_LLVMS_NAMES.get(name, name) for name in names}
    return tuple(each for each in FASTEST_FIRST if features.issuperset(each.features.split()))
