"""The README's one table: a set of each kind from those in `docs/results.md`."""

from recipes.default.sets import MED
from recipes.tables.default import DEFAULT
from recipes.tables.layout import Table, figure

_SETS = {
    "mnli/dev_matched.csv.gz": "Mixed prose (MultiNLI)",
    "snli/snli_1.0_test.jsonl.gz": "Captions (SNLI)",
    MED: "Negation and quantifiers (half of MED)",
    "eval/paws_wiki_test.jsonl.gz": "Reordered words (PAWS; trained on its dev set)",
    "eval/equate_rte_quant.jsonl.gz": "Quantities (EQUATE RTE)",
    "tests/logic/working_pairs_held_out.jsonl": "Policies (84 held-out, model-labelled pairs)",
}
_COLUMNS = {
    "treewise": (DEFAULT, "accuracy"),
    "`--model fast`": ("scores-fast", "accuracy"),
    "DeBERTa": ("scores-deberta", "accuracy"),
    "Commonest label": (DEFAULT, "commonest_label"),
}

TABLES = {
    "summary": Table(
        ["Accuracy, %", *_COLUMNS],
        [
            [name, *(figure(run, file, key) for run, key in _COLUMNS.values())]
            for file, name in _SETS.items()
        ],
    )
}
