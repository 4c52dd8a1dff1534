import datetime
import sys
import zipfile

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from spacy_stance.errors import InputError
from spacy_stance.tables import sizes
from spacy_stance.tables.reading import read_table


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_excel_cells_are_read_as_shown(tmp_path):
    path = tmp_path / "in.XLSX"
    rows = [["Survey"], [], ["id", "day", "comment"], [7, datetime.date(2026, 3, 2), "=1+1 is it"]]
    book = workbook(path, About=[["Read me"]], Data=[*rows, ["900006123456789012", None, 2.0]])
    book["Data"]["A4"].number_format = "000"
    book.save(path)
    assert read_table(path).rows == [
        ["007", "2026-03-02", "=1+1 is it"],
        ["900006123456789012", "", "2"],
    ]


def test_two_sheets_of_comments_need_a_choice(tmp_path):
    workbook(tmp_path / "in.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]])
    with pytest.raises(InputError, match=r"'May', 'June'\. Choose one with --sheet"):
        read_table(tmp_path / "in.xlsx")
    assert read_table(tmp_path / "in.xlsx", sheet="june").rows == [["b"]]


def test_json_lines(save):
    lines = '{"id": 900006123456789012, "a": {"text": "x\u2028y"}}\r\r{"id": 1.10, "b": "\\ud83d"}'
    table = read_table(save(lines, "in.jsonl"))
    assert table.columns == ["id", "a.text", "b"]
    assert table.rows == [["900006123456789012", "x\u2028y", ""], ["1.10", "", "?"]]


def test_parquet(tmp_path):
    columns = {"id": [900006123456789012, None], "text": ["a", "b"]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "in.parquet")
    assert read_table(tmp_path / "in.parquet").rows == [["900006123456789012", "a"], ["", "b"]]


def test_a_folder_accounts_for_every_file(tmp_path, save, pdf):
    document = docx.Document()
    document.add_paragraph("Dear board")
    document.add_table(1, 1).cell(0, 0).text = "Keep it"
    document.save(tmp_path / "a.docx")
    save(pdf("Scrap it"), "b.PDF")
    save(pdf(""), "c.pdf")
    save("not a zip", "d.docx")
    save("picture", "e.png")
    save("Café".encode("cp1252"), "more/f.txt")
    save("hidden", ".DS_Store")
    table = read_table(tmp_path)
    assert dict(table.rows) == {
        "a.docx": "Dear board\nKeep it",
        "b.PDF": "Scrap it",
        "c.pdf": "",
        "d.docx": "",
        "e.png": "",
        "more/f.txt": "Café",
    }
    assert list(table.unreadable) == [2, 3, 4]
    assert "OCR" in table.unreadable[2]


def test_a_missing_extra_stops_the_run(tmp_path, save, monkeypatch):
    save("", "a.pdf")
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(InputError, match=r"\[documents\]"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.xlsx", "id,text", "not really a .xlsx"),
        ("in.parquet", "id,text", "not really a .parquet"),
        ("in.pages", "", "not a type that can be read"),
        ("in.xls", "id,text", "not really a .xls"),
        ("in.ods", "id,text", "not really a .ods"),
        ("in.csv.gz", "id,text", "not really a .gz"),
        ("in.mbox", "id,text", "not a mailbox"),
        ("in.json", '[{"a": 1},\n{"a"', "line 2: not JSON"),
        ("in.json", '{"a":' * 30 + "1" + "}" * 30, "nested more than 20"),
        ("in.jsonl", '{"a": 1}\n[1]', "line 2: not JSON Lines"),
        ("in.jsonl", '{"a":' * 30 + "1" + "}" * 30, "nested more than 20"),
        pytest.param("in.jsonl", "[" * 100_000, "nested more than 20", id="very deep"),
    ],
)
def test_damaged_files_are_named(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(content, name))


def test_file_and_cell_limits(save, monkeypatch):
    path = save("id,text\n1," + "x" * (sizes.MAX_CELL_CHARACTERS + 1))
    with pytest.raises(InputError, match="10,000,000"):
        read_table(path)
    monkeypatch.setattr(sizes, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="bytes, and the limit is 1,000"):
        read_table(path)


def test_unpacked_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(tmp_path / "in.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 200_000)
    repeated = pyarrow.table({"text": ["x" * 1000] * 1000})
    pyarrow.parquet.write_table(repeated, tmp_path / "in.parquet")
    for name in ("in.xlsx", "in.parquet"):
        with pytest.raises(InputError, match="bytes when unpacked"):
            read_table(tmp_path / name)
