"""The time and memory of diff, check and conflicts, as commands. Run it on an idle machine.

python -m benchmarks.documents DATA [--statements 300] [--earlier SRC] [--write]

Each job runs on real sentences, and on ten times as many. The ratio leaves out the start-up,
which is the time of the same command on a single sentence. SRC is the `src` folder of the last
release, whose `diff` is timed too.
"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import median

import typer

from benchmarks.growth import TREEWISE, measure
from benchmarks.harness import print_table, read_pairs, write_table
from treewise.reading.formats import read_document

_EDITED_SHARE = 10  # one sentence in so many is edited, and is checked as a claim
_SENTENCES_IN_100_PAGES = 2100  # every seventh has an edit


def real_sentences(data: Path, n_sentences: int) -> list[str]:
    """Distinct ones from web pages, shuffled, so that a part is like the whole."""
    pages = dict.fromkeys(page for page, _ in read_pairs(data / "eval/wice_test.jsonl.gz", 1000))
    statements = (each for page in pages for each in read_document(page).statements)
    wanted = dict.fromkeys(s.reading for s in statements if 8 <= len(s.reading.split()) <= 40)
    sentences = list(islice(wanted, n_sentences))
    if len(sentences) < n_sentences:
        raise typer.BadParameter(f"there are only {len(sentences):,} sentences")
    return random.Random(0).sample(sentences, n_sentences)


def edited(sentence: str) -> str:
    words = sentence.split()
    return " ".join([*words[:4], "reportedly", *words[5:]])


def commands(sentences: Sequence[str], folder: Path) -> dict[str, list[object]]:
    texts = {
        "old": sentences,
        "new": [s if n % _EDITED_SHARE else edited(s) for n, s in enumerate(sentences)],
        "claims": list(map(edited, sentences[::_EDITED_SHARE])),
    }
    old, new, claims = paths = [folder / f"{name}-{len(sentences)}.txt" for name in texts]
    for path, lines in zip(paths, texts.values(), strict=True):
        path.write_text("\n\n".join(lines), "utf-8")
    return {
        "diff": ["diff", old, new],
        "check": ["check", "--source", old, "--claims", claims],
        "conflicts": ["conflicts", old],
    }


def growth(sentences: Sequence[str], folder: Path) -> Iterator[list[str]]:
    sizes = [commands(sentences[:n], folder) for n in (1, len(sentences) // 10, len(sentences))]
    for job in sizes[0]:
        (start, _), (small, _), (large, peak) = (measure(*TREEWISE, *each[job]) for each in sizes)
        times = (f"{seconds:.1f}" for seconds in (start, small, large))
        yield [f"`{job}`", *times, f"{(large - start) / (small - start):.1f}×", f"{peak:.2f}"]


def long_contract(data: Path, folder: Path) -> list[Path]:
    """Two versions of numbered clauses, in which each edit is to a rule and so is parsed."""
    sentences = real_sentences(data, _SENTENCES_IN_100_PAGES)
    paths = [folder / "contract-old.md", folder / "contract-new.md"]
    for path, days in zip(paths, (30, 14), strict=True):
        clauses = [
            f"{number}. {sentence}"
            + f" The Buyer must report item {number} within {days} days." * (number % 7 == 0)
            for number, sentence in enumerate(sentences, start=1)
        ]
        path.write_text("\n\n".join(clauses), "utf-8")
    return paths


def diffs(data: Path, folder: Path, earlier: Path | None) -> Iterator[list[str]]:
    """The two checkouts take turns."""
    programs = [TREEWISE, *[["env", f"PYTHONPATH={earlier}", *TREEWISE]] * bool(earlier)]
    for name, repeats, paths in (
        ("two short files", 3, [f"examples/terms.{version}.md" for version in ("old", "new")]),
        ("100 pages with 300 edits", 2, long_contract(data, folder)),
    ):
        rounds = [[measure(*each, "diff", *paths) for each in programs] for _ in range(repeats)]
        ours, *theirs = (median(time for time, _ in own) for own in zip(*rounds, strict=True))
        ratio = "".join(f"{ours / time:.2f}×" for time in theirs)
        yield [f"`diff` of {name}", f"{ours:.1f}", ratio, f"{rounds[-1][0][1]:.2f}"]


def main(
    data: Path, statements: int = 300, earlier: Path | None = None, write: bool = False
) -> None:
    sizes = (f"{n:,} sentences, s" for n in (statements, 10 * statements))
    with tempfile.TemporaryDirectory() as folder:
        tables = {
            "documents": print_table(
                "With start-up",
                ["Work", "Seconds", "Of the last release's", "Peak GB"],
                diffs(data, Path(folder), earlier),
            ),
            "growth": print_table(
                "Ten times the input",
                ["Job", "Start-up, s", *sizes, "Ratio", "Peak GB"],
                growth(real_sentences(data, 10 * statements), Path(folder)),
            ),
        }
    for name in tables if write else ():
        write_table(name, tables[name])


if __name__ == "__main__":
    typer.run(main)
