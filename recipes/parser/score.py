"""Score the bundled parser from raw text, so that its tokeniser's mistakes count too.

python -m recipes.parser.score DATA
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

import typer

from recipes.records import record
from treewise import DependencyTree, read_conllu
from treewise.data.files import read_lines
from treewise.model.inputs import read_text
from treewise.syntax.dependency import ROOT, join_trees
from treewise.syntax.parser import bundled_parser

# What must match, besides the word itself. Relations are compared with their subtypes.
MEASURES = {
    "tokens": lambda word, head: (),
    "upos": lambda word, head: word.upos,
    "lemmas": lambda word, head: word.lemma.lower(),
    "uas": lambda word, head: head,
    "las": lambda word, head: (head, word.relation),
}


def facts(tree: DependencyTree, measure: str, punctuation: bool) -> set[object]:
    """A word is known by its place among the characters that are not spaces."""
    ends = list(accumulate(len("".join(token.text.split())) for token in tree.tokens))
    spans = dict(enumerate(zip([0, *ends], ends, strict=False))) | {ROOT: None}
    return {
        (spans[index], MEASURES[measure](word, spans[word.head]))
        for index, word in enumerate(tree.annotations)
        if punctuation or word.relation != "punct"
    }


def f1(
    gold: Sequence[DependencyTree],
    parsed: Sequence[DependencyTree],
    measure: str,
    punctuation: bool = True,
) -> float:
    counts: Counter[str] = Counter()
    for trees in zip(gold, parsed, strict=True):
        expected, found = (facts(tree, measure, punctuation) for tree in trees)
        counts.update(shared=len(expected & found), total=len(expected) + len(found))
    return round(200 * counts["shared"] / counts["total"], 2)


def parse(texts: Sequence[str]) -> list[DependencyTree]:
    return bundled_parser().parse([read_text(text, max_tokens=10_000) for text in texts])


def paragraphs(path: Path, sentences: Sequence[DependencyTree]) -> list[DependencyTree]:
    blocks = "".join(read_lines(path)).strip().split("\n\n")
    numbers = accumulate("# newpar" in block or "# newdoc" in block for block in blocks)
    groups = groupby(zip(numbers, sentences, strict=True), key=lambda pair: pair[0])
    return [join_trees([tree for _, tree in group]) for _, group in groups]


def chain_to_next_word(tree: DependencyTree) -> DependencyTree:
    heads = [*range(1, len(tree.tokens)), ROOT]
    words = zip(tree.annotations, heads, strict=True)
    return replace(tree, annotations=tuple(word._replace(head=head) for word, head in words))


def main(data: Path) -> None:
    scores = {}
    for split in ("dev", "test"):
        path = data / f"ud_ewt/en_ewt-ud-{split}.conllu.gz"
        gold = read_conllu(path)
        parsed = parse([tree.text for tree in gold])
        gold_paragraphs = paragraphs(path, gold)
        parsed_paragraphs = parse([tree.text for tree in gold_paragraphs])
        scores[split] = {measure: f1(gold, parsed, measure) for measure in MEASURES} | {
            "las_without_punctuation": f1(gold, parsed, "las", punctuation=False),
            "las_from_paragraphs": f1(gold_paragraphs, parsed_paragraphs, "las"),
            "uas_of_next_word_baseline": f1(gold, list(map(chain_to_next_word, parsed)), "uas"),
        }
    record("parser", scores)


if __name__ == "__main__":
    typer.run(main)
