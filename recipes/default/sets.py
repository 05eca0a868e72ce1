"""The sets that the bundled models are scored on, each with a third of its rows put aside."""

import random
import re
from pathlib import Path

from treewise.data.labels import LEFT_OUT, label_key
from treewise.data.reader import read_rows
from treewise.data.source import make_source

Record = dict[str, str]

MED = "med/MED_half.tsv"
UNRELATED = "unrelated"
OWN_PAIRS = "tests/logic/working_pairs.jsonl"
SCOPE_PAIRS = "tests/logic/scope_pairs.jsonl"
PAIR_SETS = {
    "eval/conjnli_dev.jsonl.gz": "ConjNLI dev",
    "eval/hans.jsonl.gz": "HANS",
    "eval/paws_wiki_test.jsonl.gz": "PAWS",
    "eval/scitail_test.jsonl.gz": "SciTail",
    "eval/equate_reddit.jsonl.gz": "EQUATE Reddit",
    "eval/equate_rte_quant.jsonl.gz": "EQUATE RTE",
    "eval/equate_stress.jsonl.gz": "EQUATE stress",
}
SETS = {
    "mnli/dev_matched.csv.gz": "MultiNLI matched dev",
    "snli/snli_1.0_test.jsonl.gz": "SNLI test",
    "sick/SICK_test_annotated.txt.gz": "SICK test",
    MED: "MED, one half",
    "fragments/hard_test.jsonl.gz": "Fragments test, hard",
    **PAIR_SETS,
    UNRELATED: "Unrelated pairs",
    "working_text.jsonl": "Working text, examples",
    "tests/logic/working_pairs_held_out.jsonl": "Working text, held out",
}
_N_UNRELATED = 500  # from each source


def read_set(data: Path, name: str) -> list[Record]:
    rows = _unrelated(data) if name == UNRELATED else read_pairs(data, name)
    return [row | {"part": "aside" if n % 3 == 2 else "open"} for n, row in enumerate(rows)]


def read_pairs(data: Path, name: str) -> list[Record]:
    """The labelled rows, with their parses and genre where they have them."""
    keys = ("premise", "hypothesis", "label", "genre", "premise_parse", "hypothesis_parse")
    records = []
    for row in read_rows(make_source(name if name.startswith("tests/") else data / name), 2):
        label = "|".join(map(label_key, row.label))
        values = (*row.texts, label, row.fields.get("genre"), *row.parses)
        if label != LEFT_OUT:
            records.append({key: value for key, value in zip(keys, values, strict=False) if value})
    return records


def _unrelated(data: Path) -> list[Record]:
    """Random pairs of statements that share no long word: of prose, then of notes and rules."""
    rng, pairs = random.Random(0), []
    for name in ("mnli/dev_matched.csv.gz", OWN_PAIRS):
        texts, n_wanted = [row["hypothesis"] for row in read_pairs(data, name)], len(pairs)
        while len(pairs) < n_wanted + _N_UNRELATED:
            first, second = rng.sample(texts, 2)
            if not _long_words(first) & _long_words(second):
                pairs.append({"premise": first, "hypothesis": second, "label": "neutral"})
    return pairs


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{5,}", text.lower()))
