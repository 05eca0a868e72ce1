"""The two papers' tables, and those that go past them. Plain numbers here are the papers' own."""

from recipes.networks import PARSED
from recipes.tables.default import MED
from recipes.tables.layout import Table, figure

SNLI, SST, QQP = "snli/snli_1.0_test.jsonl.gz", "sst/test.txt.gz", "qqp/test.tsv.gz"
SICK = "sick/SICK_test_annotated.txt.gz"
_FRAGMENTS = ("fragments/simple_test.jsonl.gz", "fragments/hard_test.jsonl.gz")
_TREE_SCORES = ("f1", "f1_trimmed", "f1_left", "f1_right", "depth")
_BASELINES = (
    "left-branching",
    "balanced",
    "random merges",
    "right-branching",
    "right-branching, final stop last",
)
_MED_PARTS = ("accuracy", "upward_monotone", "downward_monotone", "non_monotone")


def _seeds(run: str) -> tuple[str, ...]:
    return run, f"{run}-seed1", f"{run}-seed2"


def _scores(
    file: str, measure: str, rows: list[tuple[str, object, str | tuple[str, ...]]]
) -> Table:
    cells = [[name, paper, figure(runs, file, measure)] for name, paper, runs in rows]
    run = figure(rows[0][2]).runs[0]
    baseline = ["Accuracy of the commonest label", "", figure(run, file, "commonest_label")]
    return Table(["Model", "Paper", "Ours"], [*cells, baseline])


def _on_med(rows: list[tuple[str, object, str]]) -> Table:
    baseline = ("scores-default", "negation_and_length")
    return Table(
        ["Model", "Paper", "Ours", "Upward", "Downward", "Non-monotone"],
        [
            *(
                [name, paper, *(figure(run, MED, p) for p in _MED_PARTS)]
                for name, paper, run in rows
            ),
            ["Negation and length", "", *(figure(*baseline, part) for part in _MED_PARTS)],
        ],
    )


def _accuracies(rows: list[tuple[str, str, str]]) -> Table:
    return Table(
        ["Model", "Accuracy", "Commonest label"],
        [
            [name, figure(run, f, "accuracy"), figure(run, f, "commonest_label")]
            for name, run, f in rows
        ],
    )


TABLES = {
    "sahay-1": _scores(
        SNLI,
        "accuracy",
        [
            ("100D, with attention", 83.3, _seeds("latent-snli")),
            ("100D, without", 82.3, _seeds("gumbel-snli")),
            ("100D, with attention and tuned vectors", 83.3, "latent-snli-tuned"),
            ("300D, with attention", 85.9, "latent-snli-300d"),
            ("300D, without", 84.4, "gumbel-snli-300d"),
            ("Mean of word vectors", "", "mean-snli"),
        ],
    ),
    "sahay-2": _scores(
        SST,
        "accuracy",
        [
            ("SST-2", 90.7, "latent-sst2"),
            ("SST-2, in the paper's batches of 64", 90.7, "latent-sst2-batch64"),
            ("SST-2, with frozen vectors", "", "latent-sst2-frozen"),
            ("SST-5", 51.7, "latent-sst5"),
        ],
    ),
    "sahay-3": _scores(
        QQP,
        "macro_f1",
        [
            ("Gumbel with attention", 85.4, "latent-qqp"),
            ("Gumbel", 84.9, "gumbel-qqp"),
            ("BiLSTM with attention", 84.4, "bilstm-attention-qqp"),
            ("BiLSTM", 83.6, "bilstm-qqp"),
            ("Mean of word vectors", "", "mean-qqp"),
        ],
    ),
    "sahay-4": Table(
        ["Trees", "Paper, F1", "F1", "Trimmed", "To left", "To right", "Depth"],
        [
            *(
                [name, paper, *(figure(runs, PARSED, score) for score in _TREE_SCORES)]
                for name, paper, runs in [
                    ("300D, with attention", 31.3, "latent-snli-300d"),
                    ("300D, without", 25.2, "gumbel-snli-300d"),
                    ("100D, with attention", "", "latent-snli"),
                    ("100D, without", "", "gumbel-snli"),
                    ("100D, with attention, no leaf RNN", 31.0, "latent-snli-affine"),
                    ("100D, with neither", 29.0, "gumbel-snli-affine"),
                    ("The fast model (supervised)", "", "fast"),
                ]
            ),
            *(
                [
                    name.capitalize(),
                    "",
                    *(figure("fast", PARSED, "baselines", name, s) for s in _TREE_SCORES),
                ]
                for name in _BASELINES
            ),
        ],
    ),
    "sahay-5": Table(
        [
            "Mean cosine",
            "Paper, acceptable",
            "Paper, not",
            "Ours, acceptable",
            "Ours, not",
            "Ours, pairs in order",
        ],
        [
            [name, *paper, *(figure("similarity", run, key) for key in ("A", "N", "in_order"))]
            for name, paper, run in [
                ("With attention", (0.77, "0.50"), "latent-snli"),
                ("Gumbel", (0.67, 0.56), "gumbel-snli"),
                ("Averaged vectors", (0.91, 0.96), "mean-snli"),
            ]
        ],
    ),
    "chen-1-2": _on_med(
        [
            ("MultiNLI", 58.6, "attentive-mnli"),
            ("HELP", 66.0, "attentive-help"),
            ("HELP and SubMNLI", 75.7, "attentive-help-submnli"),
            ("HELP and a fifth of SubMNLI", "", "attentive-help-mostly"),
            ("The same, 300 wide, with tuned vectors", "", "attentive-help-mostly-wide"),
            ("HELP, without the aggregator", 65.7, "attentive-help-no-aggregator"),
            ("HELP, an LSTM in place of the tree", 49.5, "attentive-help-lstm"),
            ("HELP, with mean distance", 65.9, "attentive-help-mean-distance"),
            ("HELP, with polarity", "", "attentive-help-polarity"),
            ("HELP and a fifth of SubMNLI, with polarity", "", "attentive-help-mostly-polarity"),
        ]
    ),
    "chen-3": Table(
        ["Trained on", "Paper: simple, hard, MED", "Simple", "Hard", "MED"],
        [
            *(
                [name, paper, *(figure(run, file, "accuracy") for file in (*_FRAGMENTS, MED))]
                for name, paper, run in [
                    ("HELP and simple", "98.1, 80.6, 64.5", "attentive-help-simple"),
                    ("HELP and hard", "74.3, 95.6, 68.9", "attentive-help-hard"),
                    ("HELP and both", "96.9, 94.6, 64.5", "attentive-help-both"),
                    ("Both, without HELP", "", "attentive-fragments"),
                ]
            ),
            [
                "Commonest label; for MED, negation and length",
                "",
                *(figure("attentive-fragments", file, "commonest_label") for file in _FRAGMENTS),
                figure("scores-default", "negation_and_length", "accuracy"),
            ],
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
