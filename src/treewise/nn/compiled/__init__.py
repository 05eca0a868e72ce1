"""The CPU's fast path: torch does the matrix products, and Numba all that lies between them.

The int8 encoder is the exception: it is traced whole, products and all.
Each module here has a portable twin in plain torch, which the tests hold it to. Only this file
may be imported eagerly, since Numba takes half a second to load and several to compile once.
"""

import torch
from torch import Tensor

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
        and not torch._C._are_functorch_transforms_active()
    )
