"""The tables of Sahay et al. Plain numbers here are the paper's own."""

from recipes.networks import PARSED
from recipes.tables.layout import Table, figure

SNLI, SST, QQP = "snli/snli_1.0_test.jsonl.gz", "sst/test.txt.gz", "qqp/test.tsv.gz"
_TREE_SCORES = ("f1", "depth")
_CHOOSERS = ("nodes", "tree, chance", "words' attention", "BiLSTM, chance")
_BASELINES = ("balanced", "random merges", "right-branching", "right-branching, final stop last")


def _seeds(run: str) -> tuple[str, ...]:
    return run, f"{run}-seed1", f"{run}-seed2"


def _scores(
    file: str, measure: str, rows: list[tuple[str, object, str | tuple[str, ...]]]
) -> Table:
    cells = [[name, paper, figure(runs, file, measure)] for name, paper, runs in rows]
    run = figure(rows[0][2]).runs[0]
    label = "Commonest label" if measure == "accuracy" else "Commonest label (accuracy)"
    baseline = [label, "", figure(run, file, "commonest_label")]
    return Table(["Model", "Paper", "Ours"], [*cells, baseline])


TABLES = {
    "sahay-1": _scores(
        SNLI,
        "accuracy",
        [
            ("100D, with attention", 83.3, _seeds("latent-snli")),
            ("100D, without", 82.3, _seeds("gumbel-snli")),
            ("300D, with attention", 85.9, "latent-snli-300d"),
            ("300D, without", 84.4, "gumbel-snli-300d"),
            ("100D, with attention and a teacher", 85.9, "latent-snli-taught"),
            ("100D, no attention or leaf RNN", "", "gumbel-snli-affine"),
            ("The same, beam tree", "", "beam-snli"),
            ("Averaged vectors", "", "mean-snli"),
        ],
    ),
    "sahay-2": _scores(
        SST,
        "accuracy",
        [
            ("SST-2, Adadelta, weight decay", 90.7, _seeds("latent-sst2-adadelta")),
            ("SST-2, Adam", 90.7, "latent-sst2-batch64"),
            ("SST-2, Adam, batches of 256", 90.7, "latent-sst2"),
            ("The same, falling rate", 90.7, "latent-sst2-linear"),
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
            ("Averaged vectors", "", "mean-qqp"),
        ],
    ),
    "sahay-4": Table(
        ["Trees", "Paper", "F1", "Depth"],
        [
            *(
                [name, paper, *(figure(runs, PARSED, score) for score in _TREE_SCORES)]
                for name, paper, runs in [
                    ("300D, with attention", 31.3, "latent-snli-300d"),
                    ("300D, without", 25.2, "gumbel-snli-300d"),
                    ("100D, attention, no leaf RNN", 31.0, "latent-snli-affine"),
                    ("100D, neither", 29.0, "gumbel-snli-affine"),
                    ("The same, beam tree", "", "beam-snli"),
                    ("`fast` (supervised)", "", "fast"),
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
        ["Mean cosine", "Paper", "Acceptable", "Not", "In order"],
        [
            [name, paper, *(figure("similarity", run, key) for key in ("A", "N", "in_order"))]
            for name, paper, run in [
                ("With attention", "0.77, 0.50", "latent-snli"),
                ("Gumbel", "0.67, 0.56", "gumbel-snli"),
                ("Averaged vectors", "0.91, 0.96", "mean-snli"),
            ]
        ],
    ),
    "explanations": Table(
        ["Span", "Tree", "random", "BiLSTM", "random"],
        [
            [
                f"{span}, {name}",
                *(figure("explanations", corpus + suffix, key, score, "mean") for key in _CHOOSERS),
            ]
            for span, suffix in (("Word", ""), ("Phrase", ", phrases"))
            for name, corpus, score in (
                ("SST label", "sst", "holds"),
                ("SST fall", "sst", "fall"),
                ("SNLI fall", "snli", "fall"),
            )
        ],
    ),
    "multi-task": Table(
        ["Encoder", "SNLI", "SST-2", "QQP", "Tree F1"],
        [
            [
                name,
                figure(snli, SNLI, "accuracy"),
                figure(sst, SST, "accuracy"),
                figure(qqp, QQP, "macro_f1"),
                figure(snli, PARSED, "f1"),
            ]
            for name, snli, sst, qqp in [
                ("Separate", "latent-snli", "latent-sst2-100d", "latent-qqp"),
                ("Shared", *["latent-multitask"] * 3),
            ]
        ],
    ),
}
