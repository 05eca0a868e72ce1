"""More general nouns from WordNet 3.0, only where a word's sense is in little doubt."""

from functools import cache
from pathlib import Path

from recipes.teaching.words import word_set

# Animals, artefacts, food, people and plants.
_CONCRETE_FILES = {5, 6, 13, 18, 20}
_MAX_STEPS = 4


def _rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


@cache
def hypernyms(folder: Path) -> dict[str, list[str]]:
    """For each concrete noun with one usual sense, the everyday categories that it falls in."""
    index = {row[0]: row for row in _rows(folder / "index.noun")}
    first_sense = {word: row[-int(row[2])] for word, row in index.items()}
    synsets = {row[0]: row for row in _rows(folder / "data.noun")}
    categories = {first_sense[word]: word for word in sorted(word_set("categories"))}
    found = {}
    for word, row in index.items():
        senses, attested, offset = int(row[2]), int(row[-int(row[2]) - 1]), first_sense[word]
        is_clear = senses == 1 or (attested == 1 and senses <= 3)
        if not is_clear or int(synsets[offset][1]) not in _CONCRETE_FILES or offset in categories:
            continue
        for _ in range(_MAX_STEPS):
            if "@" not in synsets[offset]:
                break
            offset = synsets[offset][synsets[offset].index("@") + 1]
            if offset in categories:
                found.setdefault(word, []).append(categories[offset])
    return found
