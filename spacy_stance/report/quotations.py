"""Choose comments to quote, and cut them around their evidence."""

from typing import NamedTuple

from spacy_stance.run.ledger import Wording
from spacy_stance.tables.table import shorten

QUOTATIONS_PER_SIDE = 4
_CONTEXT = 160
_LONGEST_EVIDENCE = 500
_WORDS_TO_GIVE_A_REASON = 12


class Quotation(NamedTuple):
    before: str
    evidence: str
    after: str
    wording: Wording


def quote(wording: Wording) -> Quotation:
    text = wording.text
    if not wording.score.evidence:
        return Quotation(shorten(text, 2 * _CONTEXT), "", "", wording)
    start, end = wording.score.evidence
    before = text[:start]
    if start > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    evidence = shorten(text[start:end], _LONGEST_EVIDENCE)
    return Quotation(before, evidence, shorten(text[end:], _CONTEXT), wording)


def telling_quotations(wordings: list[Wording], side: str) -> list[Quotation]:
    """Take a side's clearest comments that give a reason, each from another letter and value."""
    ranked = sorted(
        (wording for wording in wordings if wording.score.label == side),
        key=lambda w: (w.text.count(" ") + 1 < _WORDS_TO_GIVE_A_REASON, -w.confidence),
    )
    by_letter: dict[int | str, Wording] = {}
    for wording in ranked:
        by_letter.setdefault(wording.campaign or wording.id, wording)
    clearest = list(by_letter.values())[: 3 * QUOTATIONS_PER_SIDE]
    by_value: dict[tuple[str, ...], Wording] = {}
    for wording in clearest:
        by_value.setdefault(tuple(wording.score.values[:1]), wording)
    chosen = {wording.id: wording for wording in (*by_value.values(), *clearest)}
    return [quote(wording) for wording in list(chosen.values())[:QUOTATIONS_PER_SIDE]]
