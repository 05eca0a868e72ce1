"""The CPU's fast path: torch does the matrix products, and Numba all that lies between them.

The int8 encoder is the exception: it is traced whole, products and all.
Each module here has a portable twin in plain torch, which the tests hold it to. Only this file
may be imported eagerly, since Numba takes half a second to load and several to compile once.

Numba renews its cache only when a kernel's own file changes, so delete `__pycache__` after editing
what the kernels share.
"""

import logging
from functools import cache

import torch
from torch import Tensor

logger = logging.getLogger(__name__)

# A smaller batch takes a few milliseconds either way, so one prediction never waits for Numba.
MIN_ROWS = 256


def suits(rows: Tensor, min_rows: int | None = None) -> bool:
    """Whether to use the compiled path for a batch of `(n_rows, ...)`."""
    return (
        len(rows) >= (MIN_ROWS if min_rows is None else min_rows)
        and rows.device.type == "cpu"
        and rows.dtype in (torch.float32, torch.float64)
        and not torch.is_autocast_enabled("cpu")
        and not torch.compiler.is_compiling()
        and not _is_transformed()
        and may_run_new_code()
    )


class _Probe(torch.autograd.Function):
    """Like the kernels' functions, it has no rules for `torch.func`."""

    @staticmethod
    def forward(context: object) -> None:
        return None


def _is_transformed() -> bool:
    """Whether this runs under `torch.func.grad`, `vmap` or the like, which refuse the probe."""
    try:
        _Probe.apply()
    except RuntimeError:
        return True
    return False


@cache
def may_run_new_code() -> bool:
    """A hardened system, such as systemd's `MemoryDenyWriteExecute`, would end the process."""
    try:
        from llvmlite.binding import check_jit_execution

        check_jit_execution()
    except (ImportError, OSError):
        # oneDNN writes code too, and would fail in GELU.
        torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
        logger.info("Running in plain torch, which is slower: LLVM cannot run here")
        return False
    return True
