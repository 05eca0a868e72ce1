import random

import pytest

from tests.documents.fakes import answering, by_words
from treewise import Upload
from treewise.documents.conflicts import conflicts
from treewise.documents.index import Index
from treewise.reading.formats import read_document


def found_in(*texts, ask=None, progress=None):
    return conflicts(list(map(read_document, texts)), ask or answering(by_words), progress)


def notes(n_notes):
    chance = random.Random(0)
    return " ".join(
        f"Staff file {' '.join(f'w{word}' for word in chance.sample(range(60), 4))}."
        for _ in range(n_notes)
    )


def test_a_conflict_is_found_across_files_without_judging_all_pairs():
    first = Upload("a.txt", f"Badges expire after 30 days. {notes(200)}".encode())
    ask = answering(by_words)
    result = found_in(first, Upload("b.txt", b"\nBadges expire after 90 days."), ask=ask)
    (conflict,) = result.conflicts
    assert [(s.file, s.line) for s in (conflict.first, conflict.second)] == [
        ("a.txt", 1),
        ("b.txt", 2),
    ]
    assert "“30 days”" in conflict.reason
    assert len(ask.asked) <= 4 * result.statements


def test_a_contradiction_that_the_network_sees_one_way_only_is_no_conflict():
    ask = answering(lambda premise, _: "contradiction" if "red" in premise else "neutral")
    assert found_in("Staff wear red badges. Staff wear photo badges.", ask=ask).conflicts == []


def test_rows_of_a_table_conflict_only_if_they_name_the_same_thing():
    table = "| Room | Seats |\n|-|-|\n| 1 | 10 |\n| 2 | 20 |\n| 1 | 30 |"
    (conflict,) = found_in(table).conflicts
    assert (conflict.first.line, conflict.second.line) == (3, 5)


def test_progress_is_told_between_batches_and_can_stop_the_work():
    told = []
    found_in(notes(70), progress=lambda *state: told.append(state))
    assert told == [(0, 70), (32, 70), (64, 70), (70, 70)]

    def stop(done, total):
        raise TimeoutError

    ask = answering(by_words)
    with pytest.raises(TimeoutError):
        found_in(notes(70), ask=ask, progress=stop)
    assert ask.asked == []


def test_the_index_finds_what_trying_every_entry_finds():
    chance = random.Random(0)
    entries = [frozenset(map(str, chance.sample(range(80), 6))) for _ in range(300)]
    index = Index(entries)
    for query in entries[:30]:
        similarities = [index.similarity(query, entry) for entry in entries]
        found = [similarities[number] for number in index.search(query, 5)]
        assert found == pytest.approx(sorted(similarities, reverse=True)[:5])


@pytest.mark.parametrize(
    ("text", "n_conflicts"),
    [
        ("Priya lives in Porto. Anneke lives in Leeds.", 0),
        ("Priya lives in Porto. Priya lives in Leeds.", 1),
        ("Priya is the treasurer. Anneke is the treasurer.", 1),
        ("Room 4 has ten seats. Room 5 has six seats.", 0),
        ("Take tea. It costs 2 euros.\n\nTry cake. It costs 3 euros.", 0),
        ("REQ-1: The pump shall stop.\n\nREQ-2: The pump shall not stop.", 1),
    ],
)
def test_statements_about_different_things_do_not_conflict(text, n_conflicts):
    ask = answering(lambda *pair: "contradiction")
    assert len(found_in(text, ask=ask).conflicts) == n_conflicts


def test_headings_are_read_where_they_set_two_cases_apart():
    def asked(first, second):
        ask = answering(by_words)
        found_in(f"# {first}\nStorage is 2 GB.\n# {second}\nStorage is 9 GB.", ask=ask)
        return ask.asked[0][0]

    assert asked("Free plan", "Team plan") == "Free plan: Storage is 2 GB."
    assert asked("Part 1", "Part 2") == asked("Files", "Billing") == "Storage is 2 GB."


@pytest.mark.parametrize(
    ("template", "n_conflicts"),
    [
        ("Meals are repaid up to ${} a day.", 1),
        ("Badges expire within {} days.", 1),
        ("Guests may use Gate {} daily.", 0),
        ("In 20{} sales grew fast.", 0),
    ],
)
def test_one_rule_with_two_amounts_is_a_conflict_whatever_the_judge_says(template, n_conflicts):
    ask = answering(lambda *pair: "entailment")
    found = found_in(f"{template.format(15)} {template.format(20)}", ask=ask).conflicts
    assert [conflict.source for conflict in found] == ["text"] * n_conflicts


@pytest.mark.parametrize(("confidence", "n_conflicts"), [(0.5, 0), (0.85, 1)])
def test_a_conflict_has_the_confidence_of_the_judge(confidence, n_conflicts):
    ask = answering(lambda *pair: "contradiction", confidence=confidence)
    text = "Visitors park bicycles in the yard. Visitors never park bicycles in the yard."
    found = found_in(text, ask=ask).conflicts
    assert [conflict.confidence for conflict in found] == [confidence] * n_conflicts
