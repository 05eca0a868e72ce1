import io
import textwrap
import zipfile

import docx
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from treewise import Upload
from treewise.errors import InputError
from treewise.reading import formats
from treewise.reading.formats import read_document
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
    "Pool rules",
    "Swimmers must shower, see the map first.",
    "Lane 1 is for Dr. Ito's class & guests*.",
    "You may not:",
    "You may not: run on the deck.",
    "You may not: dive.",
    "The water is shallow.",
    "Ticket; Price",
    "Ticket: Child; Price: $4",
]


def readings(document):
    return [statement.reading for statement in read_document(document).statements]


def pdf(*pages, password=None):
    writer = pypdf.PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    for lines in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        shown = " ".join(f"({line}) Tj T*" for line in lines)
        stream.set_data(f"BT /F 10 Tf 14 TL 50 750 Td {shown} ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_markdown_is_read_without_markup_and_spans_point_into_the_file(ending, encoding):
    text = RULES.replace("\n", ending)
    statements = read_document(Upload("rules.md", text.encode(encoding))).statements
    assert [statement.reading for statement in statements] == READINGS
    spans = [statement.span for statement in statements]
    assert [span.line for span in spans] == [4, 7, 7, 14, 16, 17, 17, 19, 21]
    assert all(text[span.start : span.end] == span.text for span in spans)
    assert spans[2].text == f"Lane 1 is for{ending}Dr. Ito's class &amp; guests\\*."
    assert spans[-1].text == "Child | $4"
    assert {span.section for span in spans} == {"Pool rules"}


def test_html_reads_like_markdown_even_without_end_tags():
    page = """<!doctype html><title>Tab</title><style>p {}</style><nav>Home</nav>
    <h1>2. Pool rules</h1><script>let no = "<p>prose";</script>
    <p>Swimmers <b>must</b> shower, see <a href="x">the map</a> first. Lane 1 is for
    Dr. Ito&#39;s class &amp; guests*.<pre>Code is not prose.</pre>
    <p>You may not:<ol><li>run on the deck;<li>dive. The water is shallow.</ol>
    <table><tr><th>Ticket<th>Price<tr><td>Child<td>$4</table>"""
    statements = read_document(Upload("rules.html", page.encode())).statements
    assert [statement.reading for statement in statements] == READINGS
    assert [statement.span.line for statement in statements] == [2, 3, 3, 5, 5, 5, 5, 6, 6]


def test_word_reads_like_markdown():
    document = docx.Document()
    document.add_heading("2. Pool rules")
    document.add_paragraph(" ".join(READINGS[1:3]))
    document.add_paragraph("You may not:")
    for item in ("run on the deck;", "dive. The water is shallow."):
        document.add_paragraph(item, style="List Bullet")
    table = document.add_table(2, 2)
    for number, text in enumerate(["Ticket", "Price", "Child", "$4"]):
        table.cell(*divmod(number, 2)).text = text
    document.save(content := io.BytesIO())
    assert readings(Upload("rules.docx", content.getvalue())) == READINGS


def test_a_pdf_sentence_runs_over_lines_and_pages_but_not_through_their_margins():
    content = pdf(
        ["Harbour rules", "Boats must be moored at both ends, and their own-", "ers pay", "Page 1"],
        ["Harbour rules", "by the night. Fuel is sold at noon.", "Page 2"],
    )
    spans = [statement.span for statement in read_document(Upload("a.pdf", content)).statements]
    assert [(span.plain, span.page) for span in spans] == [
        ("Boats must be moored at both ends, and their owners pay by the night.", 1),
        ("Fuel is sold at noon.", 2),
    ]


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


@pytest.mark.parametrize(
    "notes",
    [["Ana prefers tea", "Ana lives in Porto"], ["likes tea", "has a dog", "is left-handed"]],
)
def test_notes_kept_one_to_a_line_are_each_a_statement(notes):
    assert readings("\n".join(notes)) == notes


def test_plain_text_has_lists_but_no_code_or_tags():
    text = "4.2 Guests may not:\n(a) smoke; or\n(b) keep pets.\n\n    Write to <desk> first."
    assert readings(text) == [
        "Guests may not:",
        "Guests may not: smoke.",
        "Guests may not: keep pets.",
        "Write to <desk> first.",
    ]


@pytest.mark.parametrize("struck", ["~~not~~", "<del>not</del>", "<s>not *yet*</s>"])
def test_struck_words_and_toml_front_matter_are_not_read(struck):
    text = f"+++\ntitle = 'Pets'\n+++\nPets are {struck} welcome."
    (statement,) = read_document(Upload("a.md", text.encode())).statements
    assert (statement.reading, statement.span.line) == ("Pets are welcome.", 4)
    assert statement.span.text == f"Pets are {struck} welcome."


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


def archive():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as opened:
        opened.writestr("xl/workbook.xml", "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([]), "may be a scan"),
        (pdf(["Secret."], password="key"), "is encrypted"),
        (b"%PDF-1.7 cut short", "cannot be read as a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted Word file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is a binary file"),
        (archive(), "is a zip archive"),
        (b"word " * 201, "the limit is 1,000"),
    ],
    ids=["scan", "encrypted", "damaged", "locked", "binary", "zip", "long"],
)
def test_what_cannot_be_read_is_refused_by_name(content, cause, monkeypatch):
    monkeypatch.setattr(formats, "MAX_CHARACTERS", 1000)
    with pytest.raises(InputError, match=f"^upload: .*{cause}"):
        read_document(Upload("upload", content))


def test_a_string_is_text_and_a_path_is_a_file(write):
    path = write("note", "Tea is free.")
    assert readings(path) == ["Tea is free."]
    assert readings(str(path)) != ["Tea is free."]
