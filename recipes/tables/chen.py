"""The tables of Chen. Plain numbers here are the paper's own."""

from recipes.tables.default import MED
from recipes.tables.layout import Table, figure

_FRAGMENTS = ("fragments/simple_test.jsonl.gz", "fragments/hard_test.jsonl.gz")
_DIRECTIONS = {
    "Upward": "upward_monotone",
    "Downward": "downward_monotone",
    "Non-monotone": "non_monotone",
}
_BASELINE = ("scores-default", "negation_and_length")


def _on_med(rows: list[tuple[object, ...]], *, paper: bool = False, parts: bool = False) -> Table:
    """A row is a name, the paper's score if there is one, a run, and any stage of that run."""
    columns = {"Ours" if paper else "MED": "accuracy"} | _DIRECTIONS
    columns |= {"Open": "open", "Aside": "aside"} if parts else {}
    n_fixed = 1 + paper
    cells = [
        [*row[:n_fixed], *(figure(*row[n_fixed:], MED, key) for key in columns.values())]
        for row in rows
    ]
    baseline = [figure(*_BASELINE, key) for key in columns.values()]
    return Table(
        ["Model", *["Paper"] * paper, *columns],
        [*cells, ["Negation and length", *[""] * paper, *baseline]],
    )


TABLES = {
    "chen-1-2": _on_med(
        [
            ("MultiNLI", 58.6, "attentive-mnli"),
            ("HELP", 66.0, "attentive-help"),
            ("HELP, without the aggregator", 65.7, "attentive-help-no-aggregator"),
            ("HELP, an LSTM in place of the tree", 49.5, "attentive-help-lstm"),
            ("HELP, with mean distance", 65.9, "attentive-help-mean-distance"),
            ("HELP and SubMNLI", 75.7, "attentive-paper", "after 2"),
            ("Both, without the aggregator", 69.1, "attentive-paper-no-aggregator"),
            ("Both, an LSTM in place of the tree", 58.6, "attentive-paper-lstm"),
            ("Both, with mean distance", 73.0, "attentive-paper-mean-distance"),
        ],
        paper=True,
    ),
    "chen-causes": _on_med(
        [
            *((f"After epoch {n}", "attentive-paper", f"after {n}") for n in (1, 3, 5, 10, 15)),
            ("After epoch 20, as in the paper", "attentive-paper"),
            ("The best of nine epochs on a dev set", "attentive-help-submnli"),
            ("73% HELP in place of 41%", "attentive-paper-more-help"),
            ("A fifth of SubMNLI, with a dev set", "attentive-help-mostly"),
            ("The same, 300 wide, with tuned vectors", "attentive-help-mostly-wide"),
            ("The parser of `en_core_web_lg`", "attentive-paper-other-parser"),
        ]
    ),
    "chen-3": Table(
        ["Trained on", "Paper: simple, hard, MED", "Simple", "Hard", "MED"],
        [
            *(
                [name, paper, *(figure(*run, file, "accuracy") for file in (*_FRAGMENTS, MED))]
                for name, paper, *run in [
                    ("HELP and simple", "98.1, 80.6, 64.5", "attentive-help-simple"),
                    ("HELP and hard", "74.3, 95.6, 68.9", "attentive-help-hard"),
                    ("HELP and both", "96.9, 94.6, 64.5", "attentive-help-both"),
                    ("HELP and SubMNLI", "46.0, 63.0, 75.7", "attentive-paper", "after 2"),
                    ("HELP, SubMNLI and simple", "97.8, 74.8, 81.5", "attentive-paper-simple"),
                    ("HELP, SubMNLI and hard", "73.9, 93.2, 73.3", "attentive-paper-hard"),
                    ("HELP, SubMNLI and both", "96.4, 98.3, 75.4", "attentive-paper-both"),
                    ("Both, without HELP", "", "attentive-fragments"),
                ]
            ),
            [
                "Commonest label; for MED, negation and length",
                "",
                *(figure("attentive-fragments", file, "commonest_label") for file in _FRAGMENTS),
                figure(*_BASELINE, "accuracy"),
            ],
        ],
    ),
    "chen-passed": _on_med(
        [
            ("HELP, with polarity", "attentive-help-polarity"),
            ("HELP and generated pairs", "attentive-generated"),
            ("HELP and generated pairs, with polarity", "attentive-generated-polarity"),
        ],
        parts=True,
    ),
}
