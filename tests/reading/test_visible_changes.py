"""Changes that leave the words alone, but not what a reader sees."""

import pytest

from tests.documents.fakes import answering
from tests.reading.files import at, compared, lines, paragraph, pdf, readings, run, upload, word
from treewise.documents.diff import diff
from treewise.reading.formats import read_document


def is_reported(old, new):
    """Even by a judge that finds every pair equivalent."""
    found = diff(read_document(old), read_document(new), answering(lambda *_: "entailment"))
    return any(change.relation not in ("moved", "equivalent") for change in found.changes)


@pytest.mark.parametrize(
    ("name", "template", "old", "new"),
    [
        ("a.md", "> [!$]\n> Back up first.", "NOTE", "WARNING"),
        ("a.md", '!!! $ "Tea"\n\n    It is hot.', "note", "warning"),
        ("a.md", "```{$}\nIt is hot.\n```", "note", "danger"),
        ("a.md", "> They wrote.\n\n$We pay.", "", "> "),
        ("a.md", "- Dogs may come.\n$- Cats may come.", "", "  "),
        ("a.txt", "- Dogs may come.\n$- Cats may come.", "", "\t"),
        ("a.txt", "Allowed\n  dogs\n$cats", "", "  "),
        ("a.txt", "1. We pay if:\n   (a) it rains.\n\n   $Notice is needed.", "", "    "),
        ("a.txt", "It is $ of charge.", "free", '"free"'),
        ("a.txt", "The fee is $.", "£500", "[£500]"),
        ("a.txt", "Size | Fits\nbig | $\n$ | $", "-", "+"),
        ("a.html", "<div class='admonition $'><p>It is hot.</div>", "note", "warning"),
        ("a.html", "<style>p::after{content:'$'}</style><p>It is due", " now", " Now"),
        ("a.html", "<style>b::before{content:attr(x)}</style>It is <b x=$>due</b>.", "now", "not"),
        (
            "a.html",
            "<style>@media screen{.a{display:none}}</style>Do <b class=$>not</b>.",
            "a",
            "b",
        ),
        (
            "a.html",
            "<style>b{text-decoration:line-through}$</style>Do <b>not</b>.",
            "",
            "b{text-decoration:none}",
        ),
        ("a.html", "<pre $>x = 1</pre>", "", "hidden"),
        ("a.html", "<base href=//$.example><a href=pay>Pay</a>", "a", "b"),
    ],
)
def test_a_change_of_setting_is_reported(name, template, old, new):
    assert is_reported(*(upload(name, template.replace("$", each)) for each in (old, new)))


def test_a_format_that_has_no_quotes_does_not_contradict_one_that_has():
    assert not is_reported(upload("a.md", "> We pay."), pdf(lines("We pay.")))


def test_an_admonition_keeps_its_kind_and_title():
    assert readings('!!! note "Tea"\n\n    It is free.') == ["(note)", "Tea", "It is free."]


@pytest.mark.parametrize(
    ("sheet", "is_shown"),
    [
        ("b{display:none}", False),
        ("p b{display:inline} b{display:none}", True),
        ("p b{display:inline} b{display:none!important}", False),
        ("b{color:#FFF}", False),
        ("b{color:#FFF} p{background:navy}", True),
        ("b{font-size:0}", False),
        ("b{font-size:0} i{font-size:9pt}", True),
        ("b{position:absolute;left:-9999px}", False),
        ("b{max-height:0;overflow:hidden}", False),
        ("b{font-size:0.9em;opacity:0.8} b::after{content:''}", True),
    ],
)
def test_the_cascade_decides_what_is_hidden(sheet, is_shown):
    page = upload("a.html", f"<style>{sheet}</style><p>It is <b><i>not</i></b> free.")
    assert readings(page) == (["It is not free."] if is_shown else ["It is free.", "(hidden) not"])


def test_capitals_are_read_as_they_are_shown():
    page = upload("a.html", "It is 5 <i style='text-transform:uppercase'>Mb</i>.")
    document = word(paragraph("It is 5 ", run("Mb", "<w:caps/>"), "."))
    assert readings(page) == readings(document) == ["It is 5 MB."]


@pytest.mark.parametrize(
    "formatting", ['<w:color w:val="FEFEFE"/>', '<w:highlight w:val="black"/>', '<w:sz w:val="2"/>']
)
def test_unreadable_words_in_word_are_hidden(formatting):
    document = word(paragraph("It is ", run("not ", formatting), "free."))
    assert readings(document) == ["It is free.", "(hidden) not"]


def test_word_applies_its_default_style():
    style = '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:rPr><w:strike/></w:rPr>'
    assert readings(word(paragraph("Pay."), styles=f"{style}</w:style>")) == ["~~Pay.~~"]


@pytest.mark.parametrize(("switch", "shown"), [("<w:titlePg/>", "Draft"), ("", "(hidden) Draft")])
def test_a_first_page_header_may_be_switched_off(switch, shown):
    section = f'<w:sectPr><w:headerReference w:type="first" r:id="header"/>{switch}</w:sectPr>'
    assert readings(word(paragraph("Pay.") + section, header=paragraph("Draft"))) == ["Pay.", shown]


def test_indenting_an_item_in_word_is_reported():
    first, indented = paragraph("- Dogs may come."), '<w:ind w:left="720"/>'
    items = (paragraph("- Cats may come.", formatting=each) for each in ("", indented))
    assert is_reported(*(word(first + item) for item in items))


@pytest.mark.parametrize(
    ("before", "after", "is_shown"),
    [
        ("1 g", "", False),
        ("3 Tr", "", False),
        ("", "0 g 71 696 18 13 re f", False),
        ("0 g 71 696 18 13 re f 1 g", "", True),
    ],
)
def test_unreadable_words_in_a_pdf_are_hidden(before, after, is_shown):
    page = [at(50, 700, "It is "), before, at(72, 700, "not "), "0 g 0 Tr", at(90, 700, "free.")]
    expected = ["It is not free."] if is_shown else ["It is free.", "(hidden) not"]
    assert readings(pdf(" ".join([*page, after]))) == expected


@pytest.mark.parametrize(("inside", "box"), [("", "☐"), ("52 701 5 5 re f", "☒")])
def test_a_pdf_may_draw_its_tick_boxes(inside, box):
    page = f"50 699 9 9 re S {inside} {at(66, 700, 'Pets are allowed.')}"
    assert readings(pdf(page)) == [f"{box} Pets are allowed."]


def test_the_bars_of_a_chart_are_a_picture():
    page = at(50, 700, "Sales") + " 50 500 20 {} re f 80 500 20 50 re f"
    assert compared(pdf(page.format(30))) != compared(pdf(page.format(90)))
