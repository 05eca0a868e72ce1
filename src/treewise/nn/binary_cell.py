"""The binary Tree-LSTM cell, and its derivative, outside autograd.

A state is `(2, width)`: h, then c. Gates are `(5, width)`: input, left forget, right forget,
output, then the update.
"""

import torch
from torch import Tensor

N_GATES = 5


def apply_cell(gates: Tensor, child_cells: Tensor, out: Tensor) -> None:
    """Activate `(n, 5, width)` gates in place and write the parents to `out`, `(n, 2, width)`.

    `child_cells` is `(n, 2, width)`: the left and the right child's c.
    """
    gates[:, :4].sigmoid_()
    input_gate, forget_left, forget_right, output_gate, update = gates.unbind(1)
    hidden, cell = out.unbind(1)
    torch.mul(input_gate, update.tanh_(), out=cell)
    cell.addcmul_(forget_left, child_cells[:, 0]).addcmul_(forget_right, child_cells[:, 1])
    torch.tanh(cell, out=hidden).mul_(output_gate)


class CellDerivative:
    """The slopes of `n` cell evaluations, worked out once and used for several gradients."""

    def __init__(self, gates: Tensor, child_cells: Tensor, cells: Tensor, weight: Tensor) -> None:
        """Take activated `gates`, the `child_cells` that went in and the `cells` that came out."""
        input_gate, _, _, output_gate, update = gates.unbind(1)
        squashed = cells.tanh()
        self.weight = weight
        self.forget_gates = gates[:, 1:3]
        self.hidden_by_cell = torch.addcmul(output_gate, output_gate * squashed, squashed, value=-1)
        # The output gate's slope is that of h; the other four are slopes of c.
        self.slopes = torch.addcmul(gates, gates, gates, value=-1)
        self.slopes[:, 0].mul_(update)
        self.slopes[:, 1:3].mul_(child_cells)
        self.slopes[:, 3].mul_(squashed)
        torch.addcmul(input_gate, input_gate * update, update, value=-1, out=self.slopes[:, 4])

    def pull_back(
        self, rows: Tensor | slice, hidden_grad: Tensor, cell_grad: Tensor | float
    ) -> tuple[Tensor, Tensor]:
        """Turn gradients on the h and c of some parents into gradients on what made them.

        Returns:
            The gradient on the gates before activation, `(n_rows, 5 * width)`, and on the two
            children's states, `(n_rows, 2, 2, width)`.
        """
        slopes = self.slopes[rows]
        through_cell = (hidden_grad * self.hidden_by_cell[rows]).add_(cell_grad)[:, None]
        gate_grad = slopes * through_cell
        torch.mul(slopes[:, 3], hidden_grad, out=gate_grad[:, 3])
        gate_grad = gate_grad.flatten(1)
        child_hidden_grad = (gate_grad @ self.weight).unflatten(1, (2, -1))
        child_cell_grad = self.forget_gates[rows] * through_cell
        return gate_grad, torch.stack([child_hidden_grad, child_cell_grad], dim=2)
