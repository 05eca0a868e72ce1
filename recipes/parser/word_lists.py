"""The open-class words that `grammar.py` draws on, from the treebank and from WordNet."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

import conllu

from recipes.lexicon import read_counts, read_synsets, rows
from recipes.parser.treebank import words_of

# WordNet's files of animals, artefacts, food and people; and of bodily and social acts.
CONCRETE_NOUNS = {5, 6, 13, 18}
EVERYDAY_VERBS = {29, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41}
INTRANSITIVE_FRAMES, TRANSITIVE_FRAMES = {"01", "02"}, {"08", "09"}
PREPOSITIONS = "at to with on in for from about after into towards near".split()
QUANTITIES = ("many", "few", "several", "much", "only", "such")

Forms = dict[str, str]  # by Penn tag, with the lemma under "lemma"


class WordLists(NamedTuple):
    nouns: list[Forms]
    names: list[str]
    adjectives: list[str]
    adverbs: list[str]
    transitive: list[Forms]
    intransitive: list[Forms]


def collect(
    treebank: Sequence[conllu.TokenList], wordnet: Path, known: Container[str]
) -> WordLists:
    """`known` holds the words that have vectors, which keeps out wrong spellings and rare words."""
    attested: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    by_tag: dict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in treebank for word in words_of(sentence)):
        if word["form"].isalpha() and (form := word["form"].lower()) in known:
            attested[word["lemma"].lower(), word["xpos"]][form] += 1
            by_tag[word["xpos"] + word["deprel"]][form] += 1

    def inflect(lemma: str, tags: Sequence[str]) -> Forms | None:
        forms = {"lemma": lemma}
        for tag in tags:
            seen = [form for form, _ in attested[lemma, tag].most_common(1)]
            forms[tag] = next((f for f in seen + regular_forms(lemma, tag) if f in known), "")
        return forms if all(forms.values()) else None

    def inflected(lemmas: list[str], tags: str) -> list[Forms]:
        return [forms for lemma in lemmas if (forms := inflect(lemma, tags.split()))]

    nouns, transitive, intransitive = read_wordnet(wordnet)
    verb_tags = "VB VBP VBZ VBD VBN VBG"
    return WordLists(
        nouns=inflected(nouns, "NN NNS"),
        names=[name for name, count in by_tag["NNPnsubj"].items() if count > 1],
        adjectives=[
            word for word, count in by_tag["JJamod"].items() if count > 2 and word not in QUANTITIES
        ],
        adverbs=[word for word in by_tag["RBadvmod"] if word.endswith("ly") and word != "only"],
        transitive=inflected(transitive, verb_tags),
        intransitive=inflected(intransitive, verb_tags),
    )


def regular_forms(lemma: str, tag: str) -> list[str]:
    if tag in ("NN", "VB", "VBP"):
        return [lemma]
    ending = {"NNS": "s", "VBZ": "s", "VBG": "ing"}.get(tag, "ed")
    if ending == "s":
        return [lemma + "s", lemma + "es", lemma[:-1] + "ies"]
    return [lemma.removesuffix("e") + ending, lemma + lemma[-1] + ending, lemma[:-1] + "i" + ending]


def read_wordnet(folder: Path) -> tuple[list[str], list[str], list[str]]:
    """Nouns, transitive verbs and intransitive verbs, each by its first sense."""
    synsets = read_synsets(folder)
    uses: Counter[tuple[str, str]] = Counter()
    for (word, pos, _, _), count in read_counts(folder).items():
        uses[word, pos] += count
    frames = {"v" + row[0]: set(row[: row.index("|")][-12:]) for row in rows(folder / "data.verb")}

    def first_senses(pos: str, name: str, files: set[int]) -> dict[str, str]:
        senses = {row[0]: pos + row[-int(row[2])] for row in rows(folder / f"index.{name}")}
        return {
            word: sense
            for word, sense in senses.items()
            if word.isalpha()
            and len(word) > 2
            and synsets[sense].file in files
            and not synsets[sense].targets("@i")
            and 3 * uses[word, pos] >= max(uses[word, other] for other in "nvar")
        }

    verbs = {w: s for w, s in first_senses("v", "verb", EVERYDAY_VERBS).items() if uses[w, "v"]}
    return (
        list(first_senses("n", "noun", CONCRETE_NOUNS)),
        [word for word, sense in verbs.items() if frames[sense] & TRANSITIVE_FRAMES],
        [word for word, sense in verbs.items() if frames[sense] & INTRANSITIVE_FRAMES],
    )
