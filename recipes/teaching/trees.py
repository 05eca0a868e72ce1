"""Edits of a real sentence, guided by its dependency tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from treewise.syntax.dependency import ROOT, DependencyTree

Span = tuple[int, int]  # characters, the second one excluded


@dataclass(eq=False, slots=True)
class Word:
    text: str
    span: Span
    lemma: str
    upos: str
    xpos: str
    relation: str
    head: "Word | None" = None
    children: list["Word"] = field(default_factory=list)

    @property
    def lower(self) -> str:
        return self.text.lower()

    def dependents(self, *relations: str) -> list["Word"]:
        return [child for child in self.children if child.relation in relations]

    def dependent(self, *relations: str) -> "Word | None":
        return next(iter(self.dependents(*relations)), None)

    def marker(self, *relations: str) -> str:
        """The lower-case words attached by these relations, such as a preposition."""
        return " ".join(child.lower for child in self.dependents(*relations))

    def subtree(self, *without: str) -> Iterator["Word"]:
        yield self
        for child in self.children:
            if child.relation not in without:
                yield from child.subtree()

    def extent(self, *without: str) -> Span:
        """The phrase that this word heads, less its own punctuation and the given dependents."""
        spans = [word.span for word in self.subtree("punct", *without)]
        return min(spans)[0], max(spans)[1]

    def ancestors(self) -> Iterator["Word"]:
        word = self.head
        while word:
            yield word
            word = word.head


@dataclass(eq=False)
class Parsed:
    text: str
    words: list[Word]
    root: Word

    @classmethod
    def of(cls, tree: DependencyTree) -> Self:
        words = [
            Word(t.text, (t.start, t.end), a.lemma.lower(), a.upos, a.xpos, a.relation)
            for t, a in zip(tree.tokens, tree.annotations, strict=True)
        ]
        for word, head in zip(words, tree.heads, strict=True):
            if head != ROOT:
                word.head = words[head]
                word.head.children.append(word)
        return cls(tree.text, words, words[tree.heads.index(ROOT)])

    def __getitem__(self, span: Span) -> str:
        """A phrase as it would be written in the middle of a sentence."""
        phrase, first = self.text[slice(*span)], self.words[0]
        is_title = (
            first.upos != "DET" and self.words[1].text.istitle() and first.head is self.words[1]
        )
        is_name = (
            first.upos == "PROPN" or first.text == "I" or first.text[1:2].isupper() or is_title
        )
        return phrase if span[0] or is_name else phrase[:1].lower() + phrase[1:]

    @property
    def clause(self) -> str:
        return self[0, len(self.text)].rstrip(".! ")

    @property
    def subject(self) -> Word | None:
        return self.root.dependent("nsubj", "nsubj:pass")

    def having(self, *relations: str) -> list[Word]:
        return [word for word in self.words if word.relation in relations]

    def edit(self, *changes: tuple[Span, str]) -> str:
        """The text with each span replaced. The spans must not overlap."""
        text = self[0, len(self.text)]
        for (start, end), new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        return tidy(text)

    def swap(self, first: Span, second: Span) -> str:
        return self.edit((first, self[second]), (second, self[first]))


def apart(first: Span, second: Span) -> bool:
    return first[1] <= second[0] or second[1] <= first[0]


_MENDS = [
    (re.compile(pattern), new)
    for pattern, new in [
        (r"\s+", " "),
        (r" (?=[,.;:?!](?: |$)|'s\b|n't\b)", ""),
        (r",+(?=[,.;:?!])|^[ ,]+", ""),
        (
            r"(^A|\ba) (?=[aeioAEIO]|u(?!ni|s[eu]|til)|hour|honest)"
            r"(?!one\b|[Ee]u|and |or |is |in )",
            r"\1n ",
        ),
        (r"(^A|\ba)n (?=[bcdfgj-np-tv-z]|h(?!our|onest|onor|eir)|uni[fqtv]|use)", r"\1 "),
    ]
]


def tidy(text: str) -> str:
    """Mend the spaces, commas, articles and first capital that an edit leaves."""
    for pattern, new in _MENDS:
        text = pattern.sub(new, text)
    text = text.strip()
    return text[:1].upper() + text[1:]
