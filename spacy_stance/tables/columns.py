"""Tell which column holds the comments."""

from itertools import islice

from spacy_stance.errors import InputError
from spacy_stance.tables.table import Table

_TEXT_NAMES = (
    "answer body comment commentbody comments commenttext content feedback freetext fulltext "
    "message opinion post response responses responsetext submission text tweet verbatim"
)
TEXT_NAMES = frozenset(_TEXT_NAMES.split())
_CELLS_SAMPLED = 500


def choose_text_column(table: Table, name: str | None, exclude: set[int]) -> int:
    """Take the named column, else the evident one. Never guess between two."""
    if name is not None:
        return table.index(name)
    free = [i for i in range(len(table.columns)) if i not in exclude]
    prose = [i for i in free if _is_prose(table, i)]
    named = [i for i in table.find(TEXT_NAMES) if i in free]
    # A "Response" column of yes and no, beside a column of prose, is not evident.
    candidates = [i for i in named if i in prose] or sorted({*named, *prose}) or free
    if len(candidates) == 1:
        return candidates[0]
    raise InputError(
        "Say which column holds the comments with --text-column. "
        f"The candidates: {table.describe(candidates or None)}."
    )


def _is_prose(table: Table, column: int) -> bool:
    filled = (row[column][:500] for row in table.rows if row[column].strip())
    cells = list(islice(filled, _CELLS_SAMPLED))
    text = "".join(cells)
    letters = sum(map(str.isalpha, text))
    wordy = text.count(" ") >= 2 * len(cells) or not text.isascii()
    return bool(cells) and wordy and letters >= 20 * len(cells) and letters > 0.6 * len(text)
