import io
import zipfile

import pytest

from tests.reading.files import lines, paragraph, pdf, readings, upload, word
from treewise import Upload
from treewise.errors import InputError
from treewise.reading import limits
from treewise.reading.formats import read_document


def archive():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as opened:
        opened.writestr("xl/workbook.xml", "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf("").content, "may be a scan"),
        (pdf(lines("Secret."), password="key").content, "is encrypted"),
        (b"%PDF-1.7 cut short", "cannot be read as a PDF"),
        (word("<w:p>").content, "cannot be read as a Word file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted Word file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is a binary file"),
        (archive(), "is a zip archive"),
    ],
    ids=["scan", "encrypted", "damaged", "bad XML", "locked", "binary", "zip"],
)
def test_what_cannot_be_read_is_refused_by_name(content, cause):
    with pytest.raises(InputError, match=f"^upload: .*{cause}"):
        read_document(Upload("upload", content))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("a.csv", 'a,b\n"c,d\ne,f\n', "a quotation mark"), ("a.json", '{"a":\n1,}', "is not JSON")],
)
def test_a_damaged_record_is_named(name, text, cause):
    with pytest.raises(InputError, match=f"^{name}: line 2: {cause}"):
        read_document(upload(name, text))


@pytest.mark.parametrize(
    ("limit", "document"),
    [
        ("BYTES", upload("a.txt", "a" * 2000)),
        ("CHARACTERS", upload("a.txt", "word " * 201)),
        ("CHARACTERS", word(paragraph("word " * 201))),
        ("CHARACTERS", pdf(lines(*["word " * 10] * 30))),
        ("CHARACTERS", upload("a.csv", "Name,Size of the thing\n" + "a,b\n" * 60)),
        ("UNPACKED_BYTES", word("", image=bytes(2000))),
        ("UNPACKED_BYTES", pdf(" " * 2000)),
        ("XML_NODES", word("<w:p/>" * 1001)),
        ("LINES", upload("a.txt", "It is so. " * 1001)),
        ("CELLS", upload("a.html", "<table>" + "<tr><td colspan=900>a" * 2)),
        ("MARKS", upload("a.md", "*a* " * 600)),
        ("TAGS", upload("a.html", "<p>" * 1001)),
    ],
    ids=lambda each: getattr(each, "name", each),
)
def test_a_file_past_a_limit_is_refused(limit, document, monkeypatch):
    lowered = getattr(limits, limit)._replace(most=1000)
    monkeypatch.setattr(limits, limit, lowered)
    with pytest.raises(InputError, match=f"^{document.name}: .*limit of 1,000 {lowered.unit}"):
        read_document(document)


def test_deep_nesting_is_read_or_refused_but_never_cut():
    assert readings(upload("a.html", "<div>" * 5000 + "It is deep.")) == ["It is deep."]
    with pytest.raises(InputError, match="levels of nesting"):
        read_document(">" * 200 + " It is deep.")
