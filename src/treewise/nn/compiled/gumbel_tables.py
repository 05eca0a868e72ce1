"""What the compiled Gumbel passes share.

A gap lies between two neighbouring nodes, and has one candidate at a time. It keeps each
neighbour's projection to the gates, so a new node is projected once for each side, and a candidate
costs only an addition. An offer is a candidate at one layer. A state is h, then c, in one row.
"""

from typing import NamedTuple

from treewise.nn.compiled.arithmetic import Array

LEFT, RIGHT = 0, 1


class Tables(NamedTuple):
    """Arrays that the kernels fill in. Nodes are numbered as in the layer's output."""

    # For each sentence
    lengths: Array
    first_node: Array
    first_gap: Array
    first_offer: Array
    # For each node
    states: Array  # (n_nodes, 2 * width)
    parents: Array
    merge_scores: Array
    merged: Array  # the candidate that it was
    # For each gap
    open_gaps: Array  # those of each sentence that are not yet merged, in order
    neighbours: Array  # (n_gaps, 2) nodes
    projections: Array  # (2, n_gaps, 5 * width)
    current: Array  # its candidate
    # For each candidate. Unless they are kept for a backward pass, each replaces its gap's last.
    candidates: Array  # (n_candidates, 2 * width)
    gates: Array  # (n_candidates, 5 * width), or one row to work in
    children: Array  # (n_candidates, 2) nodes
    scores: Array
    n_candidates: Array  # (1,)
    # For each offer of a candidate: by sentence, then layer, then position.
    offers: Array  # empty unless merges are sampled
    logits: Array  # the noise, to which the scores are added; or room for one layer's scores


class Queue(NamedTuple):
    """For each side, the new nodes that wait to be projected."""

    gaps: Array  # (2, n_sentences)
    hidden: Array  # (2, n_sentences, width)
    projections: Array  # (2, n_sentences, 5 * width)
    sizes: Array  # (2,)
