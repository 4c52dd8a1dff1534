"""report.html: one file that needs no network and runs no script."""

from spacy_stance.report.page import write_report

__all__ = ["write_report"]
