"""`analyze` on all of Boulder's comments, beside the city staff's own count and themes.

Run `spacy project run fetch` first. The run is kept in `metrics/`, and carries on after a stop.
"""

from collections import Counter
from pathlib import Path

import checkout  # noqa: F401
import typer
from consultations import QUESTIONS

from research.evaluation import hardware
from research.packaging import markdown_table
from spacy_stance import analyze
from spacy_stance.labels import STANCES

THEMES, MIN_LETTERS = 6, 30
_REACTIONS = {"positive": "favor", "negative": "against"}


def main(
    preset: str = "accurate", data: Path = Path("assets/data"), kept: Path = Path("metrics")
) -> None:
    """Print the shares, and for each theme the found reason whose rows have it most often."""
    run = analyze(
        data / "boulder/correspondence.ods",
        sheet="all correspondence",
        text_column="Full Comment",
        proposal=QUESTIONS["boulder"].proposals[0],
        preset=preset,
        values=False,
        evidence=False,
        output=kept / f"boulder-{preset}",
    )
    rows = run.to_pandas().query("status == 'scored'")
    staff = rows["Reaction"].str.strip().str.lower().map(_REACTIONS).fillna("neutral")
    counts = {"The staff": staff, f"`{preset}`": rows["stance"]}
    lines = ([who, *(f"{(own == s).mean():.1%}" for s in STANCES)] for who, own in counts.items())
    print(markdown_table([f"{len(rows):,} scored rows", *STANCES], lines))
    print(f"\nThe same stance on {(staff == rows['stance']).mean():.1%} of them.\n")

    themes = [rows[column].str.strip().str.lower() for column in ("Primary", "Secondary")]
    given = {
        line["reason"]: rows["reasons"].map(
            lambda cell, own=line["reason"]: own in cell.split(" | ")
        )
        for line in run.reasons()
        if line["letters"] >= MIN_LETTERS
    }
    table = []
    for theme, _ in Counter(name for own in themes for name in own if name).most_common(THEMES):
        has = (themes[0] == theme) | (themes[1] == theme)
        reason = max(given, key=lambda own: has[given[own]].mean())
        shares = (f"{share:.0%}" for share in (has.mean(), has[given[reason]].mean()))
        table.append([theme, *shares, reason])
    header = ["Theme", "Of all rows", "Of the reason's rows", "The reason that goes with it most"]
    print(markdown_table(header, table), hardware(), sep="\n\n")


if __name__ == "__main__":
    typer.run(main)
