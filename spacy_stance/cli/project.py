"""`python -m spacy_stance.cli.project`, an older spelling that forwards.

`tune` is now `spacy-stance tune`. The other steps are `python -m research`, which is part of a
checkout and not of the package, and so runs in a process of its own.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from spacy_stance.cli.terminal import say


def run_in_checkout(module: str, arguments: Sequence[str]) -> int:
    """Run a module of the checkout that we are in, or were installed from. Returns its status."""
    for folder in (Path.cwd(), Path(__file__).resolve().parents[2]):
        if (folder / "research/steps.py").is_file() and (folder / "spacy_stance").is_dir():
            path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
            # -P keeps someone else's `research` in the working directory from being run.
            command = [sys.executable, "-P", "-m", module, *arguments]
            return subprocess.call(command, env={**os.environ, "PYTHONPATH": path})
    say(
        f"Error: This command is now `python -m {module}`, which is not part of the installed "
        "package. Run it in a checkout of the spacy-stance repository.",
        err=True,
    )
    return 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["tune"]:
        from spacy_stance.cli.main import app

        sys.exit(app())
    sys.exit(run_in_checkout("research", sys.argv[1:]))
