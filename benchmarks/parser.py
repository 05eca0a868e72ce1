"""The bundled parser's speed from raw text: tokenising, tags, lemmas and dependencies.

python -m benchmarks.parser DATA
"""

import statistics
import time
from pathlib import Path

import typer

from benchmarks.harness import print_table
from treewise import read_conllu
from treewise.model.config import DEFAULT_MAX_TOKENS
from treewise.model.inputs import read_text
from treewise.syntax.parser import BUNDLED_PARSER_FOLDER, Parser


def words_per_second(texts: list[str]) -> float:
    parser = Parser(BUNDLED_PARSER_FOLDER)  # a new one remembers no parse
    started = time.perf_counter()
    trees = parser.parse([read_text(text, DEFAULT_MAX_TOKENS) for text in texts])
    seconds = time.perf_counter() - started
    return sum(map(len, {tree.norms for tree in trees})) / seconds


def main(data: Path, repeats: int = 5) -> None:
    texts = [tree.text for tree in read_conllu(data / "ud_ewt/en_ewt-ud-test.conllu.gz")]
    speed = statistics.median(words_per_second(texts) for _ in range(repeats))
    size = sum(path.stat().st_size for path in BUNDLED_PARSER_FOLDER.rglob("*") if path.is_file())
    row = [f"{speed:,.0f}", f"{size / 1e6:.1f} MB"]
    print_table("Bundled parser on EWT test", ["Words a second", "Size"], [row])


if __name__ == "__main__":
    typer.run(main)
