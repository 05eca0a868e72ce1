import pytest

from tests.reading.files import cell, compared, field, paragraph, readings, run, table, word
from treewise.reading.formats import read_document

DROP_DOWN = (
    '<w:ddList><w:result w:val="1"/><w:listEntry w:val="us"/><w:listEntry w:val="you"/></w:ddList>'
)
FRACTION = "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>4</m:t></m:den></m:f></m:oMath>"
SIGN = '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>'


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["It is ", field("DOCPROPERTY Fee", "$40"), "."], ["It is $40."]),
        (
            ["It is ", f'<w:fldSimple w:instr="REF a">{run("$40")}</w:fldSimple>', "."],
            ["It is $40."],
        ),
        (["Paid by ", field("FORMDROPDOWN", form=DROP_DOWN), "."], ["Paid by you."]),
        ([field("FORMCHECKBOX", form="<w:checkBox/>"), " Pets"], ["☐ Pets"]),
        (
            [field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), " Pets"],
            ["☒ Pets"],
        ),
        (
            ["See ", field('HYPERLINK "https://a.example"', "this"), "."],
            ["See this.", "https://a.example"],
        ),
        (["It is ", FRACTION, " of it."], ["It is [formula] of it.", "(1)/(4)"]),
        (["It is ", SIGN, " 10", run("3", '<w:vertAlign w:val="superscript"/>')], ["It is ≤ 10³"]),
        (["It is ", run("not ", "<w:strike/>"), "free."], ["It is free.", "~~not~~"]),
        (["It is ", run("not ", '<w:strike w:val="0"/>'), "free."], ["It is not free."]),
        (["It is ", run("not ", "<w:vanish/>"), "free."], ["It is free.", "(hidden) not"]),
        (["It is free.", "<w:novelty>for now</w:novelty>"], ["It is free.", "for now"]),
    ],
)
def test_what_a_paragraph_may_hold(pieces, expected):
    assert readings(word(paragraph(*pieces))) == expected


def test_tracked_changes_are_accepted_and_noted():
    body = paragraph("It is ", formatting="<w:rPr><w:del/></w:rPr>") + paragraph(
        f"<w:del>{run('$4')}</w:del><w:ins>{run('$9')}</w:ins><w:moveFrom>{run('x')}</w:moveFrom>",
        ".",
    )
    assert readings(word(body)) == ["It is $9."]
    assert read_document(word(body)).notes == ("Tracked changes are read as accepted.",)
    assert read_document(word(paragraph("It is $9."))).notes == ()


def test_the_parts_around_the_body_are_read():
    marks = '<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r>'
    box = f"<w:r><w:drawing><w:txbxContent>{paragraph('Ask us.')}</w:txbxContent></w:drawing></w:r>"
    document = word(
        paragraph("Tea is free.", marks, box, " Wine is not."),
        footnotes=f'<w:footnote w:id="2">{paragraph("Until noon.")}</w:footnote>',
        comments=f'<w:comment w:id="0">{paragraph("Is it?")}</w:comment>',
        header=paragraph("It is a draft."),
        footer=paragraph("Page ", field("PAGE", "3"), " of ", field("NUMPAGES", "9")),
    )
    assert readings(document) == [
        "Tea is free.",
        "(comment) Is it?",
        "Wine is not.",
        "Ask us.",
        "Tea is free. Until noon.",
        "It is a draft.",
    ]


def test_a_picture_is_known_by_its_bytes():
    body = paragraph('<w:r><w:drawing><w:blip r:embed="image"/></w:drawing></w:r>')
    first, again, other = (compared(word(body, image=data)) for data in (b"1", b"1", b"2"))
    assert first == again != other


def test_merged_and_nested_cells_keep_their_row_and_column():
    inner = table(["Day", "Week"], ["$1", "$5"])
    body = table(
        ["Plan", "Seats", "Price"],
        [cell("Solo", '<w:vMerge w:val="restart"/>'), cell("free", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), "2", inner],
    )
    assert readings(word(body))[1:] == [
        "Plan: Solo; Seats: free; Price: free",
        "Plan: Solo; Seats: 2",
        "Plan: Solo; Price: Day; Week",
        "Plan: Solo; Price: Day: $1; Week: $5",
    ]


def test_automatic_numbers_and_styles_read_like_typed_numbers_and_bold():
    levels = (
        '<w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl>'
        '<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl>'
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    styles = '<w:style w:styleId="Top"><w:name w:val="heading 1"/></w:style>'

    def item(text, level):
        place = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
        return paragraph(text, formatting=place)

    title = "Rules for the pier"
    body = paragraph(title, formatting='<w:pStyle w:val="Top"/>')
    body += item("Do not:", 0) + item("dive.", 1) + item("Pay first.", 0)
    typed = paragraph(run(title, "<w:b/>"))
    typed += "".join(map(paragraph, ["1. Do not:", "(a) dive.", "2. Pay first."]))
    automatic = word(body, numbering=numbering, styles=styles)
    assert compared(automatic) == compared(word(typed))
    assert readings(automatic) == [title, "Do not:", "Do not: dive.", "Pay first."]
    assert [s.marker for s in read_document(automatic).statements] == [None, "1.", "(a)", "2."]


def test_a_clause_in_the_style_of_a_heading_is_an_assertion():
    texts = ["Late Payment.", "The Customer shall pay each invoice within 30 days."]
    body = "".join(paragraph(text, formatting='<w:pStyle w:val="Heading2"/>') for text in texts)
    assert [each.is_assertion for each in read_document(word(body)).statements] == [False, True]
