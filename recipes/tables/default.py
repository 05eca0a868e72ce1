"""The bundled models' tables."""

from recipes.default import ablate
from recipes.default.sets import MED, SETS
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
    "ablation": Table(
        ["Set", "Pairs", "With trees", "Without", "Commonest label"],
        [
            [
                SETS[file],
                figure("with-trees", file, "examples"),
                *(figure(run, file, "accuracy") for run in ("with-trees", "without-trees")),
                figure("with-trees", file, "commonest_label"),
            ]
            for file in ablate.SETS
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
