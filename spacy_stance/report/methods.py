"""The methods paragraph, which says only what this run did."""

from spacy_stance.report.findings import Findings
from spacy_stance.run.folder import Run
from spacy_stance.tables.status import SCORED


def percent(share: float) -> str:
    """Never round a few to none, or most to all."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def methods_paragraph(run: Run, findings: list[Findings], adapted_on: int) -> str:
    manifest, settings = run.manifest, run.manifest["settings"]
    scored = [comment for comment in run.comments if comment.status == SCORED]
    targets = [f"“{target}”" for target in settings["targets"]]
    if settings["target_column"]:
        targets.append(f"the target in the column “{settings['target_column']}”")
    adapted = f", fine-tuned on {adapted_on:,} labelled texts" if adapted_on else ""
    sentences = [
        f"Of {len(run.comments):,} rows in {manifest['input']['name']}, {len(scored):,} held an "
        f"English comment and were classified as in favor, against or neutral toward "
        f"{' and '.join(targets)} with spacy-stance {manifest['version']} "
        f"(model “{settings['model']}”{adapted})."
    ]
    if len(scored) < len(run.comments):
        sentences.append("The other rows are left out of all shares.")
    if settings["weight_column"]:
        sentences.append(
            f"Weighted by “{settings['weight_column']}”, the classified rows stand for "
            f"{sum(comment.weight for comment in scored):,} submissions."
        )
    sentences.append(
        "In counts by distinct letter, identical texts count once, as does each campaign of "
        "near-copies (grouped by MinHash on three-word sequences), whose wordings were each "
        "classified on their own."
    )
    if "values" in manifest["models"]:
        sentences.append("Values were assigned by a second model and were not checked.")
    checked = {f.target: f.correction for f in findings if f.correction and f.correction.shares}
    for target, correction in checked.items():
        sentences.append(
            f"For “{target}”, a sample of {correction.sample_size:,} distinct texts was labelled "
            f"on a sheet that hid the model's answers; the model agreed on "
            f"{correction.agreements:,}."
        )
    if checked:
        sentences.append(
            "The sample was random, with higher chances for texts that stand for more "
            "submissions. Shares were corrected by prediction-powered inference; the 95% "
            "intervals cover the error of that sample, and take its labels as right."
        )
    if len(checked) < len(findings):
        which = "The other targets' shares" if checked else "The shares"
        sentences.append(f"{which} are raw model counts, not checked against people's labels.")
    sentences.append("Commenters chose to take part, so the results do not describe the public.")
    return " ".join(sentences)
