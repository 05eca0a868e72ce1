"""The tables of what neither paper tried."""

from recipes.listops import BANDS, FOLDER
from recipes.tables.layout import Table, figure
from recipes.tables.sahay import QQP

SICK = "sick/SICK_test_annotated.txt.gz"
_LISTOPS, _LISTOPS_TREES = f"{FOLDER}/test.jsonl", f"{FOLDER}/test.trees"
_LATENT_RUNS = {
    "Beam tree": "listops-beam",
    "Beam tree, three epochs more": "listops-beam-longer",
    "Gumbel tree": "listops-gumbel",
}


def _accuracies(rows: list[tuple[str, str, str]]) -> Table:
    return Table(
        ["Model", "Accuracy", "Commonest label"],
        [
            [name, figure(run, f, "accuracy"), figure(run, f, "commonest_label")]
            for name, run, f in rows
        ],
    )


TABLES = {
    "listops": Table(
        ["Model", "All", *BANDS],
        [
            *(
                [name, *(figure(run, _LISTOPS, part) for part in ("accuracy", *BANDS))]
                for name, run in (_LATENT_RUNS | {"BiLSTM": "listops-bilstm"}).items()
            ),
            [
                "Commonest label",
                figure("listops-beam", _LISTOPS, "commonest_label"),
                *[""] * len(BANDS),
            ],
        ],
    ),
    "listops-trees": Table(
        ["Trees", "F1", "Trimmed"],
        [
            [name, *(figure(run, _LISTOPS_TREES, *keys, f1) for f1 in ("f1", "f1_trimmed"))]
            for name, run, *keys in [
                *_LATENT_RUNS.items(),
                ("Left-branching", "listops-beam", "baselines", "left-branching"),
                ("Random merges", "listops-beam", "baselines", "random merges"),
            ]
        ],
    ),
    "beyond": _accuracies(
        [
            ("SICK, GloVe", "sick-glove", SICK),
            ("SICK, MiniLM frozen", "sick-minilm", SICK),
            ("SICK, MiniLM tuned", "sick-minilm-tuned", SICK),
            ("500 of SICK, GloVe", "sick-500", SICK),
            ("500 of SICK, from `fast`", "sick-500-from-bundled", SICK),
            ("500 of QQP, GloVe", "qqp-500", QQP),
            ("500 of QQP, from `fast`", "qqp-500-from-bundled", QQP),
        ]
    ),
}
