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
