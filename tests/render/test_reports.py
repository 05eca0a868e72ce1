"""A diff for the terminal and in Markdown."""

import pytest
from markdown_it import MarkdownIt

from treewise.findings import Change, Diff, Span
from treewise.render.diff import cited, format_diff, summary


def span(text="It is so.", line=1, **others):
    return Span(text=text, plain=text, start=0, end=len(text), line=line, **others)


def change(reason="Now so.", **others):
    usual = {"relation": "conflicting", "old": span(), "new": span(), "source": "text"}
    return Change(reason=reason, confidence=1.0, **usual | others)


def test_the_summary_counts_each_party_and_lists_the_first_five():
    effects = [
        ("looser", "Host"),
        ("stricter", "guest"),
        ("stricter", "Guest"),
        ("looser", "Guest"),
    ]
    changes = [change(effect=effect, party=party) for effect, party in effects]
    changes.insert(0, change("Adds a fee.", relation="added", new=span(clause="2", section="Fees")))
    changes += [change("The sixth."), change(relation="equivalent")]
    assert summary(Diff(changes=changes, unchanged=0)) == [
        "6 changes to read: 5 changed, 1 added.",
        "Guest: 2 stricter, 1 looser.",
        "Host: 1 looser.",
        "1. 2 Fees: Adds a fee.",
        *(f"{number}. line 1: Now so." for number in range(2, 6)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (span(), span(), "line 1"),
        (None, span(clause="7.1(b)", section="Fees"), "7.1(b) Fees · line 1"),
        (span(clause="2"), span(line=4, clause="3"), "3 (was 2) · line 4 (was 1)"),
        (span(clause="2", section="Fees"), None, "old 2 Fees · old line 1"),
        (None, span(clause="IX", section="Article IX. End"), "Article IX. End · line 1"),
    ],
)
def test_a_change_is_cited_by_its_clause(old, new, expected):
    assert cited(change(old=old, new=new)) == expected


def test_repeats_and_uses_are_listed():
    found = change(repeats=[change(new=span(clause="4"))], uses=[span(clause="5"), span(line=9)])
    diff = Diff(changes=[found], unchanged=0)
    for report in (format_diff(diff), diff.to_markdown()):
        assert "Likewise 1 more time: 4." in report
        assert "Used in: 5, line 9." in report


@pytest.mark.parametrize(
    "text",
    [
        "![a](b.png) [c](d) <img src=x> </details> &amp; <!-- a",
        "**a** _b_ ~~c~~ `d` ``` $e$ \\* a|b",
        "@team a`@b #12 GH-3 :tada: https://a.example/b www.a.example me@a.example",
        *("# a", "1. a", "12) a", "- a", "+ a", "> a", "---", "===", "```", "~~~", "[a]: b"),
    ],
)
def test_text_stays_text_in_markdown(text):
    quoted = span(text, section=text)
    found = change(text, old=quoted, new=quoted, effect="looser", party=text)
    diff = Diff(changes=[found] * 6, unchanged=0, old_file=text, notes=[text])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(diff.to_markdown())
    lines = [token.children for token in tokens if token.type == "inline"]
    kinds = [token.type for token in tokens]
    assert (kinds.count("fence"), kinds.count("heading_open"), kinds.count("list_item_open")) == (
        6,
        7,
        7,
    )
    assert "html_block" not in kinds
    assert {each.type for line in lines[2:] + lines[:1] for each in line} <= {"text", "code_inline"}
    assert ["".join(each.content for each in line) for line in lines].count(text) == 7
    live = "".join(each.content for line in lines for each in line if each.type == "text")
    assert not any(sign in live for sign in ("@", "#1", "GH-", ":tada:", "://", "www."))
