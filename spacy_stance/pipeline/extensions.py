"""The custom attributes that the pipes read and write."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

INPUTS = ("stance_targets", "stance_proposal", "conclusion", "conclusion_stance", "reason_list")


def read(doc: Doc, name: str) -> Any:
    """`doc._.name`, whether or not a pipe has registered it yet."""
    return doc._.get(name) if Doc.has_extension(name) else doc.user_data.get(_key(name))


def write(doc: Doc, name: str, value: Any) -> None:
    """Set `doc._.name`, whether or not a pipe has registered it yet."""
    doc.user_data[_key(name)] = value


def _key(name: str) -> Any:
    return "._.", name, None, None


def scores_name(extension: str) -> str:
    """Where a reasons pipe that writes `extension` puts the score of every reason."""
    return "reason_scores" if extension == "reasons" else f"{extension}_scores"


def register(*names: str) -> None:
    """The default is None, so that an unscored doc is told from a blank one."""
    for name in names:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


def register_span_result(name: str) -> None:
    """`span._.name` is then the doc's result for the target with the span's text."""
    if not Span.has_extension(name):
        Span.set_extension(name, getter=partial(_result_for_span, name))


def _result_for_span(name: str, span: Span) -> dict[str, Any] | None:
    return (read(span.doc, name) or {}).get(span.text)
