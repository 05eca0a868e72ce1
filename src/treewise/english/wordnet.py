"""The part of WordNet that `recipes/lexicon.py` bundles. A sense is a synset's number."""

import gzip
import json
from functools import cache
from pathlib import Path

BUNDLED_LEXICON = Path(__file__).parents[1] / "bundled" / "lexicon" / "wordnet.json.gz"
NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"

_ENDINGS = {
    NOUN: "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    VERB: "s> ies>y es>e es> ed>e ed> ing>e ing>",
    ADJECTIVE: "er> er>e ier>y ger> ter> ner>",
}
_RULES = {pos: [rule.split(">") for rule in rules.split()] for pos, rules in _ENDINGS.items()}


class WordNet:
    """Words' senses and the links between them.

    Attributes:
        parents: For each sense, the more general ones just above it.
        regions: For a place, the places that it lies in.
        homelands: For an adjective such as "French", its place.
        capitalised: The senses that are written with a capital.
        named: The senses that are one named thing and not a kind.
    """

    def __init__(self, path: Path) -> None:
        content = json.loads(gzip.decompress(path.read_bytes()))
        self._senses: dict[str, dict[str, list[list[int]]]] = content["senses"]
        self._irregular: dict[str, dict[str, str]] = content["irregular"]
        self.parents: list[list[int]] = content["parents"]
        self.capitalised = frozenset[int](content["capitalised"])
        self.named = frozenset[int](content["named"])
        self.antonyms, self.regions, self.homelands = (
            {int(sense): list[int](targets) for sense, targets in content[key].items()}
            for key in ("antonyms", "regions", "homelands")
        )

    def common_senses(self, term: str, pos: str) -> list[int]:
        """The most frequent first."""
        return self._senses.get(pos, {}).get(term, [[]])[0]

    def rare_senses(self, term: str, pos: str) -> list[int]:
        return [sense for part in self._senses.get(pos, {}).get(term, [])[1:] for sense in part]

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The dictionary words of which `word` is an inflection."""
        if pos not in _ENDINGS:
            return []
        if irregular := self._irregular[pos].get(word):
            return [irregular]
        stems = (word.removesuffix(old) + new for old, new in _RULES[pos] if word.endswith(old))
        return [stem for stem in stems if stem in self._senses[pos] and not word.endswith("ss")][:1]


@cache
def bundled_wordnet() -> WordNet:
    return WordNet(BUNDLED_LEXICON)
