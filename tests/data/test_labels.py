import pytest

from treewise.data.labels import class_indices, collect_classes, make_renaming
from treewise.data.reader import task_label
from treewise.data.source import make_source
from treewise.errors import InputError

NLI = ("entailment", "neutral", "contradiction")


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["Contradictory", "NEUTRAL", "entails"], NLI),
        (["not_entailment", "entailment"], ("entailment", "not_entailment")),
        (["not_entailment", *NLI], NLI),
        (["Entailment.", "ｎｅｕｔｒａｌ", *NLI], NLI),
        (["1.0", "0", "1"], ("0", "1")),
        (["Refund", "Billing", "billing "], ("Billing", "Refund")),
    ],
)
def test_classes(names, classes):
    assert collect_classes((name,) for name in names) == classes


@pytest.mark.parametrize(
    ("label", "classes", "indices"),
    [
        ((" Neutral",), NLI[::-1], (1,)),
        (("entailment",), NLI[::-1], (2,)),
        (("Non-Entailment",), NLI, (1, 2)),
        (("contradiction", "neutral"), NLI, (1, 2)),
        (("contradiction",), ("entailment", "not_entailment"), (1,)),
    ],
)
def test_labels_match_by_name(label, classes, indices):
    assert class_indices(label, classes) == indices


def test_numbers_are_never_taken_as_positions():
    with pytest.raises(InputError, match="--labels 0=NAME"):
        class_indices(("1",), NLI)


@pytest.mark.parametrize(
    ("raw", "options", "expected"),
    [
        ("-", {}, ()),
        ("-1.0", {}, ()),
        ("-1", {"labels": "-1=negative"}, ("negative",)),
        ("1", {"labels": "entailment,neutral"}, ("neutral",)),
        ("Neutral", {"labels": "neutral=neutral|contradiction"}, ("neutral", "contradiction")),
        ("2", {"labels": {2: "contradiction"}, "drop_labels": ["contradiction"]}, ()),
        ("CONTRADICTION", {"drop_labels": ["contradiction"]}, ()),
    ],
)
def test_a_files_options_rename_and_leave_out(raw, options, expected):
    assert task_label((raw,), make_source("data.csv", **options), make_renaming({})) == expected


def test_a_file_may_drop_several_labels():
    source = make_source("data.csv::drop-label=a::drop-label=b,c")
    assert task_label(("a", "b", "c", "d"), source, make_renaming({})) == ("d",)
