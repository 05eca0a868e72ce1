"""A dependency tree, indexed for the questions that logic asks of it."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache

from treewise.english.words import RELATIVE_PRONOUNS
from treewise.syntax.dependency import ROOT, DependencyTree

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
SUBJECTS = ("nsubj", "csubj", "expl")
VERB_HELPERS = ("aux", "cop")
_PLURAL_ENDINGS = ("s", "men", "ren", "people", "ice", "eese", "eet", "eeth")
_FORMULA = re.compile(r"[\w)](?: ?[+*^×÷=] ?| / )[\w(]|[\d)] [-−] [\d(]|\)[-/]\d|\d[-/]\(")


class Tree:
    """Each attribute has an entry for each token. `relations` are without their subtypes."""

    def __init__(self, parse: DependencyTree) -> None:
        self.parse = parse
        self.words = parse.norms
        self.heads = parse.heads
        self.roots = parse.roots_by_token()
        self.lemmas = tuple(word.lemma.casefold() for word in parse.annotations)
        self.xpos = tuple(word.xpos for word in parse.annotations)
        self.full_relations = tuple(word.relation for word in parse.annotations)
        self.relations = tuple(relation.partition(":")[0] for relation in self.full_relations)
        self._children: list[list[int]] = [[] for _ in self.heads]
        for index, head in enumerate(self.heads):
            if head != ROOT:
                self._children[head].append(index)
        self._relations_below = [{self.relations[c] for c in each} for each in self._children]
        self.upos = tuple(map(self._part_of_speech, range(len(self))))

    def _part_of_speech(self, index: int) -> str:
        """Where the tagger and the parser disagree about a noun or a verb, the parser is right."""
        tagged = self.parse.annotations[index].upos
        if tagged == "NOUN" and self.has(index, ("obj",)) and self.has(index, ("nsubj",)):
            return "VERB"
        is_bare_object = self.relations[index] == "obj" and not self.has(index, ("obj", "mark"))
        return "NOUN" if tagged == "VERB" and is_bare_object else tagged

    def __len__(self) -> int:
        return len(self.words)

    @property
    def is_question(self) -> bool:
        """A polite request, as in "Could you open it?", is none."""
        is_polite = self.words[0] in ("can", "could", "would", "will")
        return self.words[-1] == "?" and not (is_polite and self.words[1:2] == ("you",))

    def children(self, head: int, relations: Collection[str] = ()) -> list[int]:
        return [c for c in self._children[head] if not relations or self.relations[c] in relations]

    def prepositions(self, noun: int) -> list[str]:
        return [self.words[case] for case in self.children(noun, ("case",))]

    def sentence(self, token: int) -> range:
        """The tokens of the sentence that holds this one."""
        root = self.roots[token]
        return range(self.roots.index(root), len(self) - self.roots[::-1].index(root))

    def is_sign(self, token: int) -> bool:
        """Punctuation inside a number, a flag or a formula: "-5", "-d", "5!", "(2 + 3)"."""
        tokens, word = self.parse.tokens, self.words[token]
        if word in "()-!" and self.has_a_formula:
            return True
        if word not in ("-", "--", ".", "!"):
            return False
        is_glued = token > 0 and tokens[token - 1].end == tokens[token].start
        if is_glued and self.words[token - 1] not in "$€£":
            return word == "!" and self.words[token - 1].isdigit()
        is_attached = token + 1 < len(self) and tokens[token].end == tokens[token + 1].start
        return is_attached and (word != "." or self.words[token + 1][0].isdigit())

    @cached_property
    def has_a_formula(self) -> bool:
        return _FORMULA.search(" ".join(self.parse.phrase(0, len(self)).split())) is not None

    def subtree(self, *tops: int) -> set[int]:
        members = list(tops)
        for member in members:
            members += self._children[member]
        return set(members)

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.heads[index]) != ROOT:
            yield index

    def top(self, tokens: Collection[int]) -> int:
        """The token nearest the root; of equals, the last."""
        return min(tokens, key=lambda token: (sum(1 for _ in self.ancestors(token)), -token))

    def has(self, head: int, relations: Collection[str]) -> bool:
        return not self._relations_below[head].isdisjoint(relations)

    def is_clause(self, index: int) -> bool:
        return self.upos[index] in ("VERB", "AUX") or self.has(index, (*SUBJECTS, "cop"))

    def is_relative_pronoun(self, index: int) -> bool:
        if self.words[index] in RELATIVE_PRONOUNS:
            return index > 0 and self.upos[index - 1] in (*NOMINAL, "PUNCT", "ADP")
        return self.words[index] == "that" and self.xpos[index] == "WDT"

    def is_plural(self, index: int) -> bool:
        """The spelling must agree, since a tagger takes many a rare noun for a plural."""
        features = self.parse.annotations[index].features
        is_tagged = self.xpos[index] in ("NNS", "NNPS") or "Number=Plur" in features
        return is_tagged and self.words[index].endswith(_PLURAL_ENDINGS)


# Several stages read each parse, and one premise often meets several hypotheses in a row.
tree_of = lru_cache(32)(Tree)
