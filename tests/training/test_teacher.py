import pytest

import treewise
from tests.toy import toy_pairs, train_tiny, write_jsonl
from treewise.data.source import make_source
from treewise.errors import ConfigError, InputError
from treewise.judging.judge import Judge
from treewise.training.corpus import read_corpora
from treewise.training.settings import Settings, resolve_settings

ROWS = toy_pairs()
PAIRS = [(row["premise"], row["hypothesis"]) for row in ROWS]


def test_a_student_learns_its_teachers_answers_from_unlabelled_pairs(tmp_path):
    def student(name, data, **options):
        settings = {"dev_fraction": 0, "learning_rate": 0.03, "dropout": 0, "input_dropout": 0}
        model = train_tiny(
            data, tmp_path / name, preset="mean-vectors", epochs=6, set=settings, **options
        )
        return [each.label for each in model.predict(PAIRS)]

    # The teacher's labels go by the length of a word, as no true label does.
    taught = student("teacher", [(p, h, "abc"[len(h.split()[1]) % 3]) for p, h in PAIRS])
    bare = write_jsonl(tmp_path / "bare.jsonl", [{"premise": p, "hypothesis": h} for p, h in PAIRS])
    learned = student("student", bare, teacher=tmp_path / "teacher")
    assert len(set(taught)) > 1
    assert sum(map(str.__eq__, taught, learned)) > 0.95 * len(PAIRS)


def test_a_row_keeps_its_own_label_beside_the_teachers_probabilities(tiny_folder):
    teacher = treewise.load(tiny_folder)
    sources, settings = [make_source(ROWS)], Settings(dev_fraction=0)
    (corpus,) = read_corpora(sources, [], settings, None, teacher=teacher._judge)
    for row, example, answer in zip(ROWS, corpus.train, teacher.predict(PAIRS), strict=True):
        assert corpus.classes[example.classes[0]] == row["label"]
        targets = dict(zip(corpus.classes, example.targets, strict=True))
        assert targets == pytest.approx(answer.probabilities, abs=1e-3)


def test_the_teacher_reads_only_the_sample(tiny_folder, pairs_file, monkeypatch):
    asked, predict = [], Judge.predict
    monkeypatch.setattr(
        Judge, "predict", lambda own, rows: asked.extend(rows) or predict(own, rows)
    )
    sources, teacher = [make_source(f"{pairs_file}::sample=0.5")], treewise.load(tiny_folder)._judge
    (corpus,) = read_corpora(sources, [], Settings(dev_fraction=0), None, teacher=teacher)
    assert len(asked) == len(corpus.train) == round(len(ROWS) / 2)


def test_a_label_that_the_teacher_lacks_is_an_error(tiny_folder, tmp_path):
    rows = [(p, h, "xy"[number % 2]) for number, (p, h) in enumerate(PAIRS)]
    with pytest.raises(InputError, match="the teacher has no label 'x'"):
        train_tiny(rows, tmp_path / "student", teacher=tiny_folder)


@pytest.mark.parametrize(("preset", "key"), [("gumbel", "beam_size"), ("beam-tree", "temperature")])
def test_a_setting_that_would_be_ignored_is_an_error(preset, key):
    with pytest.raises(ConfigError, match=f"{key} is for the"):
        resolve_settings(preset, None, {key: 3})
