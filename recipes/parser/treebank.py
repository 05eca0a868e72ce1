"""The corpus reader that `spacy train` uses: a UD treebank, spelled as treewise normalises it."""

import random
from collections.abc import Callable, Iterator

import conllu
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import NumpyOps, set_current_ops

from treewise.data.files import read_lines
from treewise.syntax.normalise import normalise_word, normalise_words

Sentence = list[conllu.Token]

# For speed, as in `treewise.syntax.parser`. `spacy train` imports this file before it starts.
set_current_ops(NumpyOps(use_blis=False))

JOIN_RATE = 0.3
DROP_FINAL_STOP_RATE = 0.15
DROP_PUNCTUATION_RATE = 0.08


def read_treebank(path: str) -> list[conllu.TokenList]:
    return conllu.parse("".join(read_lines(path)))


def words_of(sentence: conllu.TokenList) -> Sentence:
    """Leave out multiword tokens and empty nodes, which have no place in the tree."""
    return [word for word in sentence if isinstance(word["id"], int)]


def make_doc(vocab: Vocab, sentences: list[Sentence], forms: list[str]) -> Doc:
    """One annotated document. Each sentence's ids may have gaps where words were dropped."""
    words = [word for sentence in sentences for word in sentence]
    heads: list[int] = []
    for sentence in sentences:
        position = {word["id"]: len(heads) + index for index, word in enumerate(sentence)}
        heads += [position[word["head"] or word["id"]] for word in sentence]
    return Doc(
        vocab,
        words=forms,
        lemmas=[normalise_word(word["lemma"]) for word in words],
        tags=[word["xpos"] for word in words],
        pos=[word["upos"] for word in words],
        morphs=["|".join(f"{k}={v}" for k, v in (word["feats"] or {}).items()) for word in words],
        heads=heads,
        deps=[word["deprel"] if word["head"] else "ROOT" for word in words],
    )


def _as_typed(sentence: Sentence, rng: random.Random) -> Sentence:
    """Sometimes drop the final stop or all the punctuation, as people do."""
    heads = {word["head"] for word in sentence}
    droppable = [word["deprel"] == "punct" and word["id"] not in heads for word in sentence]
    draw = rng.random()
    if draw < DROP_PUNCTUATION_RATE:
        return [word for word, drop in zip(sentence, droppable, strict=True) if not drop]
    if draw < DROP_PUNCTUATION_RATE + DROP_FINAL_STOP_RATE and droppable[-1]:
        return sentence[:-1]
    return sentence


def _augmented_texts(sentences: list[Sentence], rng: random.Random) -> Iterator[list[Sentence]]:
    """Join sentences only after a stop, so that the parser never splits an unpunctuated one."""
    text: list[Sentence] = []
    for sentence in rng.sample(sentences, len(sentences)):
        text.append(_as_typed(sentence, rng))
        if text[-1][-1]["form"][-1] not in ".?!" or rng.random() > JOIN_RATE:
            yield text
            text = []
    if text:
        yield text


@spacy.registry.readers("treewise.Treebank.v1")
def treebank_reader(path: str, augmented_copies: int) -> Callable[[Language], Iterator[Example]]:
    sentences = [words_of(sentence) for sentence in read_treebank(path)]
    rng = random.Random(0)
    copies = [text for _ in range(augmented_copies) for text in _augmented_texts(sentences, rng)]
    texts = copies or [[sentence] for sentence in sentences]

    def examples(nlp: Language) -> Iterator[Example]:
        for text in texts:
            forms = normalise_words([word["form"] for sentence in text for word in sentence])
            yield Example(Doc(nlp.vocab, words=forms), make_doc(nlp.vocab, text, forms))

    return examples
