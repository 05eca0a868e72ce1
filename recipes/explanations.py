"""Test the first paper's claim to explain: does the most attended node matter more than others?

python -m recipes.explanations DATA VECTORS

A tree's choice is its most attended node of at most half the sentence. A BiLSTM with attention over
words chooses the stretch of that length with most attention, and chance chooses any. The same
is then done with nodes of several words alone.
"""

import gzip
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import typer

from recipes import networks
from recipes.default.sets import read_pairs
from recipes.records import percent, record
from treewise.model.folder import load_folder
from treewise.model.predictor import Predictor
from treewise.syntax.brackets import read_brackets
from treewise.syntax.latent import LatentTree
from treewise.syntax.sentence import Sentence

RUNS = {
    "sst": ("latent-sst2-100d", "bilstm-attention-sst2"),
    "snli": ("latent-snli", "bilstm-attention-snli"),
}
_FEWEST_TOKENS, _N_PAIRS, _NEUTRAL = 6, 3000, 2

Span = tuple[int, int]
Example = tuple[Sentence, ...]  # a span is in the last text


def reviews(data: Path) -> tuple[list[Example], list[list[Span]]]:
    """The sentences that take a side, and the labelled phrases of each that take the same."""
    examples, agreeing = [], []
    with gzip.open(data / "sst/test.txt.gz", "rt", encoding="utf-8") as lines:
        for words, phrases in map(read_brackets, lines):
            if (side := int(phrases[-1].label) - _NEUTRAL) and len(words) >= _FEWEST_TOKENS:
                examples.append((Sentence.of_words([word.lower() for word in words]),))
                own = (p for p in phrases if (int(p.label) - _NEUTRAL) * side > 0)
                agreeing.append([(phrase.start, phrase.stop) for phrase in own])
    return examples, agreeing


def captions(data: Path, reader: Predictor) -> list[Example]:
    rows = read_pairs(data, "snli/snli_1.0_test.jsonl.gz")
    pairs = [(reader.read(row["premise"]), reader.read(row["hypothesis"])) for row in rows]
    return [pair for pair in pairs if len(pair[1].tokens) >= _FEWEST_TOKENS][:_N_PAIRS]


def best_node(tree: LatentTree, shortest: int) -> Span:
    weights = dict(zip(tree.spans, tree.attention, strict=True))
    fitting = (s for s in weights if shortest <= s[1] - s[0] <= len(tree.tokens) / 2)
    return max(fitting, key=weights.get)


def stretches(text: Sentence, like: Span) -> list[Span]:
    size = like[1] - like[0]
    return [(start, start + size) for start in range(len(text.tokens) - size + 1)]


def falls(model: Predictor, examples: Sequence[Example], spans: Sequence[Span]) -> list[float]:
    """How much probability the model's own answer loses without each span."""
    cut = [
        (*first, Sentence.of_words(last.norms[:start] + last.norms[stop:]))
        for (*first, last), (start, stop) in zip(examples, spans, strict=True)
    ]
    answers = zip(model.predict(examples), model.predict(cut), strict=True)
    return [whole.confidence - rest.probabilities[whole.label] for whole, rest in answers]


def mean_and_error(values: Sequence[float]) -> dict[str, float]:
    return {"mean": percent(fmean(values)), "error": percent(stdev(values) / len(values) ** 0.5)}


def score(
    tree: Predictor,
    flat: Predictor,
    examples: Sequence[Example],
    agreeing: Sequence[list[Span]],
    shortest: int,
) -> dict[str, object]:
    rng, texts = Random(0), [example[-1] for example in examples]
    nodes = [best_node(each, shortest) for each in tree.latent_trees(texts)]
    choices = list(map(stretches, texts, nodes))
    by_chance = list(map(rng.choice, choices))
    by_words = [
        max(own, key=lambda span, weights=encoding.attention: sum(weights[slice(*span)]))
        for own, encoding in zip(choices, flat.encode(list(map(flat.words, texts))), strict=True)
    ]
    figures = {"examples": len(examples), "words": round(fmean(b - a for a, b in nodes), 1)}
    for name, model, spans in (
        ("nodes", tree, nodes),
        ("tree, chance", tree, by_chance),
        ("words' attention", flat, by_words),
        ("BiLSTM, chance", flat, by_chance),
    ):
        figures[name] = {"fall": mean_and_error(falls(model, examples, spans))}
        if agreeing:
            holds = [
                any(start <= first and last <= stop for first, last in own)
                for (start, stop), own in zip(spans, agreeing, strict=True)
            ]
            figures[name]["holds"] = mean_and_error(holds)
    return figures


def main(data: Path, vectors: str) -> None:
    def trained(name: str) -> Predictor:
        networks.train(name, data, vectors)
        return load_folder(Path("runs", name))

    sst, snli = (list(map(trained, names)) for names in RUNS.values())
    sets = {"sst": (*sst, *reviews(data)), "snli": (*snli, captions(data, snli[0]), ())}
    figures = {
        name + suffix: score(*arguments, shortest)
        for name, arguments in sets.items()
        for suffix, shortest in (("", 1), (", phrases", 2))
    }
    record("explanations", figures)


if __name__ == "__main__":
    typer.run(main)
