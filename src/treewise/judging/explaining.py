"""Gather what can be shown about one example: its proof, trees and attention."""

import torch

from treewise.judging.judge import Example, Judge
from treewise.logic.analysis.polarity import mark_polarity
from treewise.model.batching import collate
from treewise.model.predictor import Predictor
from treewise.results import Explanation, TextTrees
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.parser import bundled_parser


def explain(judge: Judge, example: Example) -> Explanation:
    ((prediction, proof),) = judge.judge([example])
    parses = bundled_parser().parse(example)
    trees = [TextTrees(dependency=parse) for parse in parses]
    if not judge.fallback:  # or the attention would be that of a network that was not asked
        trees = _with_attention(judge.predictor, parses)
    premise, *hypothesis = map(mark_polarity, parses)
    return Explanation(
        prediction=prediction,
        premise=premise,
        hypothesis=hypothesis[0] if hypothesis else None,
        proof=proof,
        trees=trees,
    )


@torch.no_grad()
def _with_attention(predictor: Predictor, parses: list[DependencyTree]) -> list[TextTrees]:
    n_together = predictor.n_together(parses)
    if predictor.config.network.has_latent_trees:
        latent = predictor.latent_trees(parses, n_together)
        return [TextTrees(dependency=d, latent=t) for d, t in zip(parses, latent, strict=True)]
    texts = list(map(predictor.words, parses))
    nodes, pooled = predictor.network.encode(
        collate(texts, predictor.vocabulary, predictor.device, n_together)
    )
    weights, hops = nodes.child_weights, pooled.attention
    return [
        TextTrees(
            dependency=parse,
            child_attention=None if weights is None else weights[own].tolist(),
            hops=None if hops is None else hops[own].T.tolist(),
        )
        for parse, own in ((p, nodes.tree_index == index) for index, p in enumerate(parses))
    ]
