"""The search for each sequence's best trees. It records no gradient."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from treewise.nn.merge_choice import gumbel_noise_like
from treewise.nn.segments import segment_layout, segment_starts

# Float32 rounding must not choose between equal merges, or a tree would depend on its batch.
_TIE_BREAK = 1e-3
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # its multiples spread evenly over their fractions
_LEFT_MIXER, _RIGHT_MIXER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
_PADDING = 0


class Step(NamedTuple):
    """One merge in each beam of the sequences that still have one to make, which come first."""

    sources: Tensor  # (n_sequences, beam_size) the beam of the step before that each extends
    positions: Tensor  # (n_sequences, beam_size) the place of the merge among that beam's offers
    merges: Tensor  # (n_sequences, beam_size) its row
    offers: Tensor | None  # (n_sequences, beam_size, n_offers) the rows that each beam chose among


class Search:
    """Beam search over merges. An offer is a pair of neighbouring nodes that could be merged.

    One table holds the leaves, then the offers of every beam. A beam is the rows of its offers,
    in order. A merge replaces three of them with two, so a sequence needs O(beam_size * length)
    scores and cells. Only the softmax reads every offer.

    Attributes:
        states: `(n_rows, width)`, filled in for the leaves and the merges that were made.
        children: `(n_rows, 2)`.
        keys: `(n_rows,)`, a hash that two rows share if they are the same subtree.
        totals: `(n_sequences, beam_size)`, each tree's log-probability, less that of the best.
            It is minus infinity for the beams that a short sequence has no tree for.
    """

    def __init__(
        self, leaves: Tensor, lengths: Tensor, cell: nn.Module, scorer: nn.Module, beam_size: int
    ) -> None:
        """`leaves` is `(n_leaves, width)`, and `lengths` `(n_sequences,)`, on the CPU."""
        self.cell, self.scorer, self.beam_size = cell, scorer, beam_size
        self.order = lengths.argsort(descending=True, stable=True)
        self.lengths = lengths[self.order]
        self.first_leaves = (1 + segment_starts(lengths)[self.order]).to(leaves.device)
        self.n_rows = 1 + len(leaves)
        n_rows = self.n_rows + (2 * beam_size + 1) * (len(leaves) - len(lengths))
        self.states = leaves.new_empty(n_rows, leaves.shape[1])
        self.states[1 : self.n_rows] = leaves
        self.scores = leaves.new_full((n_rows,), -torch.inf)
        self.children = self.first_leaves.new_zeros(n_rows, 2)
        self.heights = self.first_leaves.new_zeros(n_rows)  # 0 until a merge is made
        self.keys = self.first_leaves.new_zeros(n_rows)
        same_every_time = torch.Generator().manual_seed(0)
        self.keys[: self.n_rows] = torch.randint(2**62, (self.n_rows,), generator=same_every_time)
        self.totals = leaves.new_full((len(lengths), beam_size), -torch.inf)
        self.totals[:, 0] = 0
        self.steps: list[Step] = []

    def run(self, *, sample: bool, keep_offers: bool) -> None:
        offers = self._first_offers()
        forests = torch.zeros_like(self.totals, dtype=torch.long)  # their keys, less the leaves'
        places = torch.arange(offers.shape[2] * self.beam_size, dtype=torch.float64)
        tie_breaks = -_TIE_BREAK * (places * _GOLDEN_RATIO).frac().view(-1, self.beam_size).T
        tie_breaks = tie_breaks.to(self.totals)
        for depth in range(offers.shape[2]):
            n_open = int((self.lengths > depth + 1).sum())
            offers, forests = offers[:n_open], forests[:n_open]
            scores = self.scores.index_select(0, offers.flatten()).view_as(offers)
            totals = self.totals[:n_open, :, None] + scores.log_softmax(dim=2)
            untied = totals + tie_breaks[:, : offers.shape[2]]
            chosen, forests, is_live = self._best_distinct(untied, offers, forests, sample)
            totals = totals.flatten(1).gather(1, chosen).masked_fill(~is_live, -torch.inf)
            self.totals[:n_open] = totals - totals.amax(dim=1, keepdim=True)
            sources, positions = chosen // offers.shape[2], chosen % offers.shape[2]
            merges = offers.flatten(1).gather(1, chosen)
            self.steps.append(Step(sources, positions, merges, offers if keep_offers else None))
            self._compose(merges.unique())
            offers = self._next_offers(offers, self.steps[-1])

    def best_beams(self) -> Tensor:
        """`(n_sequences,)`, each sequence's likeliest beam, or the first that all but ties it."""
        return self.totals.clamp_max(-2 * _TIE_BREAK).argmax(dim=1)

    def paths(self) -> Iterator[Step]:
        """The steps that led to the final beams, last first, with each final beam in its place."""
        beams = torch.arange(self.beam_size, device=self.totals.device).repeat(len(self.totals), 1)
        for step in reversed(self.steps):
            own = beams[: len(step.sources)]
            sources, positions, merges = (each.gather(1, own) for each in step[:3])
            offers = None if step.offers is None else _of_beams(step.offers, sources)
            own.copy_(sources)
            yield Step(sources, positions, merges, offers)

    def _first_offers(self) -> Tensor:
        sequence, position = segment_layout((self.lengths - 1).to(self.first_leaves.device))
        left = self.first_leaves[sequence] + position
        offers = left.new_full((len(self.lengths), int(self.lengths[0]) - 1), _PADDING)
        offers[sequence, position] = self._offer(torch.stack([left, left + 1], dim=1))
        return offers[:, None].expand(-1, self.beam_size, -1)

    def _offer(self, children: Tensor) -> Tensor:
        """Add `(n_pairs, 2)` neighbours to the table, and return their rows."""
        rows = slice(self.n_rows, self.n_rows + len(children))
        self.n_rows = rows.stop
        self.children[rows] = children
        # A NaN would spread to the padding, which could then be chosen. The states still show it.
        self.scores[rows] = self.scorer(self._states_of(children)).nan_to_num()
        left, right = self.keys[children].unbind(1)
        self.keys[rows] = left * _LEFT_MIXER + (right ^ (right >> 29)) * _RIGHT_MIXER
        return torch.arange(rows.start, rows.stop, device=children.device)

    def _best_distinct(
        self, scores: Tensor, offers: Tensor, forests: Tensor, sample: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each new beam's place among the flattened offers, its forest, and whether it is in use.

        Merges in another order can make the same forest. Duplicates would fill the beam and give
        the scorer nothing to choose between, so only the best stays. Each beam holds at most one
        copy of a forest, so the best `beam_size ** 2` offers hold the best `beam_size` forests.
        """
        size, scores = self.beam_size, scores.flatten(1)
        ranks = scores + gumbel_noise_like(scores) if sample else scores
        ranks, places = ranks.topk(size * min(size, offers.shape[2]))
        merges = offers.flatten(1).gather(1, places)
        forests = forests.gather(1, places // offers.shape[2]) + self.keys[merges]
        are_duplicates = forests[:, :, None] == forests[:, None, :]
        ranks, best = ranks.masked_fill(are_duplicates.tril(-1).any(dim=2), -torch.inf).topk(size)
        is_live = ranks != -torch.inf
        best = best.where(is_live, best[:, :1])  # an idle beam follows the best, so it stays valid
        if sample:  # noise chooses a forest, but not the order that it was built in
            duplicates = _of_beams(are_duplicates, best)
            best = scores.gather(1, places)[:, None].where(duplicates, -torch.inf).argmax(dim=2)
        return places.gather(1, best), forests.gather(1, best), is_live

    def _compose(self, rows: Tensor) -> None:
        rows = rows[self.heights[rows] == 0]
        children = self.children[rows]
        self.states[rows] = self.cell(self._states_of(children))
        self.heights[rows] = self.heights[children].amax(dim=1) + 1

    def _next_offers(self, offers: Tensor, step: Step) -> Tensor:
        """Drop each merge from its beam, and offer the new node to its two neighbours."""
        old = _of_beams(offers, step.sources)
        n_offers, positions = old.shape[2] - 1, step.positions[:, :, None]
        is_before = torch.arange(n_offers, device=old.device) < positions
        new = old[:, :, :-1].where(is_before, old[:, :, 1:])
        if n_offers:
            places = torch.cat([positions - 1, positions], dim=2)
            inside = places.clamp(0, n_offers - 1)
            stale = new.gather(2, inside)
            sequence, beam, side = ((places == inside) & (stale != _PADDING)).nonzero().unbind(1)
            children = self.children[stale[sequence, beam, side]]
            children.scatter_(1, 1 - side[:, None], step.merges[sequence, beam, None])
            new[sequence, beam, places[sequence, beam, side]] = self._offer(children)
        return new

    def _states_of(self, children: Tensor) -> Tensor:
        return self.states.index_select(0, children.flatten()).unflatten(0, children.shape)


def _of_beams(table: Tensor, beams: Tensor) -> Tensor:
    """From `(n_sequences, n_rows, width)`, each sequence's rows at `(n_sequences, beam_size)`."""
    rows = beams + table.shape[1] * torch.arange(len(beams), device=beams.device)[:, None]
    return table.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, beams.shape)
