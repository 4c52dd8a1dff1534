"""Tell, offline, when a text is clearly not English."""

import functools
import re
from typing import Any

_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]")
# English, its close kin (Nigerian Pidgin, Scots), Latin ("status quo") and "no language".
_NOT_FOREIGN = {"en", "pcm", "sco", "la", "zxx"}
_PIECE = 400


def is_foreign(text: str) -> bool:
    """Doubt counts as English, since a few words rarely show their language."""
    if len(text) > 3 * _PIECE:
        middle = len(text) // 2
        text = " ".join([text[:_PIECE], text[middle : middle + _PIECE], text[-_PIECE:]])
    if not text.isascii() and 2 * len(_LATIN_LETTER.findall(text)) < sum(map(str.isalpha, text)):
        return True
    if len(text.split()) < 2:
        return False
    # Capitals throughout would hide the words from a model of character sequences.
    ranking = _identifier().rank(text.lower())
    language, probability = ranking[0]
    english = dict(ranking)["en"]
    sure = english < 1e-4 or (english < 0.01 and probability > 0.5)
    return language not in _NOT_FOREIGN and sure


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
