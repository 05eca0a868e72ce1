"""The real sentences and labelled pairs that the families start from. All are training data."""

import gzip
import json
import pickle
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from recipes.teaching.trees import Parsed
from treewise.syntax.conll import read_sentence
from treewise.syntax.dependency import DependencyTree
from treewise.syntax.parser import bundled_parser
from treewise.syntax.sentence import Sentence
from treewise.syntax.tokeniser import tokenise

Labelled = tuple[str, str, str]  # premise, hypothesis, label

_CLEAN = re.compile(r"[A-Z][\w ,'$%-]+(?:\.\d[\w ,'$%-]+)*\w\.")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3}\.) (?=[A-Z])")
_BRACKETS = re.compile(r" ?\([^()]*\)")


def is_clean(text: str, longest: int = 28) -> bool:
    """One untokenised statement, with no quotes or brackets for an edit to unbalance."""
    has_gap = any(gap in text for gap in ("  ", " ,", " '", " -"))
    return 4 <= len(text.split()) <= longest and not has_gap and bool(_CLEAN.fullmatch(text))


def split_sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


@dataclass
class Corpus:
    data: Path
    cache: Path
    wordnet: Path

    def _pairs(self, name: str, *keys: str) -> list[Labelled]:
        with gzip.open(self.data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        first, second, label = keys or ("sentence1", "sentence2", "gold_label")
        return [(row[first], row[second], row[label]) for row in rows if row[label] != "-"]

    @cached_property
    def snli(self) -> list[Labelled]:
        return self._pairs("snli/train_part")

    @cached_property
    def mnli(self) -> list[Labelled]:
        return self._pairs("mnli/train_part")

    @cached_property
    def fever(self) -> list[Labelled]:
        return self._pairs("extra_train/fever_part", "premise", "hypothesis", "label")

    @cached_property
    def captions(self) -> list[Parsed]:
        texts = (text for pair in self.snli for text in pair[:2])
        simple = (text for text in texts if re.search(r" (is|are) \w+ing ", text))
        return self._parsed("captions", simple, 14_000, longest=14)

    @cached_property
    def prose(self) -> list[Parsed]:
        texts = (text for pair in self.mnli for text in pair[:2])
        return self._parsed("prose", texts, 30_000, longest=22) + self._treebank()

    @cached_property
    def wiki(self) -> list[Parsed]:
        texts = (s for pair in self.fever for s in split_sentences(_BRACKETS.sub("", pair[0])))
        return self._parsed("wiki", texts, 10_000, longest=32)

    @cached_property
    def claims(self) -> list[Parsed]:
        return self._parsed("claims", (pair[1] for pair in self.fever), 5_000, longest=14)

    @cached_property
    def statements(self) -> list[Parsed]:
        return self.prose + self.wiki + self.claims

    def _treebank(self) -> list[Parsed]:
        with gzip.open(self.data / "ud_ewt/en_ewt-ud-train.conllu.gz", "rt") as file:
            blocks = file.read().strip().split("\n\n")
        texts = (re.findall(r"^# text = (.*)", block, re.MULTILINE)[0] for block in blocks)
        clean = (block for block, text in zip(blocks, texts, strict=True) if is_clean(text))
        return _with_subjects(read_sentence(block.splitlines()) for block in clean)

    def _parsed(self, name: str, texts: Iterable[str], count: int, longest: int) -> list[Parsed]:
        path = self.cache / f"{name}-{count}.pickle"
        if not path.exists():
            clean = sorted({text for text in texts if is_clean(text, longest)})
            chosen = Random(name).sample(clean, min(count, len(clean)))
            trees = bundled_parser().parse([Sentence(t, tuple(tokenise(t))) for t in chosen])
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(trees))
        return _with_subjects(pickle.loads(path.read_bytes()))


def _with_subjects(trees: Iterable[DependencyTree]) -> list[Parsed]:
    return [parsed for parsed in map(Parsed.of, trees) if parsed.subject]
