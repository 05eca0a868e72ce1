"""Build the bundled lexicon from WordNet 3.0's database files.

python -m recipes.lexicon /usr/share/wordnet
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from treewise.english.wordnet import BUNDLED_LEXICON
from treewise.syntax.tokeniser import tokenise

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MAX_WORDS = 3
# A sense is common if it is the first, or has this share of the word's uses in tagged text.
COMMON_SHARE = 0.15
PEOPLE_FILE, PLACES_FILE, LANDFORMS_FILE = 18, 15, 17
MORE_GENERAL = ("@", "@i")
ENTAILS, ANTONYM, SIMILAR, PART_OF, PERTAINS_TO, USAGE = "*", "!", "&", "#p", "\\", ";u"


class Pointer(NamedTuple):
    symbol: str
    target: str
    source_word: int  # from 1; 0 if it links whole synsets
    target_word: int


class Synset(NamedTuple):
    file: int
    is_satellite: bool
    is_capitalised: bool
    words: list[str]
    lex_ids: list[int]
    pointers: list[Pointer]

    def targets(self, *symbols: str) -> list[str]:
        return [pointer.target for pointer in self.pointers if pointer.symbol in symbols]


def rows(path: Path) -> Iterator[list[str]]:
    """The licence takes the first lines, which are indented."""
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


def spell(word: str) -> str:
    return " ".join(token.norm for token in tokenise(word.partition("(")[0].replace("_", " ")))


def read_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for pos, name in FILES.items():
        for row in rows(folder / f"data.{name}"):
            end = 4 + 2 * int(row[3], 16)
            pointers = [
                Pointer(
                    symbol, kind.replace("s", "a") + offset, int(ends[:2], 16), int(ends[2:], 16)
                )
                for start in range(end + 1, end + 1 + 4 * int(row[end]), 4)
                for symbol, offset, kind, ends in [row[start : start + 4]]
            ]
            words, lex_ids = list(map(spell, row[4:end:2])), [int(i, 16) for i in row[5:end:2]]
            is_capitalised = row[4][0].isupper()  # later words include Latin names
            synsets[pos + row[0]] = Synset(
                int(row[1]), row[2] == "s", is_capitalised, words, lex_ids, pointers
            )
    return synsets


def read_counts(folder: Path) -> Counter[tuple[str, str, int, int]]:
    """By sense key, because the file's own sense numbers are from an older WordNet."""
    counts: Counter[tuple[str, str, int, int]] = Counter()
    for key, _, count in rows(folder / "cntlist.rev"):
        word, _, sense = key.partition("%")
        kind, file, lex_id = map(int, sense.split(":")[:3])
        counts[spell(word), "nvara"[kind - 1], file, lex_id] += int(count)
    return counts


def read_senses(folder: Path, synsets: dict[str, Synset]) -> dict[str, dict[str, list[list[str]]]]:
    """For each part of speech and word, its common senses and its rarer literal ones."""
    counts = read_counts(folder)
    senses: dict[str, dict[str, list[list[str]]]] = {pos: {} for pos in FILES}
    for pos, name in FILES.items():
        for row in rows(folder / f"index.{name}"):
            word = spell(row[0])
            if len(word.split()) > MAX_WORDS:
                continue
            names = [pos + offset for offset in row[-int(row[2]) :]]
            uses = [
                counts[word, pos, synset.file, synset.lex_ids[synset.words.index(word)]]
                for synset in map(synsets.__getitem__, names)
            ]
            common = [names[0]] + [
                name
                for name, count in zip(names[1:], uses[1:], strict=True)
                if count and count >= COMMON_SHARE * sum(uses) and not synsets[name].is_satellite
            ]
            # With no counts the order is arbitrary, and "badger" starts with a nickname.
            if not any(uses) and synsets[names[0]].is_capitalised:
                common += [name for name in names if not synsets[name].is_capitalised][:1]
            # Slang, and a rare sense that is a person, would make every cat and singer a man.
            rare = [
                name
                for name in names
                if name not in common
                and pos == "n"
                and not synsets[name].targets(USAGE)
                and synsets[name].file != PEOPLE_FILE
            ]
            senses[pos].setdefault(word, [common, rare])
    return senses


def read_antonyms(synsets: dict[str, Synset]) -> dict[str, list[str]]:
    antonyms = defaultdict(list)
    for name, synset in synsets.items():
        antonyms[name] += synset.targets(ANTONYM)
    return {name: sorted(set(targets)) for name, targets in antonyms.items() if targets}


def more_general(name: str, synset: Synset, synsets: dict[str, Synset]) -> list[str]:
    """Hypernyms; what a verb entails; and for "huge", the plain adjective "large"."""
    targets = synset.targets(*MORE_GENERAL)
    if name.startswith("v"):
        targets += synset.targets(ENTAILS)
    return targets + (synset.targets(SIMILAR) if synset.is_satellite else [])


def main(folder: Path) -> None:
    synsets = read_synsets(folder)
    numbers = {name: number for number, name in enumerate(synsets)}

    def numbered(names: list[str]) -> list[int]:
        return [numbers[name] for name in names]

    def links(table: dict[str, list[str]]) -> dict[int, list[int]]:
        return {numbers[name]: numbered(targets) for name, targets in table.items() if targets}

    places = {
        name
        for name, synset in synsets.items()
        if synset.file == PLACES_FILE or (synset.file == LANDFORMS_FILE and synset.targets("@i"))
    }
    lexicon = {
        "senses": {
            pos: {word: [numbered(part) for part in parts if part] for word, parts in words.items()}
            for pos, words in read_senses(folder, synsets).items()
        },
        "parents": [numbered(more_general(n, synset, synsets)) for n, synset in synsets.items()],
        "antonyms": links(read_antonyms(synsets)),
        "regions": links({n: synsets[n].targets(PART_OF) for n in synsets if n in places}),
        "homelands": links(
            {
                name: [target for target in synset.targets(PERTAINS_TO) if target in places]
                for name, synset in synsets.items()
            }
        ),
        "capitalised": [numbers[name] for name in synsets if synsets[name].is_capitalised],
        "named": [numbers[name] for name, synset in synsets.items() if synset.targets("@i")],
        "irregular": {
            pos: {spell(row[0]): spell(row[1]) for row in rows(folder / f"{name}.exc")}
            for pos, name in FILES.items()
        },
    }
    BUNDLED_LEXICON.parent.mkdir(exist_ok=True)
    content = json.dumps(lexicon, separators=(",", ":")).encode()
    BUNDLED_LEXICON.write_bytes(gzip.compress(content, mtime=0))
    header = (folder / "data.noun").read_text().splitlines()[:29]
    notice = "".join(line.strip().lstrip("0123456789").strip() + "\n" for line in header)
    BUNDLED_LEXICON.with_name("LICENSE").write_text(notice)


if __name__ == "__main__":
    typer.run(main)
