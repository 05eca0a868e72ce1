"""Write the generated pairs that the default network trains on, one file for each family.

python -m recipes.teaching DATA
"""

import json
from collections import Counter
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from recipes.teaching import (
    monotonicity,
    neutrality,
    passages,
    qualifiers,
    quantities,
    structure,
    working,
)
from recipes.teaching.corpus import Corpus
from recipes.teaching.pairs import TEACHING, Pair, gather, roughen

FAMILIES = {
    "monotonicity": monotonicity.kinds,
    "neutrality": neutrality.kinds,
    "structure": structure.kinds,
    "quantities": quantities.kinds,
    "working": working.kinds,
    "passages": passages.kinds,
    "qualifiers": qualifiers.kinds,
}


def generate(family: str, corpus: Corpus, seed: int, scale: float) -> list[Pair]:
    rng = Random(f"{family} {seed}")
    kinds = FAMILIES[family](corpus, rng)
    pairs = [roughen(pair, rng) for kind in kinds for pair in gather(kind, scale)]
    rng.shuffle(pairs)
    return pairs


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of corpora.")],
    output: Path = TEACHING,
    cache: Annotated[Path, typer.Option(help="Where parses are kept.")] = Path("runs/data/parses"),
    wordnet: Annotated[Path, typer.Option(exists=True)] = Path("/usr/share/wordnet"),
    family: Annotated[list[str] | None, typer.Option(help=", ".join(FAMILIES))] = None,
    scale: Annotated[float, typer.Option(help="Multiplies the number of pairs.")] = 1.0,
    seed: int = 0,
) -> None:
    if unknown := set(family or ()) - FAMILIES.keys():
        raise typer.BadParameter(f"no family is named {min(unknown)}")
    corpus = Corpus(data, cache, wordnet)
    output.mkdir(parents=True, exist_ok=True)
    for name in family or FAMILIES:
        pairs = generate(name, corpus, seed, scale)
        # A training run may be reading the folder.
        partial = output / f"{name}.partial"
        partial.write_text("".join(json.dumps(pair._asdict()) + "\n" for pair in pairs))
        partial.replace(output / f"{name}.jsonl")
        print(name, len(pairs), dict(Counter(pair.label for pair in pairs)), flush=True)


if __name__ == "__main__":
    typer.run(main)
