"""Numba's settings, and the scalar and vector steps that the kernels share."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
import torch
from numba.extending import overload
from numpy.polynomial import Polynomial
from numpy.typing import NDArray
from torch import Tensor

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# A Python number would turn float32 arithmetic into float64. These are exact in both.
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
_OPTIONS: Any = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_STRIP = 32  # rows that are transposed together, so that they stay in the cache
_SATURATED = np.float32(9)  # beyond it, tanh rounds to 1 in float32


def kernel(function: Function) -> Function:
    """A kernel allocates nothing, so Numba need not count references to each row that it takes."""
    options = _OPTIONS | {"nogil": True, "_nrt": False}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # there is nowhere to keep the machine code
        return numba.njit(**options)(function)


def _lambert(depth: int) -> list[tuple[np.float32, ...]]:
    """`tanh(x) / x = 1 / (1 + x² / (3 + x² / (5 + ...)))` as two polynomials in x²."""
    above, below = Polynomial([0.0]), Polynomial([1.0])
    for odd in range(2 * depth - 1, 0, -2):
        above, below = below, odd * below + Polynomial([0, 1]) * above
    return [tuple(np.float32(c / below.coef[0]) for c in p.coef[::-1]) for p in (above, below)]


_ABOVE, _BELOW = _lambert(14)


def tanh(x: Any) -> Any:
    """In float32, a fraction within 5e-7 of it. The C library's own does not vectorise."""
    return math.tanh(x)


@overload(tanh, jit_options=_OPTIONS | {"forceinline": True})
def _tanh(x: Any) -> Any:
    def fraction(x: Any) -> Any:
        x = _SATURATED if x > _SATURATED else x
        x = -_SATURATED if x < -_SATURATED else x
        square, above, below = x * x, ZERO, ZERO
        for index in range(len(_ABOVE)):
            above = above * square + _ABOVE[index]
        for index in range(len(_BELOW)):
            below = below * square + _BELOW[index]
        return x * above / below

    def exact(x: Any) -> Any:
        return math.tanh(x)

    return fraction if x == numba.float32 else exact


@kernel
def activate(gates: Array, n_sigmoids: int) -> None:
    """In place: the sigmoid of a row's first entries, and the tanh of the rest."""
    sigmoids, rest = gates[:n_sigmoids], gates[n_sigmoids:]
    for k in range(len(sigmoids)):
        sigmoids[k] = HALF + HALF * tanh(HALF * sigmoids[k])
    for k in range(len(rest)):
        rest[k] = tanh(rest[k])


@kernel
def dot(a: Array, b: Array) -> Any:
    """Over the length of `a`."""
    total = a.dtype.type(0)
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@kernel
def largest(values: Array) -> Any:
    """Numba's own `max` allocates."""
    best = values[0]
    for value in values:
        best = value if value > best else best
    return best


@kernel
def add(target: Array, source: Array, factor: Any) -> None:
    """Over the length of `source`."""
    for k in range(len(source)):
        target[k] += factor * source[k]


@kernel
def copy(target: Array, source: Array) -> None:
    """Over the length of `target`. Numba's own slice assignment is several times slower."""
    for k in range(len(target)):
        target[k] = source[k]


def transposed(weight: Tensor) -> Tensor:
    """A contiguous copy. A product with few rows is several times slower on a mere view."""
    result = weight.new_empty(weight.shape[::-1])
    _transpose(result.numpy(), weight.detach().contiguous().numpy())
    return result


@kernel
def _transpose(target: Array, source: Array) -> None:
    for start in range(0, len(source), _STRIP):
        strip = source[start : start + _STRIP]
        for column in range(len(target)):
            out = target[column, start : start + _STRIP]
            for row in range(len(strip)):
                out[row] = strip[row, column]


def empty(like: Tensor, *shape: int) -> Tensor:
    """NumPy asks for huge pages, which spares a large table thousands of page faults."""
    return torch.from_numpy(np.empty(shape, np.float32 if like.dtype == torch.float32 else float))
