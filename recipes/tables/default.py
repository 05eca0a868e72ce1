"""The bundled models' tables."""

from recipes.default.sets import MED, SETS
from recipes.parts import PARTS
from recipes.score_answers import THRESHOLDS
from recipes.tables.layout import Table, figure

DEFAULT = "scores-default"
_SYSTEMS = {
    "Default": DEFAULT,
    "Its network": "scores-network",
    "DeBERTa": "scores-deberta",
    "Fast": "scores-fast",
}
_SCORES = {
    "Pairs": (DEFAULT, "examples"),
    **{name: (run, "accuracy") for name, run in _SYSTEMS.items()},
    "Commonest label": (DEFAULT, "commonest_label"),
}
_TRUST = {
    "Open": (DEFAULT, "open"),
    "Aside": (DEFAULT, "aside"),
    "Calibration error": (DEFAULT, "calibration_error"),
    "DeBERTa's": ("scores-deberta", "calibration_error"),
    "Logic's share": (DEFAULT, "logic", "any", "coverage"),
    "Logic's precision": (DEFAULT, "logic", "any", "precision"),
}
_ANSWERS = {
    "RAGTruth: mean AUC of its tasks": ("ragtruth", "auc"),
    "– questions": ("ragtruth", "auc_by_task", "qa"),
    "– summaries": ("ragtruth", "auc_by_task", "summary"),
    "– JSON records": ("ragtruth", "auc_by_task", "data2txt"),
    "RAGTruth: F1 for answers": ("ragtruth", "f1"),
    "RAGTruth: F1 for spans": ("ragtruth", "span_f1"),
    "RAGTruth: true answers rejected": ("ragtruth", "true_rejected"),
    "RAGTruth: false answers passed": ("ragtruth", "false_passed"),
    "InfoTabS: balanced accuracy": ("infotabs", "balanced_accuracy"),
    "SummEdits: AUC": ("summedits", "auc"),
    "WiCE: AUC": ("wice", "auc"),
    "Policy claims: balanced accuracy": ("claims", "balanced_accuracy"),
}
_AT_A_THRESHOLD = {
    "Rejected answers that are wrong (precision)": "precision",
    "Wrong answers rejected (recall)": "recall",
    "True answers rejected": "true_rejected",
}
_CASES = {
    "field_cases": "Field cases, all three jobs",
    "chat_answers": "Chat answers",
    "positions": "Contract positions",
    "contractnli": "ContractNLI",
}
_OF_CASES = {
    "Rows": "rows",
    "False alarms": "false_alarms",
    "Let through": "let_through",
    "Right verdict": "same_verdict",
    "Commonest verdict": "commonest_verdict",
    "Balanced accuracy": "balanced_accuracy",
}
_MED_PARTS = ("upward_monotone", "downward_monotone", "non_monotone")


def _by_set(columns: dict[str, tuple[str, ...]]) -> Table:
    rows = [
        [name, *(figure(run, file, *keys) for run, *keys in columns.values())]
        for file, name in SETS.items()
    ]
    return Table(["Set", *columns], rows)


TABLES = {
    "default": _by_set(_SCORES),
    "trust": _by_set(_TRUST),
    "heads": Table(
        ["Head", "RAGTruth: answers", "words", "Model-written: answers", "words"],
        [
            [
                name,
                *(
                    figure(f"head-{head}", rows, level)
                    for rows in ("ragtruth", "written passages")
                    for level in ("answer_auc", "word_auc")
                ),
            ]
            for head, name in {"words": "Tokens", "nodes": "Tree nodes"}.items()
        ],
    ),
    "answers": Table(
        ["Figure", "Open", "Aside", "Word pairs, open", "aside"],
        [
            [
                name,
                *(
                    figure("answers", file, part, system, *keys)
                    for system in ("treewise", "overlap")
                    for part in ("open", "aside")
                ),
            ]
            for name, (file, *keys) in _ANSWERS.items()
        ],
    ),
    "thresholds": Table(
        ["Threshold", *map(str, THRESHOLDS)],
        [
            [name, *(figure("answers", "ragtruth", "thresholds", str(x), key) for x in THRESHOLDS)]
            for name, key in _AT_A_THRESHOLD.items()
        ],
    ),
    "cases": Table(
        ["Open / aside", *_OF_CASES],
        [
            [
                title,
                *(
                    " / ".join(str(figure("cases", name, part, key)) for part in PARTS)
                    for key in _OF_CASES.values()
                ),
            ]
            for name, title in _CASES.items()
        ],
    ),
    "med": Table(
        ["Model", "Upward", "Downward", "Non-monotone"],
        [
            [name, *(figure(*place, part) for part in _MED_PARTS)]
            for name, place in {
                **{name: (run, MED) for name, run in _SYSTEMS.items()},
                "Negation and length": (DEFAULT, "negation_and_length"),
            }.items()
        ],
    ),
}
