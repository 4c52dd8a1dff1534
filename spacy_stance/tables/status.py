"""Why a row is, or is not, scored."""

import re

from spacy_stance.limits import MAX_TEXT_CHARACTERS
from spacy_stance.tables.language import is_foreign
from spacy_stance.tables.table import Table, fold

SCORED = "scored"
MEANINGS = {
    SCORED: "read by the model",
    "empty": "blank, or a placeholder such as N/A",
    "not_a_comment": "an agency document, a survey preview, or a cell with no words",
    "withdrawn": "marked as withdrawn",
    "attachment_only": "points to an attachment that was not read",
    "unreadable": "a damaged, scanned or unsupported file",
    "too_long": f"over {MAX_TEXT_CHARACTERS:,} characters",
    "not_english": "in another language",
    "no_target": "its target cell is blank or too long",
}

_PLACEHOLDERS = {"na", "nan", "nil", "none", "null", "nocomment", "nocomments", "notapplicable"}
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_LETTER = re.compile(r"[^\W\d_]")
_ATTACHED = re.compile(r"\b(?:attach|enclos|upload)\w*", re.IGNORECASE)
_COVER_WORDS = (
    "a above and are as at below comment comments consideration copy detail details doc docx "
    "document documents file files find for from full have here herewith i in is it letter "
    "letters my of our pdf please read refer regards response review s see statement submission "
    "submitted thank thanks the this to we you your"
)
_SENDER = re.compile(
    r"\b(?:from|of|by) (?:the )?[A-Z][\w&'’-]*(?:,? (?:of |and |& )?[A-Z][\w&'’-]*)*"
)
_SIDE = re.compile(r"support|oppos|against|favou?r|object|reject|approv|urg", re.IGNORECASE)
_AGENCY_DOCUMENTS = {"notice", "other", "proposedrule", "rule", "supportingrelatedmaterial"}
_QUALTRICS_TESTS = {"spam", "surveypreview", "surveytest"}


def text_status(text: str) -> str:
    """Judge a cleaned text by its content alone."""
    if len(text) > MAX_TEXT_CHARACTERS:
        return "too_long"
    if not text.strip("-–—._ ") or (len(text) < 20 and fold(text) in _PLACEHOLDERS):
        return "empty"
    words = _LINK.sub(" ", text)
    if not _LETTER.search(words):
        return "not_a_comment"
    if _is_cover_note(words):
        return "attachment_only"
    return "not_english" if is_foreign(words) else SCORED


def _is_cover_note(text: str) -> bool:
    """A bare "see attached" says nothing; "I object, see attached" does."""
    if len(text) > 250 or not _ATTACHED.search(text) or _SIDE.search(text):
        return False
    rest = _ATTACHED.sub(" ", _SENDER.sub(" ", text.replace("on behalf of", "from")))
    return set(re.findall(r"[^\W\d_]+", rest.lower())) <= set(_COVER_WORDS.split())


def marked_statuses(table: Table) -> dict[int, str]:
    """Find the rows that the export itself marks as withdrawn or as no comment."""
    rules = []
    if table.find({"docketid", "documentid"}):
        rules.append((table.find({"documenttype"}), _AGENCY_DOCUMENTS, "not_a_comment"))
    if table.find({"responseid"}):
        rules.append((table.find({"status"}), _QUALTRICS_TESTS, "not_a_comment"))
    yes = {"1", "t", "true", "withdrawn", "x", "y", "yes"}
    rules.append((table.find({"iswithdrawn", "withdrawn"}), yes, "withdrawn"))
    return {
        index: status
        for columns, marks, status in rules
        for column in columns
        for index, row in enumerate(table.rows)
        if fold(row[column]) in marks
    }
