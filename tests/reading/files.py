"""Write small Word files and PDFs, and describe what is read from a file."""

import io
import zipfile
from pathlib import Path

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from treewise import Upload
from treewise.reading.formats import read_document

SAVED = Path(__file__).parent / "saved"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{_OFFICE}/relationships" xmlns:m="{_OFFICE}/math"'
)


def upload(name, text):
    return Upload(name, text.encode())


def readings(document):
    return [statement.reading for statement in read_document(document).statements]


def compared(document):
    """All that `diff` looks at."""
    statements = read_document(document).statements
    return [(s.kind, s.span.plain, s.span.section, s.span.lead_in) for s in statements]


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*pieces, formatting=""):
    runs = "".join(piece if piece.startswith("<") else run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{formatting}</w:pPr>{runs}</w:p>"


def field(instruction, result="", form=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    shown = mark("separate") + run(result) if result else ""
    begin = mark("begin", form and f"<w:ffData>{form}</w:ffData>")
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{mark('end')}"


def cell(content, formatting=""):
    blocks = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{formatting}</w:tcPr>{blocks}</w:tc>"


def table(*rows):
    cells = ("".join(c if c.startswith("<w:tc>") else cell(c) for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word(body, **parts):
    """Each part is named by its relationship, and is its root's content or a picture's bytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        document = f"<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        related = ""
        for kind, part in parts.items():
            is_xml = isinstance(part, str)
            name = f"{kind}.{'xml' if is_xml else 'png'}"
            part = f"<w:{kind} {_NAMESPACES}>{part}</w:{kind}>" if is_xml else part
            archive.writestr(f"word/{name}", part)
            related += f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{name}"/>'
        listing = f"<Relationships>{related}</Relationships>"
        archive.writestr("word/_rels/document.xml.rels", listing)
    return Upload("a.docx", content.getvalue())


def at(x, y, text, size=10):
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {y} Td ({escaped}) Tj ET"


def lines(*texts, top=700):
    return " ".join(at(50, top - 13 * number, text) for number, text in enumerate(texts))


def pdf(*pages, annotations=(), password=None):
    """A page is its drawing commands. The annotations go on the first."""
    writer = pypdf.PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    for commands in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream.set_data(commands.encode())
        page.replace_contents(stream.flate_encode())
    for annotation in annotations:
        source = io.BytesIO(f"<< /Type /Annot {annotation} >>".encode())
        writer.add_annotation(0, DictionaryObject.read_from_stream(source, None))
    if any("/Widget" in annotation for annotation in annotations):
        fields = {NameObject("/Fields"): writer.pages[0]["/Annots"]}
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject(fields)
    if password:
        writer.encrypt(password)
    writer.write(content := io.BytesIO())
    return Upload("a.pdf", content.getvalue())
