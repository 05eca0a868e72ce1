"""Gather what can be shown about one example: its proof, trees and attention."""

from dataclasses import replace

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
        trees = [_with_attention(judge.predictor, parse) for parse in parses]
    premise, *hypothesis = map(mark_polarity, parses)
    return Explanation(
        prediction=prediction,
        premise=premise,
        hypothesis=hypothesis[0] if hypothesis else None,
        proof=proof,
        trees=trees,
    )


@torch.no_grad()
def _with_attention(predictor: Predictor, parse: DependencyTree) -> TextTrees:
    trees = TextTrees(dependency=parse)
    if predictor.config.network.composer == "gumbel":
        return replace(trees, latent=predictor.latent_trees([parse])[0])
    batch = collate([predictor.words(parse)], predictor.vocabulary, predictor.device)
    nodes, pooled = predictor.network.encode(batch)
    return replace(
        trees,
        child_attention=None if nodes.child_weights is None else nodes.child_weights.tolist(),
        hops=None if pooled.attention is None else pooled.attention.T.tolist(),
    )
