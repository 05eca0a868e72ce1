"""Accepting every tracked change gives the new version, and rejecting every one the old."""

import io
import random
import struct
import zipfile
import zlib
from copy import deepcopy
from dataclasses import replace

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from tests.documents.fakes import answering, by_words
from tests.reading.files import SAVED, field, paragraph, run, table, word
from treewise import Upload
from treewise.documents.diff import diff
from treewise.documents.paragraphs import paragraphs
from treewise.reading.formats import read_document

W = "{*}"
WORDS = "the tenant shall may not pay rent within 14 30 days of notice and keep one cat".split()


def redline(old, new):
    """Of two texts, or of two Word files' bytes."""
    contents = () if isinstance(old, str) else (old, new)
    before, after = (read_document(Upload("a.docx", x) if contents else x) for x in (old, new))
    found = diff(before, after, answering(by_words))
    found = replace(found, old_paragraphs=paragraphs(before), new_paragraphs=paragraphs(after))
    return found.to_docx(*contents)


def part(content, name="document"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read(f"word/{name}.xml"))


def resolved(root, gone):
    """As Word leaves it: `gone` is "del" to accept all, and "ins" to reject all."""
    root = deepcopy(root)
    for row in [x for x in root.iter(W + "tr") if x.find(f"{W}trPr/{W}{gone}") is not None]:
        row.getparent().remove(row)
    for each in [x for x in root.iter(W + "tbl") if x.find(W + "tr") is None]:
        each.getparent().remove(each)
    for each in [x for x in root.iter(W + gone) if x.getparent().tag != qn("w:rPr")]:
        each.getparent().remove(each)
    for each in list(root.iter(W + "p")):
        is_gone = each.find(f"{W}pPr/{W}rPr/{W}{gone}") is not None
        following = next(each.itersiblings(W + "p", W + "tbl"), None)
        if is_gone and following is not None and following.tag == each.tag:
            start = following.find(W + "pPr") is not None
            following[start:start] = each[1:]
        if is_gone and following is not None and (following.tag == each.tag or not text(each)):
            each.getparent().remove(each)
    for change in list(root.iter(W + "pPrChange")) if gone == "ins" else ():
        change.getparent()[:] = change[0]
    return root


def text(element):
    found = element.iter(W + "t", W + "delText", W + "tab", W + "br")
    return "".join(each.text or "" if each.tag.endswith(("t", "Text")) else "\n" for each in found)


def shown(parent):
    """Each paragraph's style and text, in lists for tables, rows and cells."""
    return [
        ([x.get(qn("w:val")) for x in each.findall(f"{W}pPr/{W}pStyle")], text(each))
        if each.tag == qn("w:p")
        else shown(each)
        for each in parent.iterchildren(*(W + tag for tag in ("body", "p", "tbl", "tr", "tc")))
    ]


def tracked(root, kind):
    return [text(each) for each in root.iter(W + kind) if text(each)]


def comments(content):
    return ["\n".join(map(text, each)) for each in part(content, "comments")]


def commented(content):
    """The text under each comment."""
    found, covering = {}, set()
    for each in part(content).iter():
        if each.tag.endswith(("commentRangeStart", "commentRangeEnd")):
            covering ^= {int(each.get(qn("w:id")))}
        elif each.tag in (qn("w:t"), qn("w:delText")):
            found |= {key: found.get(key, "") + each.text for key in covering}
    return found


def _without_styles():
    """The usual empty file takes long to open."""
    document = docx.Document()
    document.styles.element[:] = []
    for key in [key for key, x in document.part.rels.items() if "WithEffects" in x.reltype]:
        del document.part.rels[key]
    document.save(content := io.BytesIO())
    return content


EMPTY = _without_styles()


def word_file(*blocks, edit=None, notes=None):
    document = docx.Document(EMPTY)
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>")
    if notes:
        each = (f'<w:footnote w:id="{n}">{paragraph(x)}</w:footnote>' for n, x in notes.items())
        xml = f"<w:footnotes {nsdecls('w')}>{''.join(each)}</w:footnotes>".encode()
        name, package = PackURI("/word/footnotes.xml"), document.part.package
        added = Part(name, CONTENT_TYPE.WML_FOOTNOTES, xml, package)
        document.part.relate_to(added, RELATIONSHIP_TYPE.FOOTNOTES)
    if edit:
        edit(document)
    document.save(content := io.BytesIO())
    return content.getvalue()


def sentence(chance):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, 9))).capitalize() + "."


def block(chance, *, may_be_table=True):
    """A style and a text, or rows of cells of blocks."""
    if may_be_table and chance.random() < 0.2:
        n_columns = chance.randint(1, 3)
        return [[[block(chance, may_be_table=False)] for _ in range(n_columns)] for _ in range(3)]
    texts = (sentence(chance) for _ in range(chance.randint(0, 3)))
    return chance.choice(["Normal", "Normal", "ListNumber", "Heading1"]), " ".join(texts)


def edited(chance, blocks, *, may_be_table=True):
    found = []
    for each in blocks:
        if chance.random() < 0.15:
            found.append(block(chance, may_be_table=may_be_table))
        if chance.random() < 0.15:
            continue
        if isinstance(each, list):
            rows = chance.choices(each, k=3) if chance.random() < 0.5 else each
            start = chance.random() < 0.2 and len(each[0]) > 1
            each = [[edited(chance, x, may_be_table=False) for x in row[start:]] for row in rows]
        elif chance.random() < 0.5:
            words = each[1].split()
            at = chance.randint(0, len(words))
            words[at : at + chance.randint(0, 2)] = chance.choices(WORDS, k=chance.randint(0, 2))
            each = chance.choice([each[0], "Normal"]), " ".join(words)
        found.append(each)
    if found and chance.random() < 0.5:
        found.insert(chance.randrange(len(found)), found.pop(chance.randrange(len(found))))
    return found + [block(chance, may_be_table=False)] * (not found or chance.random() < 0.2)


def as_xml(chance, blocks):
    def one(each):
        if isinstance(each, list):
            return table(*([as_xml(chance, cell) for cell in row] for row in each))
        at = chance.randint(0, len(each[1]))  # Word cuts runs anywhere
        runs = run(each[1][:at], "<w:b/>"), run(each[1][at:])
        return paragraph(*runs, formatting=f'<w:pStyle w:val="{each[0]}"/>')

    return "".join(one(each) + paragraph() * isinstance(each, list) for each in blocks)


@pytest.mark.parametrize("seed", range(25))
def test_word_files_come_back_by_accepting_or_rejecting(seed):
    chance = random.Random(seed)
    blocks = [block(chance) for _ in range(chance.randint(1, 8))]
    old, new = (word_file(as_xml(chance, each)) for each in (blocks, edited(chance, blocks)))
    root = part(redline(old, new))
    assert shown(resolved(root, "del")) == shown(part(new))
    assert shown(resolved(root, "ins")) == shown(part(old))


@pytest.mark.parametrize("seed", range(4))
def test_texts_come_back_by_accepting_or_rejecting(seed):
    chance = random.Random(seed)
    blocks = [block(chance, may_be_table=False) for _ in range(12)]
    marks = {"Normal": ("", ""), "ListNumber": ("- ", "• "), "Heading1": ("# ", "")}
    sides = [
        [x for x in each if x[1]] for each in (blocks, edited(chance, blocks, may_be_table=False))
    ]
    root = part(redline(*("\n\n".join(marks[x][0] + words for x, words in side) for side in sides)))
    for side, gone in zip(sides, ("ins", "del"), strict=True):
        (body,) = shown(resolved(root, gone))
        assert [words for _, words in body] == [marks[x][1] + words for x, words in side]


def test_words_are_tracked_and_each_reason_is_a_comment_on_its_sentence():
    terms = "# 7. Rent\n\n7.1 Cats are fine. Pay within {} days. {}\n\n| A | B |\n|-|-|\n| x | {} |"
    content = redline(terms.format(30, "Bikes go below.", 1), terms.format(14, "", 2))
    assert tracked(part(content), "del") == ["30", " Bikes go below.", "1"]
    assert tracked(part(content), "ins") == ["14", "2"]
    opening, *reasons = comments(content)
    assert opening.startswith("3 changes to read")
    under = {commented(content)[number].strip(): x for number, x in enumerate(reasons, 1)}
    assert under["Pay within 3014 days."].startswith("Changed · 7.1 Rent\n")
    assert "14 days" in under["Pay within 3014 days."]
    assert under["Bikes go below."].startswith("Removed")


def test_runs_keep_their_formatting_and_earlier_changes_are_accepted():
    earlier = f'<w:ins w:id="1">{run("soon")}</w:ins><w:del w:id="2">{run("late")}</w:del>'
    old = word_file(paragraph("Pay ", run("30 pounds ", "<w:i/>"), earlier))
    new = word_file(paragraph("Pay ", run("14 pounds ", "<w:b/>"), earlier))
    root = part(redline(old, new))
    runs = [(text(x), [etree.QName(y).localname for y in x[0]]) for x in root.iter(W + "r")]
    expected = [("Pay ", []), ("30", ["i"]), ("14", ["b"]), (" pounds ", ["b"]), ("soon", [])]
    assert [each for each in runs if each[0]] == expected
    assert (tracked(root, "del"), tracked(root, "ins")) == (["30"], ["14"])


def test_a_field_is_tracked_whole():
    old, new = (word_file(paragraph("See part ", field("REF a", x), " now.")) for x in "23")
    root = part(redline(old, new))
    for kind, instruction in (("del", "delInstrText"), ("ins", "instrText")):
        (revision,) = root.iter(W + kind)
        tags = [etree.QName(each[-1]).localname for each in revision]
        assert (tags.count("fldChar"), instruction in tags) == (3, True)


def test_footnotes_and_headers_are_tracked_and_quoted():
    def version(fee, numbers, notes):
        marks = (f'<w:r><w:footnoteReference w:id="{n}"/></w:r>' for n in numbers)
        texts = ["Dogs may stay here.", "Tea is served."][-len(numbers) :]

        def add_header(document):
            document.sections[0].header.paragraphs[0].text = f"The fee is {fee} pounds."

        return word_file(*map(paragraph, texts, marks), edit=add_header, notes=notes)

    old = version(5, [1, 2], {1: "Only small ones.", 2: "From 3 each day."})
    content = redline(old, version(6, [1], {1: "From 4 each day."}))
    header, notes = part(content, "header1"), part(content, "footnotes")
    assert (tracked(header, "del"), tracked(header, "ins")) == (["5"], ["6"])
    rejected = {each.get(qn("w:id")): text(each) for each in resolved(notes, "ins")}
    marks = (each.get(qn("w:id")) for each in part(content).iter(W + "footnoteReference"))
    assert [rejected[mark] for mark in marks] == ["Only small ones.", "From 3 each day."]
    assert text(resolved(notes, "del")) == "From 4 each day."
    said = "\n".join(comments(content))
    assert "Was: The fee is 5 pounds.\nNow: The fee is 6 pounds." in said


def test_what_cannot_be_tracked_is_quoted():
    old, new = (word_file(paragraph(run("Dogs may stay.", x))) for x in ("", "<w:vanish/>"))
    assert "(hidden) Dogs may stay." in "".join(comments(redline(old, new)))
    link = "See [the rules](https://example.com/{})."
    said = "\n".join(comments(redline(link.format("a"), link.format("b"))))
    assert "Was: https://example.com/a" in said
    assert "Now: https://example.com/b" in said


def png(shade):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT" + zlib.compress(bytes([0, shade])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND")


def test_a_replaced_picture_comes_back():
    old, new = (word_file(edit=lambda d, x=x: d.add_picture(io.BytesIO(png(x)))) for x in (0, 9))
    document = docx.Document(io.BytesIO(redline(old, new)))
    for gone, shade in (("ins", 0), ("del", 9)):
        (picture,) = resolved(document.element, gone).iter(W + "blip")
        assert document.part.related_parts[picture.get(qn("r:embed"))].blob == png(shade)


def test_a_removed_item_stays_in_its_list_and_a_removed_list_keeps_its_own():
    def item(words, name):
        return paragraph(words, formatting=f'<w:numPr><w:numId w:val="{name}"/></w:numPr>')

    old = word_file(item("Dogs bark.", 1), item("Tea is hot.", 1), item("Go.", 5), item("End.", 0))
    content = redline(old, word_file(item("Tea is hot.", 5), item("End.", 0)))
    names = [each.get(qn("w:val")) for each in part(content).iter(W + "numId")]
    lists = [each.get(qn("w:numId")) for each in part(content, "numbering").iter(W + "num")]
    assert names == ["5", "5", lists[-1], "0"]
    assert len(lists) == len(part(old, "numbering").findall(W + "num")) + 1


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.docx")), ids=lambda path: path.name)
def test_a_saved_file_differs_from_itself_in_nothing_and_from_another_in_all(path):
    old, new = min(set(SAVED.glob("*.docx")) - {path}).read_bytes(), path.read_bytes()
    assert b'w:author="treewise"' not in etree.tostring(part(redline(new, new)))
    root = part(redline(old, new))
    assert text(resolved(root, "del")) == text(part(new))
    assert text(resolved(root, "ins")) == text(part(old))


def test_a_word_file_that_cannot_be_edited_is_typed_again_with_a_note():
    content = redline(*(word(paragraph(f"Pay {x} now.")).content for x in (1, 2)))
    assert tracked(part(content), "ins") == ["2"]
    assert "formatting could not be kept" in comments(content)[0]


def test_control_characters_are_spelled_out():
    content = redline("", "Tea costs <b>$2 \x1b\x07 \uffff now.")
    assert "\\u001b\\u0007 \\uffff" in text(part(content))
