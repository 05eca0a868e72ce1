"""Leaves: one state for each word, from `(n_tokens, input_width)` vectors and the lengths."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from treewise.nn import compiled
from treewise.nn.segments import segment_layout


@dataclass(frozen=True)
class LeafStates:
    states: Tensor  # (n_tokens, width)
    final_states: Tensor  # (n_sentences, width), after reading the whole sentence
    cells: Tensor | None = None  # (n_tokens, width), from LSTMs only
    words: tuple[Tensor, Tensor] | None = None  # the distinct states, and each token's row there


class Leaves(nn.Module):
    """What a composer needs to know of the leaves before it sees any."""

    output_width: int
    has_cells = False

    def from_words(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> LeafStates:
        """Take each distinct word's vector once, and each token's row among them, `(n_tokens,)`."""
        return self(vectors.index_select(0, rows), lengths)


class WordLeaves(Leaves):
    """Each word alone: its vector as it is, or through an affine map if given `hidden_width`."""

    def __init__(self, input_width: int, hidden_width: int | None = None) -> None:
        super().__init__()
        self.output_width = hidden_width or input_width
        self.project = nn.Linear(input_width, hidden_width) if hidden_width else nn.Identity()

    def forward(self, vectors: Tensor, lengths: Tensor) -> LeafStates:
        states = self.project(vectors)
        return LeafStates(states, _last_rows(states, lengths))

    def from_words(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> LeafStates:
        distinct = self.project(vectors)
        states = distinct.index_select(0, rows)
        return LeafStates(states, _last_rows(states, lengths), words=(distinct, rows))


class GRULeaves(Leaves):
    def __init__(self, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.output_width = hidden_width
        self.gru = nn.GRU(input_width, hidden_width)

    def forward(self, vectors: Tensor, lengths: Tensor) -> LeafStates:
        order, step_sizes = _time_major_order(lengths)
        packed, _ = self.gru(PackedSequence(vectors.index_select(0, order), step_sizes.cpu()))
        states = packed.data.index_select(0, order.argsort())
        return LeafStates(states, _last_rows(states, lengths))


class LSTMLeaves(Leaves):
    """An LSTM that gives every cell state, as trees need; `torch.nn.LSTM` has only the last."""

    has_cells = True

    def __init__(self, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.output_width = hidden_width
        # Gates are: input, forget, output, update.
        self.from_input = nn.Linear(input_width, 4 * hidden_width)
        self.from_hidden = nn.Linear(hidden_width, 4 * hidden_width, bias=False)
        nn.init.xavier_uniform_(self.from_input.weight)
        nn.init.orthogonal_(self.from_hidden.weight)
        nn.init.zeros_(self.from_input.bias)
        nn.init.ones_(self.from_input.bias[hidden_width : 2 * hidden_width])

    def forward(self, vectors: Tensor, lengths: Tensor, rows: Tensor | None = None) -> LeafStates:
        order, step_sizes = _time_major_order(lengths)
        if rows is None:
            gates = self.from_input(vectors.index_select(0, order))
        else:
            gates = self.from_input(vectors).index_select(0, rows[order])
        run = _recurrence
        if compiled.suits(gates):
            from treewise.nn.compiled.lstm import Recurrence

            run = Recurrence.apply
        outputs = run(gates, self.from_hidden.weight, step_sizes.tolist())
        restore = order.argsort()
        states, cells = (output.index_select(0, restore) for output in outputs)
        return LeafStates(states, _last_rows(states, lengths), cells)

    def from_words(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> LeafStates:
        return self(vectors, lengths, rows)


def _recurrence(inputs: Tensor, weight: Tensor, step_sizes: list[int]) -> tuple[Tensor, Tensor]:
    """From the inputs' part of the gates, time-major `(n_tokens, 4 * width)`, to h and c."""
    width, transposed = weight.shape[1], weight.T.contiguous()
    hidden_steps: list[Tensor] = []
    cell_steps: list[Tensor] = []
    for gates in inputs.split(step_sizes):
        if hidden_steps:
            gates = torch.addmm(gates, hidden_steps[-1][: len(gates)], transposed)
        switches, update = gates.split([3 * width, width], dim=1)
        input_gate, forget_gate, output_gate = switches.sigmoid().chunk(3, dim=1)
        cell = input_gate * update.tanh()
        if cell_steps:
            cell = torch.addcmul(cell, forget_gate, cell_steps[-1][: len(gates)])
        cell_steps.append(cell)
        hidden_steps.append(output_gate * cell.tanh())
    return torch.cat(hidden_steps), torch.cat(cell_steps)


class BiLSTMLeaves(Leaves):
    """Two LSTMs, each half as wide as the output."""

    has_cells = True

    def __init__(self, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.output_width = hidden_width
        self.rightward = LSTMLeaves(input_width, hidden_width - hidden_width // 2)
        self.leftward = LSTMLeaves(input_width, hidden_width // 2)

    def forward(self, vectors: Tensor, lengths: Tensor) -> LeafStates:
        return self.from_words(vectors, torch.arange(len(vectors), device=vectors.device), lengths)

    def from_words(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> LeafStates:
        rightward = self.rightward(vectors, lengths, rows)
        # Reversing the flat batch reverses every sentence, and also their order.
        leftward = self.leftward(vectors, lengths.flip(0), rows.flip(0))
        return LeafStates(
            torch.cat([rightward.states, leftward.states.flip(0)], dim=1),
            torch.cat([rightward.final_states, leftward.final_states.flip(0)], dim=1),
            torch.cat([rightward.cells, leftward.cells.flip(0)], dim=1),
        )


def _last_rows(states: Tensor, lengths: Tensor) -> Tensor:
    return states.index_select(0, lengths.cumsum(0) - 1)


def _time_major_order(lengths: Tensor) -> tuple[Tensor, Tensor]:
    """The tokens by position and then longest sentence first, and how many each position has."""
    sentence, position = segment_layout(lengths)
    rank = lengths.argsort(descending=True, stable=True).argsort()
    return (position * len(lengths) + rank[sentence]).argsort(), position.bincount()
