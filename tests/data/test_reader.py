import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.toy import conllu_block
from treewise.data.decoding import decode_lines
from treewise.data.files import open_bytes
from treewise.data.reader import read_rows
from treewise.data.source import make_source
from treewise.errors import ConfigError, InputError

reuses_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def read(path, n_texts=2, **options):
    return list(read_rows(make_source(path, **options), n_texts))


def contents(rows):
    return [row.error or (*row.texts, *(row.label or ())) for row in rows]


ROWS = [("A café opens.", "NA", "neutral"), ("007", "It is shut.", "entailment")]
CSV = "premise,hypothesis,label\nA café opens.,NA,neutral\n007,It is shut.,entailment\n"
TSV = CSV.replace(",", "\t")
JSONL = "".join(
    json.dumps({"sentence1": a, "sentence2": b, "gold_label": label}) + "\n" for a, b, label in ROWS
)
ARRAY = f"[{','.join(JSONL.splitlines())}]"


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        TSV,
        JSONL,
        CSV.replace(",", ";"),
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        CSV.replace("\n", "\n\n").rstrip(),
        CSV + ",,\n",
        CSV.replace(",", ", "),
        CSV.replace("\n007", "\npremise,hypothesis,label\n007"),
        CSV.replace("\n007", '\n\ufeff"premise","hypothesis","label"\n007'),
        CSV.encode("utf-8-sig"),
        *(TSV.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        *(ARRAY, ARRAY.encode("utf-16"), json.dumps(json.loads(ARRAY), indent=2)),
        gzip.compress(JSONL.encode(), mtime=0),
        *(title + CSV for title in ("Checked pairs\n\n", "Review,,\n", "Pairs, May, 2026\n")),
        "sep=;\n" + CSV.replace(",", ";").partition("\n")[2],
        CSV.replace("l\n0", "l,,\n0"),
        CSV.replace("premise,hypothesis,label", " Sentence_A, SENTENCE B ,entailment_judgment"),
        CSV.partition("\n")[2],
        "\tpremise\thypothesis\tlabel\n" + "".join(f"0\t{x}\n" for x in TSV.splitlines()[1:]),
    ],
)
def test_layouts_give_the_same_rows(write, content):
    assert contents(read(write("data", content))) == ROWS


@reuses_files
@given(
    rows=st.lists(st.tuples(*[st.text('ab,;"\n ').map("x{}".format)] * 2), min_size=1),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_csv_writes_is_read_back(write, rows, delimiter, quoting):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows([("s1", "s2"), *rows])
    assert contents(read(write("data.csv", stream.getvalue()))) == rows


@reuses_files
@given(
    start=st.sampled_from(
        [
            "",
            CSV,
            TSV,
            JSONL,
            ARRAY[:-1],
            "PK\3\4",
            "\0a\0b",
            "(1 a)\n",
            conllu_block("a b").rstrip() + "\n",
        ]
    ),
    garbage=st.binary() | st.text('{}[]"(),:\t\n#-._012 a').map(str.encode),
    n_texts=st.sampled_from([1, 2]),
)
def test_garbage_gives_rows_or_our_own_error(write, start, garbage, n_texts):
    try:
        rows = read(write("data", start.encode() + garbage), n_texts)
    except InputError:
        return
    assert all(row.error or row.texts for row in rows)


def test_bare_quotes_in_a_tsv_stay_text_and_swallow_no_row(write):
    rows = [('"Stop," he said.', "He spoke.", "1"), ('"Wait', "a", "0"), ('for me"', "b", "1")]
    content = "sentence1\tsentence2\tlabel\n" + "".join("\t".join(row) + "\n" for row in rows)
    assert contents(read(write("data.tsv", content))) == rows


def test_a_quote_after_a_comma_and_a_space_opens_a_cell(write):
    content = 'id, premise, hypothesis\n1, "It rains, hard.", "It is wet."\n2, "Hi.", " Ho."\n'
    assert contents(read(write("data.csv", content))) == [
        ("It rains, hard.", "It is wet."),
        ("Hi.", " Ho."),
    ]


def test_a_lone_column_may_hold_its_own_name(write):
    assert contents(read(write("data.csv", "text\ntext\n"), 1)) == [("text",)]


def test_snli_rows_never_quote_and_vary_in_length(write):
    content = (
        "sentence1_binary_parse\tsentence1\tsentence2\tlabel1\tlabel2\tlabel3\tgold_label\n"
        '( a )\t"Go."\tb\tneutral\tentailment\n'
        "( c )\tc\td\tneutral\tneutral\tentailment\t-\n"
    )
    assert contents(read(write("dev.tsv", content))) == [
        ('"Go."', "b", "entailment"),
        ("c", "d", "-"),
    ]


def test_damaged_rows_keep_their_places(write):
    content = b'premise,hypothesis\n\xc3\xa9\n"b,c\nd,caf\xe9\ne,f,g\nh,i\n'
    rows = read(f"{write('data.csv', content)}::encoding=utf-8")
    assert [row.line for row in rows] == [2, 3, 4, 5, 6]
    for row, cause in zip(rows, ["found 1", "quotation mark", "UTF-8", "found 3"], strict=False):
        assert cause in row.error
    assert rows[-1].texts == ("h", "i")


@pytest.mark.parametrize("word", ["naïve", "it’s", "£5"])
def test_a_file_of_two_encodings_is_not_guessed_at(write, word):
    path = write("data.csv", f"text\nplain\n{word}\n".encode() + "café\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 3: .*::encoding=utf-8"):
        read(path, 1)


def test_a_sample_that_ends_inside_a_character_is_still_utf_8(write, monkeypatch):
    monkeypatch.setattr("treewise.data.files.SAMPLE_BYTES", len("text\ncafé\nnaï".encode()) - 1)
    assert contents(read(write("data.csv", "text\ncafé\nnaïve\n"), 1)) == [("café",), ("naïve",)]


def test_windows_text_simply_opens_and_another_encoding_can_be_named(write, caplog):
    path = write("data.csv", "text\nplain\nIt doesn’t cost €5\nnaïve\n".encode("cp1252"))
    assert contents(read(path, 1)) == [("plain",), ("It doesn’t cost €5",), ("naïve",)]
    assert caplog.messages == []
    path = write("data.csv", "text\nжук\n".encode("cp1251"))
    russian = "Арендатор платит за месяц вперёд."
    assert contents(read(write("ru.csv", f"text\n{russian}\n".encode("cp1251")), 1)) == [(russian,)]
    assert contents(read(f"{path}::encoding=cp1251", 1)) == [("жук",)]
    assert "UTF-8" in read(f"{path}::encoding=utf-8", 1)[0].error


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_first_accent_may_come_late(write, encoding, pack):
    content = "text\n" + ("plain " * 1000 + "\n") * 200 + "naïve\n"
    assert read(write("data.csv", pack(content.encode(encoding))), 1)[-1].texts == ("naïve",)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_reading_that_is_given_up_leaves_its_stream_to_the_owner(write):
    with open_bytes(write("data.txt", "one\ntwo\n")) as stream:
        early, late = decode_lines(stream, "data.txt"), decode_lines(stream, "data.txt")
        assert next(early) == "one\n"
        del early
        stream.seek(0)
        assert next(late) == "one\n"
    del late


def test_a_json_array_names_its_faults(write):
    good, bad = read(write("data.json", '[{"text": "a"}, 7]'), 1)
    assert (good.texts, bad.unit, bad.line) == (("a",), "row", 2)
    with pytest.raises(InputError, match="line 2: not valid JSON"):
        read(write("data.json", '[{"text": "a"},\n{"text"'), 1)


@pytest.mark.parametrize("top", ["```json", "// exported in May"])
def test_a_line_above_the_json_is_named(write, top):
    with pytest.raises(InputError, match=f"line 1: not a JSON .* '{top}'"):
        read(write("data.json", f"{top}\n{ARRAY}"))


def test_a_nul_is_named(write):
    (row,) = read(write("data.csv", "premise,hypothesis\na\0b,c\n"))
    assert "NUL" in row.error


def test_damaged_json_rows_keep_their_places_and_ids(write):
    content = (
        '{"text": null, "id": 0}\n{"text"\n[1]\n{"other": 1}\n{"text": 7, "label": ["a", 1]}\n'
    )
    rows = read(write("data.jsonl", content), 1)
    causes = ["not text", "not valid JSON", "JSON object", "--columns"]
    assert all(cause in row.error for row, cause in zip(rows, causes, strict=False))
    assert rows[0].id == 0
    assert contents(rows[4:]) == [("7", "a", "1")]


def test_unknown_columns_must_be_named(write):
    path = write("data.csv", "was,now,verdict\na,b,same\n")
    with pytest.raises(InputError, match=r"data.csv, line 1: .*was, now, verdict.*--columns"):
        read(path)
    assert contents(read(path, columns="premise=now,hypothesis=WAS,label=verdict")) == [
        ("b", "a", "same")
    ]
    assert contents(read(f"{path}::columns=text=2,label=3", 1)) == [
        ("now", "verdict"),
        ("b", "same"),
    ]
    with pytest.raises(InputError, match="no column 'x'"):
        read(path, columns={"text": "x"})


@pytest.mark.parametrize(
    "suffix",
    [
        "::size=1",
        "::sample=2",
        "::columns=premise=a,text=b",
        "::columns=x=a",
        "::sample=1::sample=1",
        "::encoding=klingon",
        "::encoding=hex",
    ],
)
def test_faulty_file_options(suffix):
    with pytest.raises(ConfigError):
        make_source("data.csv" + suffix)


def test_plain_lines_are_texts(write):
    lines = ["Well, hello.", "Review", '"Quoted," she said.']
    assert contents(read(write("lines.txt", "\n".join(lines)), 1)) == [(line,) for line in lines]


@pytest.mark.parametrize(
    "lines",
    [
        ["Review, sign and return the form.", "If it rains, we stay home."],
        ["I liked it", "Please read, review, and sign", "Red, green, blue"],
    ],
)
def test_a_columns_name_in_a_sentence_makes_no_header(write, lines):
    assert contents(read(write("lines.txt", "\n".join(lines)), 1)) == [(line,) for line in lines]


@pytest.mark.parametrize("title", ["Review", "Review,,", "Results, March"])
def test_a_title_does_not_win_over_the_header(write, title):
    path = write("data.csv", f"{title}\ntext,label\nNice one,good\n")
    assert contents(read(path, 1)) == [("Nice one", "good")]


@pytest.mark.parametrize(
    ("content", "n_texts"),
    [
        ("1\tA lamp runs.\tIt moves.\t0\n2\tA cat sits.\tIt runs.\t1\n", 2),
        ("1,The food was fine.,neutral\n2,I hated it.,negative\n", 2),
        ("tweet\tverdict\nGreat stuff\tgood\n", 1),
    ],
)
def test_a_table_that_could_be_misread_asks_for_its_columns(write, content, n_texts):
    with pytest.raises(InputError, match="--columns"):
        read(write("data.txt", content), n_texts)


def test_numbered_columns_under_a_header(write):
    assert contents(read(write("data.csv", CSV), columns="premise=1,hypothesis=2,label=3")) == ROWS
    from_pandas = write("data.csv", ",0,1\n0,a,b\n")
    assert contents(read(from_pandas, columns="premise=0,hypothesis=1")) == [("a", "b")]


def test_an_unquoted_comma_shifts_nothing_into_an_empty_cell(write):
    (row,) = read(write("data.csv", "premise,hypothesis,label\nIf it rains, we stay.,We stay.,\n"))
    assert row.error == "expected 3 columns, found 4"


def test_rows_between_two_stray_quotes_are_refused(write):
    (row,) = read(write("data.csv", 'premise,hypothesis\n"A dog runs.,b\nc,d\nIt is 5",short\n'))
    assert "joins the rows down to line 4" in row.error


@pytest.mark.parametrize("cell", ["Well, it runs.\nIt is fast.", "It costs $1,000\na month."])
def test_a_cell_of_several_lines_may_hold_commas(write, cell):
    assert contents(read(write("data.csv", f'premise,hypothesis\n"{cell}",b\n'))) == [(cell, "b")]


@pytest.mark.parametrize("content", ['{"data": [{"text": "a"}]}', '{"text": {"0": "a"}}'])
def test_a_whole_table_in_one_object_is_named(write, content):
    (row,) = read(write("data.json", content), 1)
    assert 'orient="records"' in row.error


def test_sentiment_trees_give_named_labels_and_phrases(write):
    (row,) = read(write("train.txt", "(0 (2 8\N{NO-BREAK SPACE}1) (1 (2 too) (1 long)))\n"), 1)
    assert contents([row]) == [("8\N{NO-BREAK SPACE}1 too long", "very negative")]
    phrases = [(row.texts[0][at], *label) for at, label in row.phrases]
    assert phrases[-3:] == [("too", "neutral"), ("long", "negative"), ("too long", "negative")]


def test_conllu_sentences_pair_up(write):
    content = conllu_block("a b", label="neutral", id="p1") + conllu_block("c") + conllu_block("d")
    pair, odd = read(write("data.conllu", content))
    assert ([tree.text for tree in pair.texts], pair.label, pair.id) == (
        ["a b", "c"],
        ("neutral",),
        "p1",
    )
    assert "no partner" in odd.error


def test_trees_are_found_by_their_text_even_across_sentences(write):
    trees = write("trees.conllu", conllu_block("It rains .") + conllu_block("We stay .", [2, 0, 2]))
    path = write("data.csv", "premise,hypothesis\nIt rains. We stay.,We stay.\nIt rains.,Hi\n")
    found, missing = read(path, trees=trees)
    assert [tree.heads for tree in found.texts] == [(-1, 0, 1, 4, -1, 4), (1, -1, 1)]
    assert "trees.conllu has no tree for 'Hi'" in missing.error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "gzip"),
        (b"PK\3\4\0", "Excel workbook"),
        (b"PAR1\x15\0", "Parquet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "not a text file"),
        (b'{\n  "data": []\n}', "spans several lines"),
        (CSV.encode("utf-16")[:-1], "UTF-16"),
    ],
)
def test_unreadable_files(write, content, message):
    with pytest.raises(InputError, match=f"data.csv: .*{message}"):
        read(write("data.csv", content))


def test_a_text_that_is_not_named_is_found_by_its_usual_name(write):
    path = write("data.csv", "premise,hypo,s1,s2\na,b,c,d\n")
    assert contents(read(path, columns="hypothesis=hypo")) == [("a", "b")]
    assert contents(read(path, columns="hypothesis=s2")) == [("c", "d")]
    assert contents(read(path, columns="premise=hypo")) == [("b", "d")]
    with pytest.raises(InputError, match="add premise=NAME"):
        read(write("data.csv", "premise,other\na,b\n"), columns="hypothesis=premise")


@pytest.mark.parametrize("code", ["#N/A", "#SPILL!", "#CALC!", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_makes_its_row_faulty(write, code):
    content = f"text,label,note\n{code},a,\nb,{code},\n#YES!,c,{code}\n"
    fault = f"a cell holds the spreadsheet error {code}"
    assert contents(read(write("data.csv", content), 1)) == [fault, fault, ("#YES!", "c")]


@pytest.mark.parametrize("edge", ["|", ""])
@pytest.mark.parametrize("rule", ["---|---|---", " :-- | :-: | --: "])
def test_a_markdown_table(write, edge, rule):
    header, *rows = CSV.replace(",", " | ").splitlines()
    content = "".join(f"{edge} {line} {edge}\n" for line in (header, rule, *rows))
    assert contents(read(write("data.md", content))) == ROWS
