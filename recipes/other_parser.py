"""Train `attentive-paper-short` on the trees of a spaCy pipeline in place of the bundled parser's.

python -m recipes.other_parser DATA PIPELINE

The pipeline also gives the word vectors. The pairs and their tokens stay the same.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import spacy
import typer
from spacy.tokens import Doc

import treewise
from recipes.default.sets import MED
from recipes.networks import options_of
from recipes.records import record, summarise
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.model.config import DEFAULT_MAX_TOKENS
from treewise.syntax.dependency import ROOT, Annotation, DependencyTree
from treewise.syntax.tokeniser import tokenise

NAME = "attentive-paper-other-parser"


def parse(nlp: spacy.Language, texts: Sequence[str]) -> dict[str, DependencyTree]:
    tokens = {text: tuple(tokenise(text)) for text in texts}
    docs = nlp.pipe(Doc(nlp.vocab, words=[t.text for t in own]) for own in tokens.values())
    heads = (tuple(Annotation(ROOT if t.head == t else t.head.i) for t in doc) for doc in docs)
    return {
        text: DependencyTree(text, own, annotations=annotations)
        for (text, own), annotations in zip(tokens.items(), heads, strict=True)
    }


def read_parsed(nlp: spacy.Language, file: Path) -> list[dict[str, object]]:
    """The rows that training would sample from the file, less the contradictions."""
    source = make_source(file)
    rows = [
        row
        for row in read_rows(source, n_texts=2)
        if all(len(tokenise(text)) <= DEFAULT_MAX_TOKENS for text in row.texts)
    ]
    if source.sample < 1:
        rows = Random(0).sample(rows, round(source.sample * len(rows)))
    rows = [row for row in rows if row.label != ("contradiction",)]
    trees = parse(nlp, [text for row in rows for text in row.texts])
    return [
        {
            "premise": trees[row.texts[0]],
            "hypothesis": trees[row.texts[1]],
            "label": row.label[0],
            "genre": row.fields.get("genre"),
        }
        for row in rows
    ]


def main(data: Path, pipeline: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    nlp = spacy.load(pipeline, enable=["tok2vec", "parser"])
    options = options_of("attentive-paper-short")
    model = treewise.train(
        [row for file in options["train"] for row in read_parsed(nlp, data / file)],
        vectors=pipeline,
        output=Path("runs", NAME),
        resume=True,
        **{key: options[key] for key in ("preset", "set", "epochs")},
    )
    record(NAME, {MED: summarise(model.evaluate(read_parsed(nlp, data / MED)))})


if __name__ == "__main__":
    typer.run(main)
