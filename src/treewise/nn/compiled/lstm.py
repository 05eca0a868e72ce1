"""The recurrence of an LSTM, with its backward pass. Gates are: input, forget, output, update."""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treewise.nn.compiled.arithmetic import ONE, Array, activate, copy, kernel, tanh, transposed


class Recurrence(torch.autograd.Function):
    """From the inputs' part of the gates, `(n_tokens, 4 * width)`, to h and c.

    Rows are in time-major order, longest sentence first. The gates are overwritten.
    """

    @staticmethod
    def forward(ctx: Any, gates: Tensor, weight: Tensor, sizes: list[int]) -> tuple[Tensor, Tensor]:
        gates = gates.detach()
        # Zeros before the first step, so that it needs no case of its own.
        hidden, cells = gates.new_zeros(2, sizes[0] + len(gates), weight.shape[1])
        arrays, matrix = (gates.numpy(), hidden.numpy(), cells.numpy()), transposed(weight)
        for start, before, size in (steps := _steps(sizes)):
            if start:
                gates[start : start + size].addmm_(hidden[before : before + size], matrix)
            _forward_step(*arrays, start, before, size, sizes[0])
        ctx.steps, ctx.tensors = steps, (gates, hidden, cells)
        ctx.save_for_backward(weight)
        return hidden[sizes[0] :], cells[sizes[0] :]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, *output_grads: Tensor) -> tuple[Tensor | None, ...]:
        (weight,), (gates, hidden, cells) = ctx.saved_tensors, ctx.tensors
        n_zeros = len(hidden) - len(gates)
        hidden_grad, cell_grad = (torch.cat([hidden[:n_zeros], grad]) for grad in output_grads)
        gate_grad, inputs = torch.empty_like(gates), torch.empty_like(output_grads[0])
        tensors = (gates, hidden, cells, hidden_grad, cell_grad, gate_grad, inputs)
        arrays = tuple(tensor.detach().numpy() for tensor in tensors)
        for start, before, size in reversed(ctx.steps):
            _backward_step(arrays, start, before, size, n_zeros)
            if start:
                hidden_grad[before : before + size].addmm_(gate_grad[start : start + size], weight)
        return gate_grad, gate_grad[n_zeros:].T @ inputs[n_zeros:], None


def _steps(sizes: list[int]) -> list[tuple[int, int, int]]:
    """For each step: its first row of gates, the first row of earlier states, and its size."""
    starts = list(accumulate(sizes, initial=0))
    befores = [0, *(sizes[0] + start for start in starts)]
    return list(zip(starts, befores, sizes, strict=False))


@kernel
def _forward_step(
    gates: Array, hidden: Array, cells: Array, start: int, before: int, size: int, n_zeros: int
) -> None:
    width = hidden.shape[1]
    for row in range(size):
        activate(gates[start + row], 3 * width)
        gate, old = gates[start + row].reshape(4, width), cells[before + row]
        h, c = hidden[n_zeros + start + row], cells[n_zeros + start + row]
        for k in range(width):
            c[k] = gate[0, k] * gate[3, k] + gate[1, k] * old[k]
            h[k] = gate[2, k] * tanh(c[k])


@kernel
def _backward_step(
    arrays: tuple[Array, ...], start: int, before: int, size: int, n_zeros: int
) -> None:
    """Also gathers the h that each row's gates were made from, into `inputs`."""
    gates, hidden, cells, hidden_grad, cell_grad, gate_grad, inputs = arrays
    width = hidden.shape[1]
    for row in range(size):
        gate, grad = gates[start + row].reshape(4, width), gate_grad[start + row].reshape(4, width)
        own = n_zeros + start + row
        c, h_grad, c_grad = cells[own], hidden_grad[own], cell_grad[own]
        old, old_grad = cells[before + row], cell_grad[before + row]
        for k in range(width):
            squashed = tanh(c[k])
            c_grad[k] += h_grad[k] * gate[2, k] * (ONE - squashed * squashed)
            grad[2, k] = h_grad[k] * squashed * gate[2, k] * (ONE - gate[2, k])
        for k in range(width):
            grad[0, k] = c_grad[k] * gate[3, k] * gate[0, k] * (ONE - gate[0, k])
            grad[3, k] = c_grad[k] * gate[0, k] * (ONE - gate[3, k] * gate[3, k])
        for k in range(width):
            grad[1, k] = c_grad[k] * old[k] * gate[1, k] * (ONE - gate[1, k])
            old_grad[k] += c_grad[k] * gate[1, k]
        copy(inputs[start + row], hidden[before + row])
