"""quotes.json: the texts that an analyst wants quoted, or never quoted."""

import json
from pathlib import Path

from spacy_stance.run.damage import reading

PICKED, EXCLUDED = "picked", "excluded"


def read_quote_choices(path: Path) -> dict[str, str]:
    """`PICKED` or `EXCLUDED` by the ID of a text, so that a choice holds for its copies too."""
    with reading(path, "Restore it from a copy, or delete it and choose the quotes again."):
        choices = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        if not set(choices.values()) <= {PICKED, EXCLUDED}:
            raise ValueError("not a choice")
        return choices
