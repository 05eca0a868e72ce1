"""The pages of findings, without a browser."""

import re
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.render.samples import CHECK, DIFF, MARKUP, change, placed
from treewise.findings import Checks, FileDiff, FolderDiff
from treewise.render import in_place

FILES = [FileDiff(name=name, status="different", diff=DIFF) for name in ("a.md", MARKUP)]
FOLDERS = FolderDiff(old_folder="old", new_folder="new", files=FILES)
WORDS = st.lists(st.sampled_from("we may not pay the fee , in 30 days".split()), min_size=1)


@pytest.mark.parametrize("result", [DIFF, CHECK, FOLDERS], ids=["diff", "check", "folders"])
def test_a_report_may_run_its_own_script_alone_and_a_fragment_has_none(result):
    html = result.to_html()
    (script,) = re.findall(r"(?s)<script>(.*?)</script>", html)
    assert f"script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'\"" in html
    assert "<img" not in html
    assert "<script" not in result._repr_html_()
    ids = re.findall(r' id="(.*?)"', html)
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r'href="#(.*?)"', html)) <= set(ids)


def test_many_answers_share_one_numbering_and_link_to_no_place():
    html = Checks(rows=[CHECK, CHECK]).to_html(fragment=True)
    assert re.findall(r'href="#(.*?)"', html) == [f"claim-{n}" for n in (1, 2, 3, 4)]


def test_a_guess_does_not_look_like_a_sure_answer():
    guess, sure = re.findall(r"(?s)<article.*?</article>", CHECK.to_html(fragment=True))
    assert "in doubt: only 52% sure" in guess
    assert ("97% sure" in sure, "doubt" in sure) == (True, False)
    assert "It is said twice." in sure


def test_the_outline_counts_the_changes_to_read_under_each_heading():
    headings = [each for each in in_place.of_diff(DIFF) if each.level]
    counted = {each.title: each.to_read for each in headings}
    assert counted == {"Terms": {1, 2, 3}, "Payment": {1, 2, 3}, "Other terms": {3}}


def test_a_removed_clause_keeps_its_old_number_struck_through():
    assert re.findall(r'<(\w+) class="clause">(.*?)<', DIFF.to_html())[:3] == [
        ("span", "1.1"),
        ("del", "1.2"),
        ("span", "1.3"),
    ]


def test_an_answer_is_shown_in_its_order_with_what_was_skipped():
    passages = [each.passages[0] for each in in_place.of_check(CHECK)]
    assert [each.number for each in passages] == [None, 1, 2]


@given(WORDS, WORDS)
def test_a_sentence_in_place_holds_both_versions(old, new):
    edit = change("unknown", " ".join(old), " ".join(new))
    (paragraph,) = in_place.of_diff(replace(DIFF, changes=[edit], aligned=[placed(edit)]))
    for words, left_out in ((old, "ins"), (new, "del")):
        pieces = (text for text, element in paragraph.passages[0].pieces if element != left_out)
        assert " ".join(pieces).split() == words
