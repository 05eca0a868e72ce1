"""Changes that leave the words alone, or nearly. `⟦old¦new⟧` marks what differs."""

import re

import pytest

from tests.documents.fakes import answering
from tests.reading.files import cell, paragraph, run, table, upload, word
from treewise.documents.diff import diff
from treewise.reading.formats import read_document


def versions(template):
    return [re.sub("⟦(.*?)¦(.*?)⟧", side, template, flags=re.DOTALL) for side in (r"\1", r"\2")]


def relations(old, new):
    """The judge proves any two texts equivalent, so only `diff` itself can find a change."""
    ask = answering(lambda *pair: "entailment", source="logic")
    return {c.relation for c in diff(read_document(old), read_document(new), ask).changes}


def in_both_directions(suffix, template):
    old, new = (upload(f"a.{suffix}", text) for text in versions(template))
    return relations(old, new), relations(new, old)


ROWS = "|Item|Qty|\n|-|-|\n"
MOVES = [
    ("txt", "Rent:\n\n⟦$900¦$50⟧\n\nFee:\n\n⟦$50¦$900⟧"),
    ("txt", "Tenant:\n⟦Ann Lee¦Bob Ray⟧\n\nLandlord:\n⟦Bob Ray¦Ann Lee⟧"),
    ("md", "Tenant:\nAnn\n\n⟦Phone:\n555\n\n¦⟧Landlord:\nBob⟦¦\n\nPhone:\n555⟧"),
    ("html", "<dl><dt>Rent<dd>⟦$900¦$50⟧<dt>Fee<dd>⟦$50¦$900⟧</dl>"),
    ("html", "<dl><dt>Dogs<dd>⟦Allowed.¦Banned.⟧<dt>Cats<dd>⟦Banned.¦Allowed.⟧</dl>"),
    ("md", "Buyers have rights.\n\n- Look.\n⟦- Sell.\n¦⟧\nSome acts are banned.\n\n⟦¦- Sell.\n⟧"),
    ("md", "Allowed:\n\nDogs enter.\n\n⟦Cats enter.\n\n¦⟧Not allowed:\n\n⟦¦Cats enter.\n\n⟧"),
    ("md", "Allowed:\n\nDogs enter.\n\n⟦Banned:\n\n¦⟧Cats enter.\n\n⟦¦Banned:\n\n⟧Rats enter."),
    ("md", f"In:\n\n{ROWS}|Tea|1|\n⟦|Wine|2|\n¦⟧\nOut:\n\n{ROWS}|Beer|3|\n⟦¦|Wine|2|\n⟧"),
    ("md", "Pets are banned.⟦ Except on Sundays.¦⟧\n\nFires are banned.⟦¦ Except on Sundays.⟧"),
    ("md", "- Pets are banned.\n⟦  - Not cats.\n¦⟧- Fires are banned.\n⟦¦  - Not cats.\n⟧"),
    ("md", "You pay.\n\n⟦Otherwise, you go.\n\n¦⟧We repair.⟦¦\n\nOtherwise, you go.⟧"),
    ("md", "⟦Unplug the fan. Open the lid.¦Open the lid. Unplug the fan.⟧"),
    ("md", "(a) ⟦Unplug the fan¦Open the lid⟧.\n\n(b) ⟦Open the lid¦Unplug the fan⟧."),
    ("md", "They apply in this order:\n\n⟦- Form\n- Terms¦- Terms\n- Form⟧"),
]
CODE = [
    ("md", "Run `rm -rf ⟦./¦/⟧build` now."),
    ("md", "Run `rm -rf /⟦¦ ⟧tmp` now."),
    ("md", "Use `if (⟦!¦⟧ready)` here."),
    ("md", 'Use `⟦“a”¦"a"⟧` here.'),
    ("md", "The area is $⟦x^{2n}¦x^2n⟧$ here."),
    ("txt", "Set `⟦userId¦userid⟧` first."),
    ("html", "<p>Set <code>⟦userId¦userid⟧</code> first."),
    ("json", '{"a": ⟦false¦"no"⟧}'),
    ("json", '{"a": ⟦1¦"1"⟧}'),
    ("json", '{"a": ⟦[]¦{}⟧}'),
    ("json", '{"a": ⟦["x", "y"]¦"x, y"⟧}'),
    ("json", '{"a": "⟦abcDef¦abcdef⟧"}'),
    ("json", '{"⟦abcDef¦abc_Def⟧": {"a": 1}}'),
    ("py", "if ok:\n    log()\n⟦    ¦⟧delete()\n"),
    ("py", "if ok:\n    log()\n\n⟦    ¦⟧delete()\n"),
    ("py", "⟦a()\n\nb()¦b()\n\na()⟧"),
    ("yaml", "a:\n  b: 1\n⟦  ¦⟧c: 2\n"),
]
ASIDES = [
    ("md", "Cats⟦[^1]¦⟧ and dogs⟦¦[^1]⟧ are allowed.\n\n[^1]: Only in May."),
    ("md", "⟦[Accept](a) or decline¦Accept or [decline](a)⟧."),
    ("md", "⟦[Accept](a) or decline¦Please accept or [decline](a)⟧."),
    ("html", "<p>Pets are ⟦<s>not</s>¦⟧ allowed and cats are ⟦¦<s>not</s>⟧ banned."),
]
STATES = [
    "<title>⟦Draft¦Final⟧</title><p>Hi",
    "<ol><li value=⟦1¦7⟧>Ann wins</ol>",
    "<ol ⟦¦reversed⟧><li>Ann<li>Bob</ol>",
    "<button ⟦¦disabled⟧>Cancel</button>",
    "<dialog ⟦open¦⟧>Fees apply.</dialog>",
    '<p ⟦¦style="opacity: 0"⟧>Fees apply.',
    '<p>SSO <i class="fa fa-⟦check¦times⟧"></i>',
]


@pytest.mark.parametrize(
    ("suffix", "template"), [*MOVES, *CODE, *ASIDES, *(("html", each) for each in STATES)]
)
def test_what_the_judge_cannot_see_is_never_folded(suffix, template):
    for found in in_both_directions(suffix, template):
        assert found - {"moved", "equivalent"}


@pytest.mark.parametrize(
    ("suffix", "template"),
    [
        ("txt", "⟦2.1¦3.1⟧ GB of memory is required."),
        ("txt", "⟦2.1¦3.1⟧ Volts are required."),
        ("txt", "⟦1.5¦2.5⟧ ML in the morning.\n⟦1.6¦2.6⟧ ML at night."),
        ("txt", "⟦+¦-⟧ 5% sales\n⟦+¦-⟧ 3% profit"),
        ("md", "⟦+¦-⟧ 5% sales\n⟦+¦-⟧ 3% profit"),
        ("html", "<progress value=⟦1¦9⟧ max=10></progress>"),
        ("csv", "a,b\n⟦1,2¦2,1⟧"),
        ("csv", "name,from,to\nAnn,⟦Rome,Oslo¦Oslo,Rome⟧"),
    ],
)
def test_a_number_a_sign_and_a_column_reach_the_judge(suffix, template):
    ask = answering(lambda *pair: "contradiction")
    old, new = (read_document(upload(f"a.{suffix}", text)) for text in versions(template))
    assert {change.relation for change in diff(old, new, ask).changes} == {"conflicting"}


@pytest.mark.parametrize(
    ("suffix", "template"),
    [
        ("md", "⟦Rent is due. Pay in cash.\n\n¦⟧Dogs enter.⟦¦\n\nRent is due. Pay in cash.⟧"),
        ("md", "⟦You may:\n- swim\n\n¦⟧You may not:\n- fish\n- camp⟦¦\n\nYou may:\n- swim⟧"),
        ("md", "⟦# A\n1. Go.\n2. Stop.\n¦⟧# B\n1. Sit.\n2. Eat.\n⟦¦# A\n1. Go.\n2. Stop.⟧"),
        ("md", "We sell these.\n\n⟦- Tea\n  - Green\n- Wine¦- Wine\n- Tea\n  - Green⟧"),
        ("md", f"In:\n\n{ROWS}⟦|Tea|1|\n|Wine|2|¦|Wine|2|\n|Tea|1|⟧"),
        ("json", '{⟦"a": {"x": 1}, "b": {"x": 2}¦"b": {"x": 2}, "a": {"x": 1}⟧}'),
    ],
)
def test_a_whole_paragraph_section_bullet_or_row_may_move(suffix, template):
    assert in_both_directions(suffix, template) == ({"moved"}, {"moved"})


@pytest.mark.parametrize(
    ("suffix", "template"),
    [
        ("json", '{⟦"a": 1, "b": 2¦"b": 2,\n  "a": 1⟧}'),
        ("csv", "⟦name,age,city\nAnn,4,Rome¦name,city,age\nAnn,Rome,4⟧"),
        ("txt", "The fee⟦ ¦\n⟧- if any - is due."),
        ("txt", "The fee - if any⟦ ¦\n⟧- is due on the first day of each month."),
        ("txt", "Fees⟦ apply to all users who are ¦  apply  to  all\nusers  who    are  ⟧here."),
        ("md", "Fees apply.⟦ ¦\n\n⟧Tax applies."),
        ("md", "Run ⟦make test¦`make\ntest`⟧ now."),
        ("md", "See [this⟦](a).¦.](a)⟧"),
        ("md", "⟦-¦*⟧ 5 apples\n⟦-¦*⟧ 3 pears"),
        ("html", '<p ⟦¦style="opacity:0.9"⟧>Fees <i class="⟦a¦b⟧">apply</i>.'),
        ("py", "a()⟦\n\n¦\r\n\r\n⟧b()⟦\n¦⟧"),
    ],
)
def test_layout_is_no_change(suffix, template):
    assert in_both_directions(suffix, template) == (set(), set())


def test_values_that_swap_their_labels_in_word_are_a_change():
    old, new = (
        word("".join(map(paragraph, texts.split())))
        for texts in versions("Rent: ⟦$900¦$50⟧ Fee: ⟦$50¦$900⟧")
    )
    assert "unknown" in relations(old, new)


def test_white_text_is_hidden_unless_it_has_a_colour_behind_it():
    shading = '<w:shd w:val="clear" w:fill="000080"/>'
    black, white = (run("Fees apply.", each) for each in ("", '<w:color w:val="FFFFFF"/>'))
    for place, expected in [
        (paragraph, {"added", "removed"}),
        (lambda text: table([paragraph(text)]), {"added", "removed"}),
        (lambda text: paragraph(text, formatting=shading), set()),
        (lambda text: table([cell(paragraph(text), shading)]), set()),
    ]:
        assert relations(word(place(black)), word(place(white))) == expected
