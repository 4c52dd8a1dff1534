"""Gather a run's findings and render them."""

import re
from functools import cache
from typing import Any

import jinja2

from spacy_stance.analysis.shares import count_shares
from spacy_stance.analysis.wording import describe_check, is_unsteady
from spacy_stance.labels import THE_PROPOSAL
from spacy_stance.report import values
from spacy_stance.report.findings import find
from spacy_stance.report.methods import methods_paragraph, percent
from spacy_stance.run.folder import RunFolder
from spacy_stance.run.ledger import BASES, Ledger
from spacy_stance.run.manifest import Manifest
from spacy_stance.run.shown_values import shown_values
from spacy_stance.tables.status import MEANINGS
from spacy_stance.tables.table import shorten

MAX_TARGETS_SHOWN = 20
# Control characters, and the overrides that would reverse the text after them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def write_report(run: RunFolder, manifest: Manifest, ledger: Ledger) -> None:
    """Write report.html and shares.json."""
    shares, shown = count_shares(run, ledger), list(ledger.targets)
    if len(shown) > MAX_TARGETS_SHOWN:
        shown = sorted(shown, key=lambda target: -ledger.targets[target])[:MAX_TARGETS_SHOWN]
    findings = [find(ledger, target, manifest["by"], shares[target]) for target in shown]
    learned = run.learned(manifest)
    fits = learned.fits if learned else {}
    page = _render(
        "report.html.jinja",
        manifest=manifest,
        findings=findings,
        targets_not_shown=len(shares) - len(shown),
        statuses=ledger.statuses,
        partly_read=ledger.partly_read,
        methods=methods_paragraph(manifest, ledger, findings, len(run.trained_on()), fits),
    )
    run.save_report(page, {target: own.as_plain_data() for target, own in shares.items()})


def summary_html(manifest: Manifest, shares: dict[str, Any]) -> str:
    """A few lines for a notebook, from the content of shares.json."""
    shown = dict(list(shares.items())[:MAX_TARGETS_SHOWN])
    return _render(
        "summary.html.jinja", manifest=manifest, shares=shown, more=len(shares) - len(shown)
    )


def _render(template: str, **content: Any) -> str:
    return _environment().get_template(template).render(content)


def _without_controls(shown: object) -> object:
    # What a macro returns is markup, a subclass of str, and has been through here already.
    return _CONTROL.sub(" ", shown) if type(shown) is str else shown


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("spacy_stance.report"),
        autoescape=True,
        finalize=_without_controls,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, number="{:,}".format, shorten=shorten)
    environment.globals.update(
        BASES=BASES,
        MEANINGS=MEANINGS,
        THE_PROPOSAL=THE_PROPOSAL,
        SHARED_SHARE=values.SHARED_SHARE,
        SHARED_GAP=values.SHARED_GAP,
        describe_check=describe_check,
        is_unsteady=is_unsteady,
        shown_values=shown_values,
    )
    return environment
