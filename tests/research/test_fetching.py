import hashlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import srsly

from research.fetching import fetch_assets
from spacy_stance.errors import InputError

CONTENT = b"text,label\n"


@pytest.fixture
def served(tmp_path):
    """A folder with one file, and its address on loopback."""
    folder = tmp_path / "served"
    (folder / "set").mkdir(parents=True)
    (folder / "set/a.csv").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=["download", "mirror"])
def fetch(request, served, tmp_path):
    folder, address = served

    def fetch(name="set/a.csv", content=CONTENT):
        dest, checksum = tmp_path / "data" / name, hashlib.sha256(content).hexdigest()
        asset = {"dest": str(dest), "url": f"{address}/{name}", "sha256": checksum}
        fetch_assets([asset], tmp_path / "data", folder if request.param == "mirror" else None)
        return dest

    return fetch


def test_a_file_is_fetched_once_and_verified_every_time(fetch, served):
    dest = fetch()
    assert dest.read_bytes() == CONTENT
    (served[0] / "set/a.csv").unlink()
    fetch()
    dest.write_bytes(b"edited")
    with pytest.raises(InputError, match="failed its checksum.*Delete it"):
        fetch()
    assert dest.read_bytes() == b"edited"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"content": b"other"}, "failed its checksum"), ({"name": "set/b.csv"}, "Could not fetch")],
)
def test_a_failure_is_an_error_and_leaves_no_file(fetch, arguments, message, tmp_path):
    with pytest.raises(InputError, match=f"{message}.*`mirror`"):
        fetch(**arguments)
    assert list((tmp_path / "data/set").iterdir()) == []


def test_every_asset_is_pinned_to_a_commit_and_a_checksum():
    assets = srsly.read_yaml(Path(__file__).parents[2] / "project.yml")["assets"]
    assert assets
    for asset in assets:
        assert re.search("/[0-9a-f]{40}/", asset["url"])
        assert re.fullmatch("[0-9a-f]{64}", asset["sha256"])
