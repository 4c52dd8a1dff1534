"""What the page can ask and do."""

import io
import json
import tempfile
import zlib
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, current_app, request, send_file

from spacy_stance.errors import ConflictError, InputError
from spacy_stance.review.desk import Desk

_DEFAULT_MARGIN = 0.05
_MAX_PAGE = 10**7


def routes(desk: Desk) -> Blueprint:
    """Reading is by GET, and every change is a POST with JSON."""
    page = Blueprint("page", __name__)

    def review() -> Any:
        if desk.review is None:
            abort(503, "The run is still being read.")
        desk.note_use()
        return desk.review

    def labelling(asked: Any) -> dict[str, Any]:
        margin = request.args.get("margin", _DEFAULT_MARGIN, type=float)
        if not 0.001 <= margin <= 0.5:
            raise InputError("A margin must lie between 0.1 and 50 points.")
        return review().next_to_label(asked.get("target", ""), asked.get("coder", ""), margin)

    def codebook_mark() -> int:
        return zlib.crc32(json.dumps([vars(one) for one in review().codebook or ()]).encode())

    @page.get("/")
    def index() -> Response:
        return current_app.send_static_file("index.html")

    @page.get("/report.html")
    def report() -> Response:
        response = send_file(io.BytesIO(desk.run.report_path.read_bytes()), "text/html")
        response.headers["Content-Security-Policy"] = (
            "default-src 'none'; style-src 'unsafe-inline'"
        )
        return response

    @page.get("/api/status")
    def status() -> dict[str, Any]:
        return desk.status() | {
            "title": desk.title,
            "proposal": desk.manifest["settings"]["proposal"],
            "targets": desk.review.targets if desk.review else [],
        }

    @page.get("/api/summary")
    def summary() -> dict[str, Any]:
        return review().summary(request.args.get("target", "")) | {"mark": codebook_mark()}

    @page.get("/api/next")
    def next_to_label() -> dict[str, Any]:
        return labelling(request.args)

    @page.post("/api/label")
    def label() -> dict[str, Any]:
        sent = _sent("id", "coder", "target", optional=("label", "previous", "note"))
        review().label(sent["id"], sent["coder"], sent["label"], sent["previous"], sent["note"])
        return labelling(sent)

    @page.get("/api/comments")
    def comments() -> dict[str, Any]:
        number = min(max(request.args.get("page", 0, type=int), 0), _MAX_PAGE)
        return review().search(request.args.to_dict(), number)

    @page.get("/comments.csv")
    def download() -> Response:
        with tempfile.TemporaryDirectory() as folder:
            review().write_found(request.args.to_dict(), path := Path(folder, "comments.csv"))
            content = io.BytesIO(path.read_bytes())
        return send_file(content, "text/csv", as_attachment=True, download_name=path.name)

    @page.post("/api/correct")
    def correct() -> dict[str, Any]:
        sent = _sent("id", "coder", "previous", optional=("label",))
        review().correct(sent["id"], sent["coder"], sent["label"], sent["previous"])
        return {}

    @page.post("/api/quote")
    def quote() -> dict[str, Any]:
        sent = _sent("id", optional=("choice",))
        review().choose_quote(sent["id"], sent["choice"])
        return {}

    @page.get("/api/coders")
    def coders() -> dict[str, Any]:
        return review().coding()

    @page.post("/api/learn")
    def learn() -> dict[str, Any]:
        desk.start("Learning from the labels", lambda: _learned(desk.run.learn([])))
        return {}

    @page.post("/api/reasons")
    def reasons() -> dict[str, Any]:
        sent = _sent("target")
        if not isinstance(own := sent.get("reasons"), list) or not all(
            isinstance(r, dict) for r in own
        ):
            raise InputError("`reasons` must be a list of objects.")
        if sent.get("mark") != codebook_mark():
            raise ConflictError(
                "The reasons were changed elsewhere since this list was shown. Copy what you need, "
                "then discard your changes to see the new ones."
            )
        others = [
            {
                **one.notes,
                "target": one.target,
                "side": one.side,
                "reason": one.text,
                "also": one.also,
            }
            for one in review().codebook or ()
            if one.target != sent["target"]
        ]
        codebook = [*others, *({**one, "target": sent["target"]} for one in own)]

        def recount() -> str:
            desk.run.recount(codebook, desk.progress)
            return "The reasons are counted anew."

        desk.start("Counting the reasons", recount)
        return {}

    return page


def _sent(*required: str, optional: tuple[str, ...] = ()) -> dict[str, Any]:
    """The request's JSON, in which these fields are texts. An optional one may be null."""
    try:
        sent = request.get_json()
    except RecursionError:
        sent = None
    if not isinstance(sent, dict):
        raise InputError("The request must be a JSON object.")
    sent = dict.fromkeys(optional) | sent
    for name in (*required, *(name for name in optional if sent[name] is not None)):
        if not isinstance(sent.get(name), str):
            raise InputError(f"The request needs a text for `{name}`.")
        sent[name] = str(sent[name]).encode(errors="replace").decode()
    return sent


def _learned(outcomes: dict[str, Any]) -> str:
    sentences = []
    for target, own in outcomes.items():
        if own.before is not None:
            toward = f"Toward “{target}”: " * (len(outcomes) > 1)
            scores = f"cross-validated F1 {own.before:.2f} before and {own.after:.2f} after"
            sentences.append(
                f"{toward}Learning helped ({scores}). Texts with a new stance: {own.changed:,}."
                if own.gained
                else f"{toward}No gain beyond luck ({scores}), so other texts keep their stance."
            )
    return " ".join(sentences)
