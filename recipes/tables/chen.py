"""The tables of Chen. Plain numbers here are the paper's own."""

from recipes.tables.default import MED
from recipes.tables.layout import Table, figure

_FRAGMENTS = ("fragments/simple_test.jsonl.gz", "fragments/hard_test.jsonl.gz")
_ON_MED = ("accuracy", "upward_monotone", "downward_monotone")
# A run, and the stage of it that was scored.
_HELP_AND_SUBMNLI = ("attentive-paper", "after 2")

TABLES = {
    "chen-1": Table(
        ["Trained on", "Paper", "MED", "Upward", "Downward"],
        [
            *(
                [name, paper, *(figure(*run, MED, key) for key in _ON_MED)]
                for name, paper, *run in [
                    ("MultiNLI", 58.6, "attentive-mnli"),
                    ("HELP", 66.0, "attentive-help"),
                    ("HELP, SubMNLI", 75.7, *_HELP_AND_SUBMNLI),
                    ("HELP, polarity", "", "attentive-help-polarity"),
                    ("HELP, generated", "", "attentive-generated"),
                    ("HELP, generated, polarity", "", "attentive-generated-polarity"),
                ]
            ),
            [
                "Negation and length",
                "",
                *(figure("scores-default", "negation_and_length", key) for key in _ON_MED),
            ],
        ],
    ),
    "chen-2": Table(
        ["Ablation", "Paper", "HELP", "With SubMNLI"],
        [
            [
                name,
                paper,
                figure(f"attentive-help-{ablation}", MED, "accuracy"),
                figure(f"attentive-paper-{ablation}", MED, "accuracy"),
            ]
            for name, paper, ablation in [
                ("No aggregator", "65.7, 69.1", "no-aggregator"),
                ("LSTM, no tree", "49.5, 58.6", "lstm"),
                ("Mean distance", "65.9, 73.0", "mean-distance"),
            ]
        ],
    ),
    "chen-causes": Table(
        ["HELP, SubMNLI", "MED"],
        [
            [name, figure(*run, MED, "accuracy")]
            for name, *run in [
                ("1 epoch", "attentive-paper", "after 1"),
                ("The paper's 20", "attentive-paper"),
                ("Epoch chosen on dev", "attentive-help-submnli"),
                ("`en_core_web_lg`'s parser", "attentive-paper-other-parser"),
                ("73% HELP, not 41%", "attentive-paper-more-help"),
            ]
        ],
    ),
    "chen-3": Table(
        ["Trained on", "Paper", "Simple", "Hard", "MED"],
        [
            *(
                [name, paper, *(figure(run, file, "accuracy") for file in (*_FRAGMENTS, MED))]
                for name, paper, run in [
                    ("HELP, simple", "98.1, 80.6, 64.5", "attentive-help-simple"),
                    ("HELP, hard", "74.3, 95.6, 68.9", "attentive-help-hard"),
                    ("HELP, both", "96.9, 94.6, 64.5", "attentive-help-both"),
                    ("HELP, SubMNLI, simple", "97.8, 74.8, 81.5", "attentive-paper-simple"),
                    ("HELP, SubMNLI, hard", "73.9, 93.2, 73.3", "attentive-paper-hard"),
                    ("HELP, SubMNLI, both", "96.4, 98.3, 75.4", "attentive-paper-both"),
                ]
            ),
            [
                "Commonest label",
                "",
                *(figure("attentive-fragments", file, "commonest_label") for file in _FRAGMENTS),
                "",
            ],
        ],
    ),
}
