"""Gather a run's findings and render them."""

from collections import Counter
from dataclasses import dataclass, field

import jinja2

from spacy_stance.analysis.predictor import read_trained_on
from spacy_stance.analysis.sample import read_saved_labels
from spacy_stance.report.findings import SHARED_VALUE_SHARE, Findings, find
from spacy_stance.report.methods import methods_paragraph, percent
from spacy_stance.run.folder import REPORT_FILE, Run
from spacy_stance.run.ledger import BASES
from spacy_stance.tables.status import MEANINGS, SCORED
from spacy_stance.tables.table import shorten
from spacy_stance.tables.writing import replacing, write_json

SHARES_FILE = "shares.json"
MAX_TARGETS_SHOWN = 20
_ROWS_NAMED = 8


@dataclass
class StatusCount:
    rows: int = 0
    submissions: int = 0
    first_rows: list[int] = field(default_factory=list)


def write_report(run: Run) -> None:
    labels, trained_on = read_saved_labels(run.folder), read_trained_on(run.folder)
    findings = [
        find(run, target, comments, labels, trained_on)
        for target, comments in run.scored_by_target().items()
    ]
    write_json(run.folder / SHARES_FILE, {found.target: _shares(found) for found in findings})
    shown = findings
    if len(findings) > MAX_TARGETS_SHOWN:
        shown = sorted(findings, key=lambda found: -found.raw["submissions"].total)
        shown = shown[:MAX_TARGETS_SHOWN]

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, number="{:,}".format, shorten=shorten)
    page = environment.get_template("report.html.jinja").render(
        manifest=run.manifest,
        findings=shown,
        targets_not_shown=len(findings) - len(shown),
        statuses=_count_statuses(run),
        partly_read=sum(bool(c.detail) for c in run.comments if c.status == SCORED),
        methods=methods_paragraph(run, shown, adapted_on=len(trained_on)),
        BASES=BASES,
        MEANINGS=MEANINGS,
        SHARED_VALUE_SHARE=SHARED_VALUE_SHARE,
    )
    with replacing(run.folder / REPORT_FILE) as partial:
        partial.write_text(page, encoding="utf-8")


def _count_statuses(run: Run) -> dict[str, StatusCount]:
    present = Counter(comment.status for comment in run.comments)
    counts = {status: StatusCount() for status in MEANINGS if status in present or status == SCORED}
    for comment in run.comments:
        count = counts[comment.status]
        count.rows += 1
        count.submissions += comment.weight
        if count.rows <= _ROWS_NAMED:
            count.first_rows.append(comment.row)
    return counts


def _shares(found: Findings) -> dict[str, object]:
    corrected = found.correction.shares if found.correction else None
    return {
        basis: {
            "total": raw.total,
            "raw": raw.shares,
            "corrected": corrected and {k: v._asdict() for k, v in corrected[basis].items()},
        }
        for basis, raw in found.raw.items()
    }
