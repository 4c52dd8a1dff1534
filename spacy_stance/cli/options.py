"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_stance.presets import DEFAULT_PRESET, STANCE_PRESETS

File = Annotated[
    Path,
    Argument(help="A CSV, TSV, XLSX, JSON Lines or Parquet file, or a folder of TXT, DOCX, PDF."),
]
RunFolder = Annotated[Path, Argument(help="A folder that `analyze` wrote.")]
Targets = Annotated[
    list[str] | None,
    Option(
        "--target", metavar="<str>", help="What the stance is toward: a phrase, claim or question."
    ),
]
TargetColumn = Annotated[str | None, Option(help="A column with each row's own target.")]
TextColumn = Annotated[str | None, Option(help="The column of comments, if it is not evident.")]
WeightColumn = Annotated[
    str | None,
    Option(help="How many submissions each row stands for. [default: Duplicate Comments]"),
]
LabelColumn = Annotated[str | None, Option(help="The column of labels, if it is not evident.")]
Labels = Annotated[
    Path | None, Option(help="The labelled sheet of a run. [default: RUN/sample.csv]")
]
Attachments = Annotated[Path | None, Option(help="A folder of downloaded attachments.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]
Encoding = Annotated[str | None, Option(help="For text that is not Unicode or Windows-1252.")]
Preset = Annotated[
    str | None, Option(help=f"{' or '.join(STANCE_PRESETS)}. [default: {DEFAULT_PRESET}]")
]
Model = Annotated[Path | None, Option(help="A saved pipeline, such as one from `adapt`.")]
NoValues = Annotated[bool, Option("--no-values", help="Leave out the values model.")]
