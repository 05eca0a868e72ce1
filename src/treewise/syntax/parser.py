"""The bundled dependency parser: a spaCy pipeline trained on UD English EWT.

It reads normalised tokens, so case and typography cannot change a parse.

It is a spaCy 3.8 pipeline of 12.7 MB, trained with 100-wide GloVe vectors on the treebank, on
copies that lack punctuation or join sentences, and on 10,000 generated sentences. It builds no
crossing arcs, splits sentences only after `.`, `?` or `!`, and caches about 20,000. New weights
need a new `BUNDLED_PARSER` name, since a model warns if its parser is not the bundled one.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from treewise.syntax.dependency import ROOT, Annotation, DependencyTree
from treewise.syntax.sentence import Sentence

if TYPE_CHECKING:
    from spacy.tokens import Token as SpacyToken

# Saved models record this name. It changes whenever the parser's weights do.
BUNDLED_PARSER = "treewise-ewt-1"
BUNDLED_PARSER_FOLDER = Path(__file__).parents[1] / "bundled" / "parser"
_MAX_REMEMBERED = 20_000
_NO_RULES = "treewise.no_rules"
_loading = threading.Lock()

Norms = tuple[str, ...]


class Parser:
    """Parses each distinct sentence of a call once, and remembers recent ones between calls."""

    def __init__(self, folder: Path) -> None:
        import spacy
        from spacy.tokenizer import Tokenizer
        from spacy.util import registry
        from thinc.api import NumpyOps
        from threadpoolctl import ThreadpoolController

        # It is given words, so the English tokeniser's rules would only slow the start.
        registry.tokenizers.register(_NO_RULES, func=lambda: lambda nlp: Tokenizer(nlp.vocab))
        config = {"nlp.tokenizer.@tokenizers": _NO_RULES}
        self._nlp = spacy.load(folder, exclude=["tokenizer"], config=config)
        vectors = self._nlp.vocab.vectors
        vectors.data = vectors.data.astype(np.float32)  # shipped in half precision
        # On processors that it does not know, spaCy's BLIS is several times slower than NumPy.
        ops = NumpyOps(use_blis=False)
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk():  # type: ignore[attr-defined]
                layer.ops = ops
        # After a product, OpenBLAS's other threads spin on the cores that the network needs.
        self._blas = ThreadpoolController().select(internal_api="openblas")
        self._remembered: dict[Norms, tuple[Annotation, ...]] = {}
        self._lock = threading.Lock()

    def annotate(self, sentences: Iterable[Norms]) -> dict[Norms, tuple[Annotation, ...]]:
        from spacy.tokens import Doc

        with self._lock, self._blas.limit(limits=1):
            parses = {norms: self._remembered.get(norms, ()) for norms in sentences}
            unseen = [norms for norms, parse in parses.items() if not parse]
            docs = self._nlp.pipe(Doc(self._nlp.vocab, words=list(norms)) for norms in unseen)
            for norms, doc in zip(unseen, docs, strict=True):
                if len(self._remembered) >= _MAX_REMEMBERED:
                    self._remembered.clear()
                parses[norms] = self._remembered[norms] = tuple(map(_annotation, doc))
        return parses

    def parse(self, sentences: Sequence[Sentence]) -> list[DependencyTree]:
        """A sentence that already has a tree keeps it."""
        parses = self.annotate(s.norms for s in sentences if not isinstance(s, DependencyTree))
        return [
            s if isinstance(s, DependencyTree) else _tree(s, parses[s.norms]) for s in sentences
        ]


def bundled_parser() -> Parser:
    with _loading:  # or threads that start together would each load one
        return load_bundled_parser()


@cache
def load_bundled_parser() -> Parser:
    return Parser(BUNDLED_PARSER_FOLDER)


def _annotation(token: "SpacyToken") -> Annotation:
    head = token.head.i
    if head == token.i:
        head, relation = ROOT, "root"
    else:
        relation = token.dep_ if token.dep_ != "ROOT" else "dep"
    lemma = token.lemma_ or token.text
    return Annotation(head, relation, lemma, token.pos_, token.tag_, str(token.morph) or "_")


def _tree(sentence: Sentence, parse: tuple[Annotation, ...]) -> DependencyTree:
    """Give names back the capitals that the parser did not see."""
    annotations = tuple(
        word._replace(lemma=token.text)
        if word.upos == "PROPN" and word.lemma == token.norm
        else word
        for token, word in zip(sentence.tokens, parse, strict=True)
    )
    return DependencyTree(sentence.text, sentence.tokens, annotations=annotations)
