"""What the report says about one target."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from spacy_stance.analysis.correction import Correction
from spacy_stance.analysis.shares import Shares
from spacy_stance.labels import SIDES
from spacy_stance.report.quotations import Quotation, quote, telling_quotations
from spacy_stance.report.values import Value, compare_values
from spacy_stance.run.ledger import Ledger, Tally, Wording
from spacy_stance.run.rows import PERSON

MAX_GROUPS = 25
_LISTED = 10


class Campaign(NamedTuple):
    """A form letter and its edited copies."""

    number: int
    wordings: int
    tally: Tally
    letter: Quotation
    # The most common wording that is on another side.
    dissent: Quotation | None


@dataclass
class Findings:
    """One target's section of the report."""

    target: str
    raw: dict[str, Tally]
    correction: Correction | None
    # The number of distinct texts whose stance is the model's, learned, or a person's.
    sources: Counter[str]
    # By column, then group, then basis.
    groups: dict[str, list[tuple[str, dict[str, Tally]]]]
    values: list[Value]
    quotations: dict[str, list[Quotation]]
    campaigns: list[Campaign]
    campaign_count: int
    least_certain: list[Quotation]


def find(ledger: Ledger, target: str, by: list[str], shares: Shares) -> Findings:
    """Each part goes through the wordings anew, so that none needs them all in memory."""
    campaigns: dict[int, list[Wording]] = defaultdict(list)
    sources: Counter[str] = Counter()
    for wording in ledger.wordings(target):
        sources[wording.answer.source] += 1
        if wording.campaign is not None:
            campaigns[wording.campaign].append(wording)
    unlabelled = (w for w in ledger.wordings(target) if w.answer.source != PERSON)
    least_certain = heapq.nsmallest(_LISTED, unlabelled, lambda w: w.answer.confidence)
    return Findings(
        target=target,
        raw=shares.raw,
        correction=shares.correction,
        sources=sources,
        groups={column: ledger.group_tallies(target, column, MAX_GROUPS) for column in by},
        values=compare_values(ledger.wordings(target)),
        quotations={s: telling_quotations(ledger.wordings(target), s) for s in SIDES},
        campaigns=[_campaign(number, campaigns[number]) for number in sorted(campaigns)[:_LISTED]],
        campaign_count=len(campaigns),
        least_certain=list(map(quote, least_certain)),
    )


def _campaign(number: int, wordings: list[Wording]) -> Campaign:
    ranked, tally = sorted(wordings, key=lambda wording: -wording.submissions), Tally()
    for wording in ranked:
        tally.counts[wording.answer.label] += wording.submissions
    dissent = next((quote(w) for w in ranked if w.answer.label != ranked[0].answer.label), None)
    return Campaign(number, len(ranked), tally, quote(ranked[0]), dissent)
