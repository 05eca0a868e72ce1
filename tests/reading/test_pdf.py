import pytest

from tests.reading.files import at, lines, pdf, readings
from treewise.reading.formats import read_document

SCAN = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID {} EI Q"


def test_a_sentence_runs_over_lines_and_pages_but_not_through_their_margins():
    first = "Boats must be moored at both ends, and their own-"
    document = pdf(
        lines("Harbour rules", first, "ers pay", "Page 1"),
        lines("Harbour rules", "by the night. Fuel is sold at noon.", "Page 2"),
    )
    spans = [statement.span for statement in read_document(document).statements]
    assert [(span.plain, span.page) for span in spans] == [
        ("Boats must be moored at both ends, and their owners pay by the night.", 1),
        ("Fuel is sold at noon.", 2),
        ("Harbour rules", 2),
    ]


@pytest.mark.parametrize(("first", "second"), [("$900", "$901"), ("900", "40")])
def test_an_amount_at_the_foot_of_a_page_is_no_page_number(first, second):
    pages = (
        lines(f"The {what} is:") + " " + at(50, 40, n)
        for what, n in (("fee", first), ("tax", second))
    )
    text = " ".join(readings(pdf(*pages)))
    assert text == f"The fee is: {first} The tax is: {second}"


def test_columns_are_read_down_even_if_they_are_drawn_across():
    left = [
        "Members may bring one guest to",
        "the pool on any weekday before",
        "noon, but not later.",
    ]
    right = [
        "Lockers are emptied every single",
        "night and lost items are kept",
        "for a whole month.",
    ]
    rows = enumerate(zip(left, right, strict=True))
    page = " ".join(f"{at(50, 700 - 13 * n, a)} {at(320, 700 - 13 * n, b)}" for n, (a, b) in rows)
    assert readings(pdf(page)) == [" ".join(left), " ".join(right)]


def test_a_value_keeps_its_column_beside_an_empty_cell():
    rows = [["Berth", "Day", "Week"], ["Inner", "$4", ""], ["Outer", "", "$9"]]
    cells = (at(50 + 100 * x, 680 - 13 * y, t) for y, r in enumerate(rows) for x, t in enumerate(r))
    page = " ".join(
        [at(50, 693, "These are the prices for all the berths of the harbour."), *cells]
    )
    assert readings(pdf(page))[2:] == ["Berth: Inner; Day: $4", "Berth: Outer; Week: $9"]


def test_a_table_may_be_typed_with_spaces():
    page = lines("Berth    Fee", "Inner harbour    $4", "Quay    $9")
    assert readings(pdf(page))[1:] == ["Berth: Inner harbour; Fee: $4", "Berth: Quay; Fee: $9"]


def test_a_footnote_mark_is_not_a_digit_of_the_number_before_it():
    page = "BT /F 10 Tf 50 700 Td (It is $50) Tj /F 6 Tf 4 Ts (1) Tj /F 10 Tf 0 Ts ( a day.) Tj ET "
    assert readings(pdf(page)) == ["It is $50¹ a day."]
    noted = pdf(page + at(50, 60, "1 Or less.", size=8))
    assert readings(noted) == ["It is $50 a day.", "It is $50 a day. Or less."]


def test_forms_and_annotations_are_read_in_their_place():
    box = (
        "/Subtype /Widget /FT /Btn /T ({0}) /V /{1} /AS /{1} /AP << /N << /Yes 0 >> >> /Rect [{2}]"
    )
    document = pdf(
        " ".join(
            [at(50, 700, "The rent is"), at(70, 650, "Pets stay."), at(70, 600, "Cars stay.")]
        ),
        annotations=[
            "/Subtype /Widget /FT /Tx /T (rent) /V ($900) /Rect [110 696 200 710]",
            box.format("pets", "Yes", "50 648 60 658"),
            box.format("cars", "Off", "50 598 60 608"),
            "/Subtype /Text /Contents (Too high.) /Rect [300 696 320 710]",
        ],
    )
    expected = ["The rent is $900", "(comment) Too high.", "☒ Pets stay.", "☐ Cars stay."]
    assert readings(document) == expected


def test_a_page_with_no_text_is_compared_as_a_picture():
    old, new = (read_document(pdf(lines("It is free."), SCAN.format(shade))) for shade in "ab")
    assert [(s.literal, s.span.page) for s in old.statements] == [(None, 1), ("picture", 2)]
    assert old.statements[1].span.plain != new.statements[1].span.plain
    assert old.notes == ("Page 2 has no text, and is read as a picture.",)


def test_a_loose_justified_line_is_no_row():
    first, last = "Each party shall keep all of the Confidential", "party confidential."
    loose = f"51.4 Tw {at(50, 687, 'Information of either')} 0 Tw"
    page = " ".join([at(50, 700, first), loose, at(50, 674, last)])
    assert readings(pdf(page)) == [f"{first} Information of either {last}"]


def test_a_header_takes_its_columns_from_the_wrapped_cells_under_it():
    header = [at(50, 700, "Item "), at(120, 700, "Fee "), at(165, 700, "Billed")]
    cells = [(50, "Extra", "user"), (120, "$35 a", "month"), (165, "In", "arrears")]
    body = [f"{at(x, 680, top)} {at(x, 668, rest)}" for x, top, rest in cells]
    assert readings(pdf(" ".join(header + body)))[1:] == [
        "Item: Extra user; Fee: $35 a month; Billed: In arrears"
    ]
