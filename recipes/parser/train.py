"""Train the bundled dependency parser on UD English EWT.

python -m recipes.parser.train DATA VECTORS runs/parser
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.vectors import Vectors

from treewise.data.vectors import read_vectors

VECTOR_WIDTH = 100
N_ROWS = 30_000
N_WORDS = 60_000


def write_narrow_vectors(source: str, folder: Path) -> None:
    """Keep the main components of common words; a rarer word shares its nearest common row."""
    vectors = read_vectors(source, wanted=(), n_common=N_WORDS)
    centred = vectors.table - vectors.table[:N_ROWS].mean(axis=0)
    components = np.linalg.svd(centred[:N_ROWS], full_matrices=False).Vh[:VECTOR_WIDTH]
    # Rounded now, so that training sees the half-precision values that are shipped.
    table = (centred[:N_ROWS] @ components.T).astype(np.float16).astype(np.float32)

    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    nearest = [(chunk @ unit[:N_ROWS].T).argmax(axis=1) for chunk in np.array_split(unit, 30)]
    nlp = spacy.blank("en")
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=table, name="treewise")
    for word, row in zip(vectors.words, np.concatenate(nearest), strict=True):
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=int(row))
    nlp.to_disk(folder)


def main(data: Path, vectors: str, run: Path) -> None:
    run.mkdir(parents=True, exist_ok=True)
    write_narrow_vectors(vectors, run / "vectors")
    recipe = Path(__file__).parent
    options = {
        "--output": run,
        "--code": recipe / "treebank.py",
        "--paths.train": data / "ud_ewt/en_ewt-ud-train.conllu.gz",
        "--paths.dev": data / "ud_ewt/en_ewt-ud-dev.conllu.gz",
        "--paths.vectors": run / "vectors",
    }
    command = [sys.executable, "-m", "spacy", "train", recipe / "config.cfg"]
    subprocess.run([*command, *(part for option in options.items() for part in option)], check=True)


if __name__ == "__main__":
    typer.run(main)
