import random
import re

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


def test_a_conflict_with_no_word_in_common_is_found_by_meaning():
    pair = "The hotel has no lift.", "Guests reach the upper floors by elevator."
    others = "Invoices are due monthly. The soup contains celery. Passwords expire yearly."
    ask = answering(lambda *asked: "contradiction" if set(asked) == set(pair) else "neutral")
    (conflict,) = found_in(f"{pair[0]} {others} {notes(40)} {pair[1]}", ask=ask).conflicts
    assert (conflict.first.plain, conflict.second.plain) == pair


def test_repeated_statements_are_judged_once_and_hide_no_conflict():
    result = found_in("Badges expire after 30 days. Badges expire after 90 days. " * 100)
    assert (result.statements, result.pairs, len(result.conflicts)) == (200, 1, 1)


@pytest.mark.parametrize("text", ["# Title", "Who pays?", "Zqxv wkpt jjrq.", "1 2 3. It is so."])
def test_a_text_with_little_to_compare_has_no_conflict(text):
    assert found_in(text, ask=answering(lambda *pair: "contradiction")).conflicts == []


@pytest.mark.parametrize(
    ("text", "n_conflicts"),
    [
        ("Priya lives in Porto. Priya lives in Leeds.", 1),
        ("Priya is the treasurer. Anneke is the treasurer.", 1),
        ("Want tea? It costs 2 euros.\n\nWhy hurry? It costs 3 euros.", 0),
        ("Deadline: Friday\n\nDeadline: Monday", 1),
        ("Deadline: Friday\n\nUpdate: deadline Monday", 1),
        ("Deadline: Friday\n\nLaunch: Monday", 0),
        ("Smoking allowed.\n\nSmoking prohibited.", 1),
        ("- Red wine\n- White wine", 0),
        ("We accept these cards:\n\n- Visa\n- Mastercard", 0),
        ("The rules are:\n\n- Dogs may enter.\n- Dogs may not enter.", 1),
    ],
)
def test_only_statements_that_may_share_a_subject_are_judged(text, n_conflicts):
    ask = answering(lambda *pair: "contradiction")
    assert len(found_in(text, ask=ask).conflicts) == n_conflicts


def test_the_label_of_a_requirement_is_not_its_subject():
    assert found_in("REQ-1: The pump shall stop.\n\nREQ-2: The pump shall not stop.").conflicts


def by_plan(premise, hypothesis):
    """Statements about two plans, parts or kinds of staff leave each other open."""
    one, other = (re.findall(r"\w+ (?:plan|time)|Part \w+", text) for text in (premise, hypothesis))
    return "neutral" if one != other else "contradiction"


@pytest.mark.parametrize(
    ("first", "second", "n_conflicts"),
    [
        ("# Free plan", "# Team plan", 0),
        ("# Free plan\n## Limits", "# Team plan\n## Limits", 0),
        ("# Part time", "# Full time", 0),
        ("# Free plan", "", 1),
        ("", "# Team plan", 1),
        ("# Files", "# Billing", 1),
        ("# Part 1", "# Part Two", 1),
        ("# Part I: Files", "# Part II: Billing", 1),
    ],
)
def test_headings_clear_a_conflict_only_if_they_name_separate_cases(first, second, n_conflicts):
    text = f"{first}\nStorage is 2 GB.\n\n{second}\nStorage is 9 GB."
    assert len(found_in(text, ask=answering(by_plan)).conflicts) == n_conflicts


def test_statements_under_separate_cases_conflict_if_the_judge_says_so_with_their_headings():
    pair = "Free plan: Every account has backups.", "Team plan: There are no backups."
    ask = answering(lambda *asked: "contradiction" if pair[0] in asked else by_plan(*asked))
    text = "\n".join("# " + each.replace(": ", "\n") for each in pair)
    assert len(found_in(text, ask=ask).conflicts) == 1
    assert pair in ask.asked


def test_a_conflict_within_one_section_is_found_among_look_alikes_in_the_others():
    plans = "".join(f"# P{n} plan\nStorage is 2 GB.\n" for n in range(20))
    others = plans.replace("# P", "# Q").replace("2 GB", "9 GB")
    text = f"{plans}{others}# Last plan\nStorage is 2 GB. Storage is 9 GB."
    (conflict,) = found_in(text, ask=answering(by_plan)).conflicts
    assert conflict.first.section == conflict.second.section == "Last plan"


@pytest.mark.parametrize(
    ("second", "n_conflicts"),
    [("We use MySQL for the main database.", 1), ("The main database runs on MySQL now.", 0)],
)
def test_twins_conflict_on_less_confidence(second, n_conflicts):
    ask = answering(lambda *pair: "contradiction", confidence=0.6)
    result = found_in(f"We use Postgres for the main database. {second}", ask=ask)
    assert (result.pairs, len(result.conflicts)) == (1, n_conflicts)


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
