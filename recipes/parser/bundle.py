"""Copy the last checkpoint of a parser run into the package, as small as it goes without loss.

python -m recipes.parser.bundle runs/parser-adapted
"""

import json
import shutil
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokenizer import Tokenizer

from treewise.syntax.parser import BUNDLED_PARSER, BUNDLED_PARSER_FOLDER


def main(run: Path) -> None:
    nlp = spacy.load(run / "model-last")
    # treewise does the tokenising, so spaCy's own rules would be dead weight.
    nlp.tokenizer = Tokenizer(nlp.vocab)
    nlp.vocab.vectors.data = nlp.vocab.vectors.data.astype(np.float16)
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    nlp.meta |= {"name": BUNDLED_PARSER, "license": "CC BY-SA 4.0", "spacy_version": ">=3.8,<3.9"}
    shutil.rmtree(BUNDLED_PARSER_FOLDER, ignore_errors=True)
    BUNDLED_PARSER_FOLDER.mkdir(parents=True)
    nlp.to_disk(BUNDLED_PARSER_FOLDER)
    strings = BUNDLED_PARSER_FOLDER / "vocab/strings.json"
    strings.write_text(json.dumps(json.loads(strings.read_bytes()), separators=(",", ":")))
    shutil.copy(Path(__file__).with_name("card.md"), BUNDLED_PARSER_FOLDER / "README.md")


if __name__ == "__main__":
    typer.run(main)
