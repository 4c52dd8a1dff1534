"""What the report says about one target."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from spacy_stance.analysis.correction import Correction, correct
from spacy_stance.labels import SIDES
from spacy_stance.report.quotations import Quotation, quote, telling_quotations
from spacy_stance.run.folder import Run
from spacy_stance.run.ledger import BASES, Tally, Wording, collect_wordings, tally
from spacy_stance.tables.comments import Comment

SHARED_VALUE_SHARE = 0.2
MAX_GROUPS = 25
_LISTED = 10


class Campaign(NamedTuple):
    number: int
    wordings: int
    tally: Tally
    letter: Quotation
    # The most common wording that the model puts on another side.
    dissent: Quotation | None


class Value(NamedTuple):
    name: str
    favor: float
    against: float


@dataclass
class Findings:
    target: str
    raw: dict[str, Tally]
    correction: Correction | None
    # By column, then group, then basis.
    groups: dict[str, list[tuple[str, dict[str, Tally]]]]
    values: list[Value]
    quotations: dict[str, list[Quotation]]
    campaigns: list[Campaign]
    campaign_count: int
    least_certain: list[Quotation]


def find(
    run: Run,
    target: str,
    comments: list[Comment],
    labels: dict[str, str],
    trained_on: dict[str, str],
) -> Findings:
    wordings = collect_wordings(comments, target, run.scores)
    is_labelled = any(wording.id in labels for wording in wordings)
    campaigns: dict[int, list[Wording]] = defaultdict(list)
    for wording in wordings:
        if wording.campaign is not None:
            campaigns[wording.campaign].append(wording)
    return Findings(
        target=target,
        raw=_tallies(wordings),
        correction=correct(wordings, labels, trained_on) if is_labelled else None,
        groups={
            column: [
                (name, _tallies(collect_wordings(members, target, run.scores)))
                for name, members in _groups(comments, position)
            ]
            for position, column in enumerate(run.manifest["by"])
        },
        values=_values(wordings),
        quotations={side: telling_quotations(wordings, side) for side in SIDES},
        campaigns=[_campaign(number, campaigns[number]) for number in sorted(campaigns)[:_LISTED]],
        campaign_count=len(campaigns),
        least_certain=[
            quote(wording) for wording in heapq.nsmallest(_LISTED, wordings, lambda w: w.confidence)
        ],
    )


def _tallies(wordings: list[Wording]) -> dict[str, Tally]:
    return {basis: tally(wordings, basis) for basis in BASES}


def _groups(comments: list[Comment], position: int) -> list[tuple[str, list[Comment]]]:
    by_name: dict[str, list[Comment]] = defaultdict(list)
    for comment in comments:
        by_name[comment.groups[position].casefold()].append(comment)
    ranked = sorted(by_name.values(), key=lambda members: -sum(c.weight for c in members))
    groups = [(members[0].groups[position] or "(blank)", members) for members in ranked]
    if len(groups) > MAX_GROUPS:
        rest = [comment for members in ranked[MAX_GROUPS - 1 :] for comment in members]
        groups[MAX_GROUPS - 1 :] = [(f"({len(groups) - MAX_GROUPS + 1:,} others)", rest)]
    return groups


def _values(wordings: list[Wording]) -> list[Value]:
    """Count by distinct letter, so that one campaign does not speak for its whole side."""
    letters: dict[str, float] = defaultdict(float)
    appeals: dict[tuple[str, str], float] = defaultdict(float)
    for wording in wordings:
        letters[wording.score.label] += wording.letters
        for name in wording.score.values:
            appeals[name, wording.score.label] += wording.letters
    names = dict.fromkeys(name for name, side in appeals if side in SIDES)
    values = [
        Value(name, *(appeals[name, side] / (letters[side] or 1) for side in SIDES))
        for name in names
    ]
    return sorted(values, key=lambda value: -max(value.favor, value.against))


def _campaign(number: int, wordings: list[Wording]) -> Campaign:
    ranked = sorted(wordings, key=lambda wording: -wording.submissions)
    dissent = next((quote(w) for w in ranked if w.score.label != ranked[0].score.label), None)
    return Campaign(number, len(ranked), tally(ranked, "submissions"), quote(ranked[0]), dissent)
