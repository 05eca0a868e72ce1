import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.files import compared, readings, upload
from treewise import Upload
from treewise.reading.formats import read_document
from treewise.reading.language import is_foreign
from treewise.reading.sentences import LONGEST_STATEMENT

RULES = """\
---
title: Not a sentence.
---
# 2. Pool rules

<!-- Nor is this. -->
Swimmers **must** shower, see [the map](https://x.example/Lane_(1) "Lane") first. Lane 1 is for
Dr. Ito's class &amp; guests\\*.

```
Code is not prose.
```

You may not:

1. run on the deck;
1. dive. The water is shallow.

| Ticket | Price |
|---|---|
| Child | $4 |
"""
READINGS = [
    "---\ntitle: Not a sentence.\n---",
    "Pool rules",
    "Swimmers must shower, see the map first.",
    'https://x.example/Lane_(1) "Lane"',
    "Lane 1 is for Dr. Ito's class & guests*.",
    "Code is not prose.",
    "You may not:",
    "You may not: run on the deck.",
    "You may not: dive.",
    "The water is shallow.",
    "Ticket; Price",
    "Ticket: Child; Price: $4",
]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_markdown_is_read_without_markup_and_spans_point_into_the_file(ending, encoding):
    text = RULES.replace("\n", ending)
    statements = read_document(Upload("rules.md", text.encode(encoding))).statements
    assert [statement.reading for statement in statements] == READINGS
    spans = [statement.span for statement in statements]
    assert [span.line for span in spans] == [1, 4, 7, 7, 7, 10, 14, 16, 17, 17, 19, 21]
    assert all(text[span.start : span.end] == span.text for span in spans)
    assert spans[4].text == f"Lane 1 is for{ending}Dr. Ito's class &amp; guests\\*."
    assert spans[-1].text == "Child | $4"
    assert {span.section for span in spans[1:]} == {"Pool rules"}


def test_html_reads_like_markdown_even_without_end_tags():
    page = """<!doctype html><title>2. Pool rules</title><style>p {}</style>
    <h1>2. Pool rules</h1><script>let no = "<p>prose";</script>
    <p>Swimmers <b>must</b> shower, see <a href=https://x.example/Lane_(1) title=Lane>the map</a>
    first. Lane 1 is for
    Dr. Ito&#39;s class &amp; guests*.<pre><code>Code is not prose.</code></pre>
    <p>You may not:<ol><li>run on the deck;<li>dive. The water is shallow.</ol>
    <table><tr><th>Ticket<th>Price<tr><td>Child<td>$4</table>"""
    statements = read_document(Upload("rules.html", page.encode())).statements
    assert [statement.reading for statement in statements] == READINGS[1:]
    assert [s.span.line for s in statements] == [2, 3, 3, 4, 5, 6, 6, 6, 6, 7, 7]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Inc. ships to the U.S. on Mondays.", "See No. 4, e.g. Fig. 2.", "It costs $1.50."],
        ["We ship to the U.S.", "The fee is low.", "Why?", 'She said "Go."', "He went."],
        ["the cache is cleared daily.", "logs are kept for a week."],
        ["3 boats sank.", "1.5 million fish left.", "A. Smith saw it."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert readings(" ".join(sentences)) == sentences


@pytest.mark.parametrize("width", range(24, 100, 5))
def test_wrapping_changes_nothing(width):
    sentences = [
        "Keys are held by Northern Estates Limited until Monday.",
        "THE FLAT IS LET AS IT STANDS, WITH NO WARRANTY OF ANY KIND WHATEVER.",
        "The Tenant pays 900 Euro to the Agent each May.",
    ]
    assert readings(textwrap.fill(" ".join(sentences), width)) == sentences


LICENCE = """\
                     Harbour Licence
                  Version 2.0, May 2026

Use of the pier is allowed if these conditions
are met:
1. Boats keep to the berth that the Harbour
   Master has named.
2. NO OWNER HOLDS THE TRUST LIABLE FOR ANY LOSS
   WHATEVER, HOWEVER CAUSED.

An owner is whoever (i) holds the title, or (ii) pays the fee,
or (iii) sleeps on board under this Licence, Version 2.0 (the
"Licence"). A copy of the Licence is at
"""


@pytest.mark.parametrize("width", range(36, 130, 7))
def test_a_licence_reads_the_same_at_any_width(width):
    paragraphs = (textwrap.fill(" ".join(each.split()), width) for each in LICENCE.split("\n\n"))
    rewrapped = upload("a.txt", "\n\n".join(paragraphs))
    assert compared(rewrapped) == compared(upload("a.txt", LICENCE))


@pytest.mark.parametrize(
    "notes",
    [
        ["Ana prefers tea", "Ana lives in Porto"],
        ["likes tea", "has a dog", "is left-handed"],
        ["likes tea", "has a dog"],
        ["Deadline: Friday", "Owner: Priya"],
        ["plan: A", "owner: Priya", "We ship on Monday."],
        ["Dark mode is on", "Logging is off"],
        ["We use Postgres for the main database", "We use MySQL for the main database"],
        ["We use Postgres for the main database", "We use MySQL for the main database."],
        ["we use postgres for the main database", "we use mysql for the main database"],
    ],
)
def test_notes_kept_one_to_a_line_are_each_an_assertion(notes):
    text = "\n".join(notes)
    for document in (text, upload("a.txt", text), upload("a.md", text)):
        statements = read_document(document).statements
        assert [each.reading for each in statements if each.is_assertion] == notes


def test_wrapped_prose_needs_no_stop_to_stay_whole():
    text = "The Supplier shall deliver all the goods within thirty days of each written order"
    assert readings(textwrap.fill(text, 32)) == [text]


def test_plain_text_has_lists_but_no_code_or_tags():
    text = "4.1 Guests may not:\n(a) smoke; or\n(b) keep pets.\n\n    Write to <desk> first."
    assert readings(text) == [
        "Guests may not:",
        "Guests may not: smoke.",
        "Guests may not: keep pets.",
        "Write to <desk> first.",
    ]


@pytest.mark.parametrize("struck", ["~~not~~", "<del>not</del>", "<s>not *yet*</s>"])
def test_struck_words_and_front_matter_are_literals(struck):
    text = f"+++\ntitle = 'Pets'\n+++\nPets are {struck} welcome."
    front, statement, words = read_document(upload("a.md", text)).statements
    assert (statement.reading, statement.span.line) == ("Pets are welcome.", 4)
    assert statement.span.text == f"Pets are {struck} welcome."
    assert (front.literal, words.literal, words.is_evidence) == ("front matter", "struck", False)
    assert words.span.plain.startswith("~~not")


def test_a_sentence_too_long_to_judge_is_cut_and_nothing_is_lost():
    text = "; ".join(f"clause {number} holds" for number in range(300))
    pieces = readings(text)
    assert " ".join(pieces) == text
    assert max(map(len, pieces)) <= LONGEST_STATEMENT


MARKUP = [*"\n\n *_`[]()<>|#&\\:.-!", "Ab", "cd ", "1. ", "&amp;", "<p>", "<td>", "<table>", "\r"]


@given(st.lists(st.sampled_from(MARKUP), max_size=40), st.sampled_from(["a.md", "a.txt", "a.html"]))
def test_any_markup_gives_spans_in_order(pieces, name):
    document = read_document(Upload(name, "".join(pieces).encode()))
    spans = [statement.span for statement in document.statements]
    assert all(document.text[span.start : span.end] == span.text != "" for span in spans)
    assert [span.start for span in spans] == sorted(span.start for span in spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("    The fee is $4.\n    It is due.", ["The fee is $4.", "It is due."]),
        ("Fees\n~~~~\n\nTea is free.\n\nTax\n~~~\nNone.", ["Fees", "Tea is free.", "Tax", "None."]),
        ("Write to <landlord> or <a named agent>.", ["Write to <landlord> or <a named agent>."]),
        ("[Status]: approved", ["[Status]: approved"]),
        ("It is 2*3*4 m.", ["It is 2*3*4 m."]),
        ("42.", ["42."]),
        ("1945. The war ended.", ["1945.", "The war ended."]),
        ("> 50 kg", ["> 50 kg"]),
        ("---\nTea is free.\n---", ["Tea is free."]),
        ("| A | B |\n|-|-|\n| x | y | z |", ["A; B", "A: x; B: y; z"]),
        (
            "Add 1½ cups for $50<sup>1</sup>, by the 2<sup>nd</sup>.",
            ["Add 1 ½ cups for $50¹, by the 2nd."],
        ),
        ("Tea is free.[^a]\n\n[^a]: Only at noon.", ["Tea is free.", "Tea is free. Only at noon."]),
        ("3. Do this:\n   - wash\n4. Dry.", ["Do this:", "Do this: wash", "Dry."]),
    ],
)
def test_a_string_is_markdown_with_nothing_lost(text, expected):
    document = read_document(text)
    assert [statement.reading for statement in document.statements] == expected
    assert document.text == text
    assert all(statement.kind != "literal" for statement in document.statements)


@pytest.mark.parametrize("answer", ["**Free Shipping**\n\nIt is fast.", "It is free.\n---"])
def test_an_answer_has_only_the_headings_that_it_marks(answer):
    assert all(statement.is_assertion for statement in read_document(answer).statements)


@pytest.mark.parametrize(
    ("ticked", "unticked"),
    [
        ("☒ Pets are allowed.", "☐ Pets are allowed."),
        ("- [x] Pets are allowed.", "- [ ] Pets are allowed."),
        (
            "<html><label><input type=checkbox checked> Pets are allowed.</label>",
            "<html><label><input type=checkbox> Pets are allowed.</label>",
        ),
    ],
)
def test_an_unticked_option_says_nothing(ticked, unticked):
    (yes,), (no,) = (read_document(text).statements for text in (ticked, unticked))
    assert (yes.kind, yes.span.plain, yes.is_evidence) == ("literal", "☒ Pets are allowed.", True)
    assert (no.kind, no.span.plain, no.is_evidence) == ("literal", "☐ Pets are allowed.", False)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<div><nav>Home</div><p>Tea is free.", ["Home", "Tea is free."]),
        ("<pre>Tea is\nfree to all.</pre>", ["Tea is free to all."]),
        ("<p>It is <span hidden>not </span>free.", ["It is free.", "(hidden) not"]),
        (
            "<style>p .a{text-decoration:line-through}@media print{p{display:none}}</style>"
            "<p>It is <i class=a>$9</i> $4.",
            ["It is $4.", "~~$9~~"],
        ),
        (
            "<p>Paid by <select><option>us<option selected>you</select> at <input value=noon>",
            ["Paid by you at noon", "(hidden) us | you"],
        ),
        (
            "<p>It is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.",
            ["It is [formula].", "mfrac(1, 2)"],
        ),
        (
            "<p>It is $50<sup><a id=r href=#n>1</a></sup>.<p id=n>Or less. <a href=#r>↩</a>",
            ["It is $50.", "It is $50. Or less."],
        ),
        (
            "<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Day<th>Week"
            "<tr><td rowspan=2>Solo<td>$1<td>$5<tr><td colspan=2><img alt=No src=x></table>",
            [
                "Plan; Price",
                "Plan; Day; Week",
                "Plan: Solo; Price Day: $1; Price Week: $5",
                "Plan: Solo; Price Day: No; Price Week: No",
                "![No](x)",
                "![No](x)",
            ],
        ),
        (
            "<table><tr><td>Notice<td>30 days<tr><td>Deposit<td>$500</table>",
            ["Notice: 30 days", "Deposit: $500"],
        ),
        ("<table><tr><td>Owner<td>Ivo Lund<tr><td>Fee<td>$5", ["Owner: Ivo Lund", "Fee: $5"]),
    ],
)
def test_a_page_is_read_as_a_browser_shows_it(page, expected):
    assert readings(upload("a.html", page)) == expected


def test_a_long_text_file_has_pages_headings_and_tables():
    def page(number, body):
        return f"Memo 7          Berths\n\n{body}\n\nHarbour          [Page {number}]\n\f\n"

    text = page(1, "1.  Scope of Work\n\n   Boats are moored at\n   both ends, and their")
    text += page(2, "   owners pay.\n\n   Berth   Day   Week\n   Inner   $4\n   Outer         $9")
    assert compared(upload("memo", text)) == [
        ("sentence", "Memo 7 Berths", None, None),
        ("heading", "Scope of Work", "Scope of Work", None),
        ("sentence", "Boats are moored at both ends, and their owners pay.", "Scope of Work", None),
        ("sentence", "Harbour", None, None),
        ("heading", "Berth; Day; Week", "Scope of Work", None),
        ("row", "Berth: Inner; Day: $4", "Scope of Work", None),
        ("row", "Berth: Outer; Week: $9", "Scope of Work", None),
    ]


def test_a_number_is_layout_only_in_its_turn():
    text = "1. The most guests in a room is:\n4. Children count.\n2. Store it at:\n- 20 °C"
    assert [plain for _, plain, _, _ in compared(upload("a.txt", text))] == [
        "The most guests in a room is:",
        "4.",
        "Children count.",
        "Store it at:",
        "- 20 °C",
    ]


@pytest.mark.parametrize(
    "document",
    [
        '[{"Plan": "Team", "Price": "$4"}, {"Plan": "Solo, small", "Price": "$2"}]',
        '{"Plan": "Team", "Price": "$4"}\n{"Plan": "Solo, small", "Price": "$2"}\n',
        upload("a.csv", 'Plan,Price\r\nTeam,$4\r\n\r\n"Solo, small",$2\r\n'),
        upload("a.csv", "sep=;\nPlan;Price;\nTeam;$4;\nSolo, small;$2;\n"),
        upload("a.csv", '```csv\nPlan,Price\nTeam,$4\n"Solo, small",$2\n```\n'),
        'Plan,Price\nTeam,$4\n"Solo, small",$2\n',
        upload("a.txt", 'Plan,Price,\r\nTeam,$4,\r\n\r\n"Solo, small",$2,'),
        upload("a.tsv", "Plan\tPrice\nTeam\t$4\nSolo, small\t$2"),
    ],
)
def test_a_value_stays_with_its_key(document):
    rows = [plain for kind, plain, _, _ in compared(document) if kind != "heading"]
    assert rows == ["Plan: Team; Price: $4", "Plan: Solo, small; Price: $2"]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ann, hello\nSee you, Bo",
        "It costs 1,000\nor 2,000",
        "Eggs,milk\nBuy them today.",
        'Eggs,milk\n"Tea,rice',
        "Eggs,milk",
    ],
)
def test_prose_with_commas_is_no_table(text):
    assert "row" not in [kind for kind, *_ in compared(text)]


def test_a_header_may_come_after_remarks():
    text = "Fees\nExported,2026-05-01\nBerth,Day,Week,Month\nInner,4,20,70\n"
    assert readings(upload("a.csv", text)) == [
        "Fees",
        "Exported: 2026-05-01",
        "Berth; Day; Week; Month",
        "Berth: Inner; Day: 4; Week: 20; Month: 70",
    ]


def test_terminal_colours_are_layout():
    assert readings("\x1b[32mIt is free.\x1b[0m Come in.") == ["It is free.", "Come in."]


def test_json_is_compared_however_its_accents_are_stored():
    (one,), (other,) = (read_document(f'["{x}"]').statements for x in ("caf\xe9", "cafe\u0301"))
    assert one.code == other.code


def test_a_repeated_key_keeps_both_values():
    assert readings('{"fee": 1.50, "fee": 2}') == ["fee: 1.50; fee (2): 2"]


@pytest.mark.parametrize(
    "text",
    [
        "Les chiens ne sont pas autorisés.",
        "Die Miete beträgt 400 Euro im Monat.",
        "El pago vence en 30 días.",
        "Животные не допускаются.",
        "ペットは禁止です。",
    ],
)
def test_another_language_is_a_literal(text):
    (statement,) = read_document(text).statements
    assert (statement.kind, statement.literal, statement.span.plain) == ("literal", "foreign", text)


@pytest.mark.parametrize(
    "text",
    [
        "Jean-Luc de la Fontaine, Les Sables-d'Olonne",
        "Ana likes crème brûlée, coq au vin.",
        "pandit jawaharlal nehru",
        "NO REFUNDS AFTER DELIVERY",
        "Name: Лев Толстой; Born: 1828",
        "Los Angeles hosts games.",
        "Die casting needs zinc alloy.",
        "The motto is “la vie est belle pour nous”.",
    ],
)
def test_names_and_terse_notes_are_english(text):
    assert not is_foreign(text)


def test_a_string_is_text_and_a_path_is_a_file(write):
    path = write("note", "Tea is free.")
    assert readings(path) == ["Tea is free."]
    assert readings(str(path)) != ["Tea is free."]


@pytest.mark.parametrize(
    "text",
    [
        "<table><tr><td>Plan<td rowspan=2>$90<tr><td>Pro</table>",
        '{"plan": "Pro",\n "price": 90}',
        "<html><p>Pro costs <b>$90</b>.</p></html>",
    ],
)
def test_spans_point_into_a_string_that_is_read_as_written(text):
    spans = [each.span for each in read_document(text, as_written=True).statements]
    assert any("Pro" in span.text for span in spans)
    assert all(text[span.start : span.end] == span.text != "" for span in spans)


def test_inline_code_stays_in_its_sentence():
    first, second = read_document("Run `make  all` for $5 or $6. It takes $2^n$ s.").statements
    assert (first.span.plain, first.code) == ("Run make all for $5 or $6.", ("make all",))
    assert (second.kind, second.code) == ("sentence", ("$2^n$",))
