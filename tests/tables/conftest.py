import zipfile
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest


@pytest.fixture
def save(tmp_path):
    def save_file(content, name="in.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save_file


@pytest.fixture
def pdf():
    """Make a one-page PDF. With no text, it is like a scan."""

    def make(text):
        stream = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET" if text else ""
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R"
            "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
        body, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
        for number, content in enumerate(objects, start=1):
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        return f"{body}{index}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"

    return make


@pytest.fixture(scope="session")
def files():
    """Small invented files, each with a fault that real ones have."""
    return Path(__file__).parent / "files"


@pytest.fixture(scope="session")
def write_ods():
    def write(path, sheets, repeats=""):
        def cell(text):
            value = f'office:value-type="string" office:string-value={quoteattr(text)}'
            return f"<table:table-cell {value} {repeats}/>"

        tables = "".join(
            f'<table:table table:name="{title}">'
            + "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
            + "</table:table>"
            for title, rows in sheets.items()
        )
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table")
        )
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}"
                "</office:spreadsheet></office:body></office:document-content>",
            )
        return path

    return write
