"""Any visible character counts in what is compared, and no layout does."""

import random
import re
import textwrap
from html import escape

import pytest

import treewise
from tests.reading.files import (
    SAVED,
    at,
    compared,
    field,
    lines,
    paragraph,
    pdf,
    run,
    table,
    upload,
    word,
)
from treewise.reading.formats import read_document

TEXTS = [
    "Harbour Rules",
    "Boats over 12 m must be moored at both ends, and their owners pay $40 (plus tax) a night.",
    "Fuel is sold at noon; ask Dr. Ito first.",
    "keep the pier clear",
    "Berth",
    "Fee",
    "Inner",
    "$400",
    "x = 3",
    "Members pay half.",
    "Offer ends in May.",
]
# Each place in a template takes the text of that number.
TEMPLATES = {
    "a.txt": "{0}\n~~~~~~~~~~~~~\n\n    {1}\n\n{2}\n\n* {3}\n\n"
    "{4}\t{5}\n{6}\t{7}\n\n> {8}\n\f{9}\n\n{10}",
    "a.md": "---\nkey: {10}\n---\n# {0}\n\n{1}[^1]\n\n~~{2}~~\n\n- [ ] {3}\n\n"
    "| {4} | {5} |\n|-|-|\n| {6} | {7} |\n\n```\n{8}\n```\n\n[^1]: {9}\n",
    "a.html": "<h1>{0}</h1><nav><p>{1}<p><del>{2}</del><ul><li>{3}</ul><table><tr><th>{4}<th>{5}"
    '<tr><td>{6}<td>{7}</table><pre>{8}</pre><img alt="{9}" src=a><input value="{10}">',
    "a.json": '{{"{0}": ["{1}", {{"{4}": "{2}", "{5}": {{"{6}": "{7}"}}}}], '
    '"{8}": ["{3}", "{9}", "{10}"]}}',
    "a.csv": '"{0}"\n"{4}","{5}"\n"{6}","{7}"\n"{1}","{2}","{3}"\n"{8}"\n"{9}","{10}"\n',
}
FORMATS = [*TEMPLATES, "a.docx", "a.pdf"]


def write(name, texts, width=200):
    """`width` changes only the layout."""
    if name == "a.docx":
        t = list(map(escape, texts))
        size = f'<w:sz w:val="{width}"/><w:i/>'
        body = paragraph(run(t[0], "<w:b/>"))
        body += paragraph(*(run(piece, size) for piece in re.findall(f".{{1,{width}}}", t[1])))
        body += paragraph(run(t[2], "<w:strike/>")) + paragraph(field("REF a", t[3]))
        body += table(t[4:6], t[6:8]) + paragraph(f"<m:oMath><m:t>{t[8]}</m:t></m:oMath>")
        note = f'<w:footnote w:id="2">{paragraph(t[9])}</w:footnote>'
        return word(body, footnotes=note, footer=paragraph(t[10]))
    wrapped = textwrap.wrap(texts[1], width)
    if name == "a.pdf":
        first = [at(50, 730, texts[0], size=16), lines(*wrapped), at(50, 500, texts[2])]
        cells = [at(50 + 99 * (n % 2), 680 - 14 * (n // 2), texts[4 + n]) for n in range(4)]
        rest = [at(50, 500 - 40 * n, texts[number]) for n, number in enumerate((3, 8, 9))]
        footers = (at(50, 30, f"{texts[10]} | {page}") for page in (1, 2))
        return pdf(*(" ".join([*page, next(footers)]) for page in (first, cells + rest)))
    line_end = {"a.json": " ", "a.txt": "\n    "}.get(name, "\n")
    text = TEMPLATES[name].format(texts[0], line_end.join(wrapped), *texts[2:])
    return upload(name, text.replace("\n", "\r\n") if width % 2 else text)


def edits(count):
    generator = random.Random(0)
    for step in range(count):
        number = step % len(TEXTS)
        text = TEXTS[number]
        place = generator.choice([n for n, character in enumerate(text) if character != " "])
        new = generator.choice([c for c in ["", *"q7%?"] if c != text[place]])
        yield [*TEXTS[:number], text[:place] + new + text[place + 1 :], *TEXTS[number + 1 :]]


@pytest.mark.parametrize("name", FORMATS)
def test_any_changed_character_changes_the_statements(name):
    original = compared(write(name, TEXTS))
    assert [texts for texts in edits(110) if compared(write(name, texts)) == original] == []


@pytest.mark.parametrize("name", FORMATS)
def test_layout_does_not_change_the_statements(name):
    original = compared(write(name, TEXTS))
    for width in range(21, 90, 3):
        assert compared(write(name, TEXTS, width)) == original


@pytest.mark.parametrize(("stem", "count"), [("mooring", 25), ("handbook", 20)])
def test_a_document_reads_the_same_in_every_format_that_programs_saved(stem, count):
    first, *others = map(compared, sorted(SAVED.glob(f"{stem}.*")))
    assert len(first) == count
    assert others
    assert all(other == first for other in others)


@pytest.mark.parametrize("path", sorted(SAVED.glob("mooring.*")), ids=lambda path: path.name)
def test_headings_keep_their_rank(path):
    title, *sections = (each.level for each in read_document(path).statements if each.level)
    assert sections == [title + 1] * 3


@pytest.fixture(scope="module")
def model():
    return treewise.load()


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_diff_reports_any_changed_character_and_no_change_of_layout(model, name):
    original = write(name, TEXTS)
    assert not model.diff(original, write(name, TEXTS, 33)).changes
    for texts in edits(len(TEXTS)):
        assert model.diff(original, write(name, texts)).changes, texts


@pytest.mark.slow
def test_diff_finds_nothing_between_formats_and_cannot_judge_a_literal(model):
    for other in SAVED.glob("mooring.*"):
        assert not model.diff(SAVED / "mooring.md", other).changes
    for old, new in [
        ("☒ Pets are allowed.", "☐ Pets are allowed."),
        ("See [this](https://a.example).", "See [this](https://b.example)."),
        ("Les chiens sont autorisés.", "Les chiens ne sont pas autorisés."),
    ]:
        assert [change.relation for change in model.diff(old, new).changes] == ["unknown"]
