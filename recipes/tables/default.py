"""The default model's tables."""

from recipes.tables.layout import Table, figure

MED = "med/MED_half.tsv"
_SETS = {
    MED: "MED, one half",
    "fragments/simple_test.jsonl.gz": "Fragments test, simple",
    "fragments/hard_test.jsonl.gz": "Fragments test, hard",
    "sick/SICK_trial.txt.gz": "SICK trial",
    "sick/SICK_test_annotated.txt.gz": "SICK test",
    "snli/snli_1.0_dev.jsonl.gz": "SNLI dev",
    "snli/snli_1.0_test.jsonl.gz": "SNLI test",
    "mnli/dev_matched.csv.gz": "MultiNLI matched dev",
    "tests/logic/working_pairs.jsonl": "Working text, tests",
    "working_text.jsonl": "Working text, examples",
    "tests/logic/working_pairs_held_out.jsonl": "Working text, held out",
}
_FALLBACK_SETS = {
    MED: _SETS[MED],
    "sick/SICK_trial.txt.gz": "SICK trial",
    "mnli/dev_matched_parsed.jsonl.gz": "MultiNLI matched dev, a sample",
    "working_text.jsonl": "Working text, examples",
    "tests/logic/working_pairs_held_out.jsonl": "Working text, held out",
}
_SCORES = {
    "Pairs": ["examples"],
    "With logic": ["accuracy"],
    "Network alone": ["alone", "accuracy"],
    "Commonest label": ["commonest_label"],
    "False entailments": ["false_entailments"],
    "Calibration error": ["calibration_error"],
}
_VERDICTS = {
    "Logic's share": ["logic", "any", "coverage"],
    **{
        v.title(): ["logic", v, "precision"]
        for v in ("entailment", "contradiction", "neutral", "any")
    },
}
_MED_PARTS = ("accuracy", "upward_monotone", "downward_monotone", "non_monotone", "crowd", "paper")


def _by_set(run: str, sets: dict[str, str], columns: dict[str, list[str]]) -> Table:
    rows = [
        [name, *(figure(run, f, *keys) for keys in columns.values())] for f, name in sets.items()
    ]
    return Table(["Set", *columns], rows)


TABLES = {
    "default": _by_set("default-model", _SETS, _SCORES),
    "verdicts": _by_set("default-model", _SETS, _VERDICTS),
    "fallback": _by_set("fallback", _FALLBACK_SETS, _SCORES),
    "med": Table(
        ["Model", "All", "Upward", "Downward", "Non-monotone", "Crowd", "Paper"],
        [
            [name, *(figure(*place, part) for part in _MED_PARTS)]
            for name, place in {
                "Default": ("default-model", MED),
                "Its network alone": ("default-model", MED, "alone"),
                "DeBERTa alone": ("fallback", MED, "alone"),
                "Negation and length": ("default-model", "negation_and_length"),
            }.items()
        ],
    ),
}
