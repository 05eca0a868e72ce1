"""Whatever the text, each writer's output is read back by another library's reader."""

import csv
import json
import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from treewise.render.spreadsheet import csv_lines
from treewise.render.terminal import json_line, printable
from treewise.results import RowError
from treewise.syntax.latent import LatentTree
from treewise.syntax.tokeniser import tokenise

TEXTS = st.text() | st.text("=+-@<>&\"',;\n\r\t\x1b\0 a")


@given(st.text(st.characters(exclude_categories=["Cs"])) | TEXTS)
def test_a_json_line_is_one_safe_line_with_the_same_text(text):
    line = json_line({"id": text})
    assert json.loads(line.encode()) == {"id": text}
    assert line.splitlines() == [line]
    assert "\x1b" not in line


@given(TEXTS)
def test_a_csv_cell_is_the_text_and_never_a_formula(text):
    (row,) = csv.DictReader(csv_lines([RowError(error="bad", id=text)], ["a", "b"]))
    assert row["id"] in (printable(text), "'" + printable(text))
    assert not re.match(r"\s*[-=+@]", row["id"])
    assert row["error"] == "bad"


@given(TEXTS)
def test_a_figure_is_well_formed_and_holds_no_element_from_the_text(text):
    tokens = tuple(tokenise(text := f"<b>{text}"))
    n = len(tokens)
    merges = tuple((n + k - 1 if k else 0, k + 1) for k in range(n - 1))
    root = ElementTree.fromstring(LatentTree(text, tokens, merges=merges, attention=None).to_svg())
    assert not any(element.tag.endswith("}b") for element in root.iter())
    assert "<" in "".join(root.itertext())
