import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_stance.errors import InputError
from spacy_stance.tables.reading import read_table

HEADER = ["ID", "Ward", "Why do you say that?"]
ROWS = [
    ["007", "North", 'The café is quieter; keep it, "warts and all".\n\nThanks'],
    ["900006123456789012", "", "It’s a £15 tax, plain and simple, on work"],
]


def dump(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "above",
    [[], [["Toll survey, spring"], []], [["Toll", "", ""], ["Exported", "today", ""], [""] * 3]],
)
def test_every_spelling_gives_the_clean_table(save, separator, encoding, above):
    grid = [*above, HEADER, ROWS[0], [], ["", "", ""], ROWS[1]]
    table = read_table(save(dump(grid, delimiter=separator).encode(encoding)))
    assert (table.columns, table.rows) == (HEADER, ROWS)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text('ab ,;|\t"\n\r\x0c\u2028é', max_size=12), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
)
def test_cells_come_back_as_written(tmp_path_factory, texts, separator):
    rows = [[str(number), text] for number, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(dump([["id", "comment"], *rows], delimiter=separator).encode())
    assert read_table(path).rows == rows


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("comment\nYes, do\nNo, never\n", ["comment"], [["Yes, do"], ["No, never"]]),
        ("Why?\nYes, do\nNo\nMaybe\n", ["Why?"], [["Yes, do"], ["No"], ["Maybe"]]),
        ("Why?\nYes, do\nNo, never\n", ["Why?"], [["Yes, do"], ["No, never"]]),
        ("Toll,May\nid,text\n1,Fine\n", ["id", "text"], [["1", "Fine"]]),
        ("a,Why?\n,Open-Ended Response\n1,Fine\n", ["a", "Why?"], [["1", "Fine"]]),
        ("Toll survey\n\ncomment\nFine\n", ["comment"], [["Fine"]]),
        ("Comments\nid,text\n1,Fine\n", ["id", "text"], [["1", "Fine"]]),
        ("```csv\nid,text\n1,a\n```\n", ["id", "text"], [["1", "a"]]),
        ("I am safe,Q2\nNo,a\nNo,b\n", ["I am safe", "Q2"], [["No", "a"], ["No", "b"]]),
        ("sep=;\nid;text\n1;a, b\n", ["id", "text"], [["1", "a, b"]]),
        ('id, text\n1, "a, b"\n', ["id", "text"], [["1", "a, b"]]),
        ("id,text\r1,a\r2\r", ["id", "text"], [["1", "a"], ["2", ""]]),
        (",text,,\n0,a,,\n", ["column 1", "text"], [["0", "a"]]),
        (",Why?\n0,a\n1,b\n", ["column 1", "Why?"], [["0", "a"], ["1", "b"]]),
        (",Why?\nann,Fine\nbo,Bad\n", ["column 1", "Why?"], [["ann", "Fine"], ["bo", "Bad"]]),
        ("text,Text\na,b\n", ["text", "Text 2"], [["a", "b"]]),
        ("id,text\n1,a\nid,text\n2,b\n", ["id", "text"], [["1", "a"], ["2", "b"]]),
        ('id\ttext\n1\t"Fair" it is not\n', ["id", "text"], [["1", '"Fair" it is not']]),
    ],
)
def test_files_as_people_type_them(save, content, columns, rows):
    table = read_table(save(content))
    assert (table.columns, table.rows) == (columns, rows)


@pytest.mark.parametrize("import_ids", [[['{"ImportId":"_recordId"}', '{"ImportId":"QID1"}']], []])
def test_qualtrics_header_rows(save, import_ids):
    grid = [["ResponseId", "Q1"], ["Response ID", "Your view?"], *import_ids, ["R_1", "Fine"]]
    table = read_table(save(dump(grid)))
    assert table.rows == [["R_1", "Fine"]]
    assert table.index("your view") == table.index("q1") == 1


def test_another_encoding_can_be_named(save):
    assert read_table(save("text\nŁódź".encode("cp1250")), encoding="cp1250").rows == [["Łódź"]]
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read_table(save(b"text\ncaf\xe9"), encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,text\n", "no rows below a header"),
        ('id,text\n1,"never closed\n2,swallowed\n', "line 2: a quoted cell does not end"),
        ("id,text\n1,fine\n2,good, really\n", "line 3: 3 cells under a header of 2"),
        ("1,Keep the ferry\n2,Scrap it\n", "no header"),
        ("Keep the ferry running.\nScrap it.\n", "no header"),
        ("id,text\n1,a\n".encode("utf-16-le"), "--encoding"),
    ],
)
def test_ambiguous_files_are_refused_with_the_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(content))
