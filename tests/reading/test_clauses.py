import pytest

from tests.reading.files import SAVED, paragraph, upload, word
from treewise.reading.formats import read_document


def clauses(document):
    return [statement.span.clause for statement in read_document(document).statements]


@pytest.mark.parametrize("path", sorted(SAVED.glob("mooring.*")), ids=lambda path: path.name)
def test_every_format_gives_the_same_clause_numbers(path):
    assert clauses(path) == [*[None] * 3, *"1" * 8, *"2" * 9, "3", "3", "3.1", "3.2", "3"]


CONTRACT = [
    ("It is agreed.", None),
    ("7 Conduct", "7"),
    ("7.1 Guests may not:", "7.1"),
    ("(a) smoke;", "7.1(a)"),
    ("(b) keep:", "7.1(b)"),
    ("(i) dogs; or", "7.1(b)(i)"),
    ("(ii) cats;", "7.1(b)(ii)"),
    ("(c) dive.", "7.1(c)"),
    ("This holds at all hours.", "7.1"),
    ("7.2 Hosts must:", "7.2"),
    ("7.2.1 pay the fee; and", "7.2.1"),
    ("7.2.2 lock the gate.", "7.2.2"),
    ("Article IX", "IX"),
    ("It ends in May.", "IX"),
    ("Signatures", None),
    ("Both have signed.", None),
]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.docx"])
def test_typed_numbers_compose(name):
    texts, expected = zip(*CONTRACT, strict=True)
    document = upload(name, ("<p>" if name == "a.html" else "\n\n").join(texts))
    if name == "a.docx":
        document = word("".join(map(paragraph, texts)))
    assert clauses(document) == list(expected)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "1. Wash.\n1. Dry.\n   1. Shake.\n   1. Hang.\n1. Fold.", "1 2 2.1 2.2 3"),
        ("a.md", "# B. Use\n## 1. Age\nBe 13.\n## Notes\n- Ask.\n# C. End", "B B.1 B.1 B B C"),
        ("a.md", "1. Pay.[^a]\n2. Go.\n\n[^a]: In cash.", "1 2 1"),
        ("a.txt", "1. Pay.\n\nCash will do.\n\n2. Go.\n   1. Run.\n3. Rest.", "1 1 2 2.1 3"),
        ("a.html", "<ol start=4><li>Pay:<ol type=a><li>cash;<li>gold.</ol></ol>", "4 4(a) 4(b)"),
        ("a.html", "<ol style='list-style:upper-roman'><li>Pay.<li>Go.</ol>", "I II"),
    ],
)
def test_lists_and_headings_compose(name, text, expected):
    assert clauses(upload(name, text)) == expected.split()


def test_word_counts_as_it_shows():
    levels = (
        '<w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1"/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl>'
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{name}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for name, override in [(1, ""), (2, ""), (3, restart)]
    )
    place = '<w:numPr><w:numId w:val="{}"/><w:ilvl w:val="{}"/></w:numPr>'
    items = [(1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 0)]
    body = "".join(paragraph("It is so.", formatting=place.format(*each)) for each in items)
    assert clauses(word(body, numbering=numbering)) == ["I", "1.1", "II", "2.1", "VII", "VIII"]
