"""`python -m spacy_stance.cli.papers`, an older spelling of `python -m research.papers`."""

import sys

from spacy_stance.cli.project import run_in_checkout

if __name__ == "__main__":
    sys.exit(run_in_checkout("research.papers", sys.argv[1:]))
