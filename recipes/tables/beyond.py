"""The tables of what neither paper tried."""

from recipes.listops import FOLDER
from recipes.tables.layout import Table, figure
from recipes.tables.sahay import QQP

SICK = "sick/SICK_test_annotated.txt.gz"
_LISTOPS, _LISTOPS_TREES = f"{FOLDER}/test.jsonl", f"{FOLDER}/test.trees"
_PARTS = ("accuracy", "101-200", "501-1000")

TABLES = {
    "listops": Table(
        ["Model", "All", *_PARTS[1:], "Trimmed F1"],
        [
            *(
                [
                    name,
                    *(figure(run, _LISTOPS, part) for part in _PARTS),
                    figure(run, _LISTOPS_TREES, "f1_trimmed"),
                ]
                for name, run in [
                    ("Beam tree", "listops-beam"),
                    ("Gumbel tree", "listops-gumbel"),
                    ("BiLSTM", "listops-bilstm"),
                ]
            ),
            [
                "Commonest label, random merges",
                figure("listops-beam", _LISTOPS, "commonest_label"),
                "",
                "",
                figure("listops-beam", _LISTOPS_TREES, "baselines", "random merges", "f1_trimmed"),
            ],
        ],
    ),
    "beyond": Table(
        ["Start", "SICK", "500 of SICK", "500 of QQP"],
        [
            [
                "GloVe",
                figure("sick-glove", SICK, "accuracy"),
                figure("sick-500", SICK, "accuracy"),
                figure("qqp-500", QQP, "accuracy"),
            ],
            [
                "`--init-from fast`",
                "",
                figure("sick-500-from-bundled", SICK, "accuracy"),
                figure("qqp-500-from-bundled", QQP, "accuracy"),
            ],
            ["`all-MiniLM-L6-v2`, frozen", figure("sick-minilm", SICK, "accuracy"), "", ""],
            ["The same, tuned", figure("sick-minilm-tuned", SICK, "accuracy"), "", ""],
            [
                "Commonest label",
                figure("sick-glove", SICK, "commonest_label"),
                figure("sick-500", SICK, "commonest_label"),
                figure("qqp-500", QQP, "commonest_label"),
            ],
        ],
    ),
}
