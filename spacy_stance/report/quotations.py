"""Choose comments to quote, and cut them around their evidence."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from spacy_stance.run.ledger import Wording
from spacy_stance.run.shown_values import shown_values
from spacy_stance.tables.table import shorten

QUOTATIONS_PER_SIDE = 4
_CONTEXT = 160
_LONGEST_EVIDENCE = 500
_WORDS_TO_GIVE_A_REASON = 12


class Quotation(NamedTuple):
    """A comment, cut to the part that a reader needs."""

    before: str
    evidence: str
    after: str
    wording: Wording


def quote(wording: Wording) -> Quotation:
    """The evidence with some words on either side, or else the opening."""
    text = wording.text
    if not wording.answer.evidence:
        return Quotation(shorten(text, 2 * _CONTEXT), "", "", wording)
    start, end = wording.answer.evidence
    before = text[:start]
    if start > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    evidence = shorten(text[start:end], _LONGEST_EVIDENCE)
    return Quotation(before, evidence, shorten(text[end:], _CONTEXT), wording)


def telling_quotations(wordings: Iterable[Wording], side: str) -> list[Quotation]:
    """A side's clearest comments that give a reason, each from another letter and value."""
    of_campaign: dict[int, Wording] = {}

    def own_letters() -> Iterable[Wording]:
        for wording in (wording for wording in wordings if wording.answer.label == side):
            if wording.campaign is None:
                yield wording
            else:
                best = of_campaign.get(wording.campaign, wording)
                of_campaign[wording.campaign] = min(best, wording, key=_rank)
        yield from of_campaign.values()

    clearest = heapq.nsmallest(3 * QUOTATIONS_PER_SIDE, own_letters(), _rank)
    by_value: dict[tuple[str, ...], Wording] = {}
    for wording in clearest:
        by_value.setdefault(tuple(shown_values(wording.answer)[:1]), wording)
    chosen = {wording.id: wording for wording in (*by_value.values(), *clearest)}
    return [quote(wording) for wording in list(chosen.values())[:QUOTATIONS_PER_SIDE]]


def _rank(wording: Wording) -> tuple[bool, float, int]:
    is_short = wording.text.count(" ") + 1 < _WORDS_TO_GIVE_A_REASON
    return is_short, -wording.answer.confidence, wording.row
