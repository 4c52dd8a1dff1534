"""`python -m research`: the steps of project.yml."""

from research.steps import app

app(prog_name="python -m research")
