"""Opening the run folders of formats 1 and 2, whose state lay in a dozen files."""

import csv
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy_stance.errors import InputError
from spacy_stance.labels import STANCES
from spacy_stance.pipeline.predictor import Score
from spacy_stance.run import intake, judgements, reasons, scores
from spacy_stance.run.database import FORMAT_VERSION, DamagedFileError, Record
from spacy_stance.run.judgements import UNNAMED, Judgement
from spacy_stance.run.labels import teaching_labels
from spacy_stance.run.manifest import Manifest, scores_key
from spacy_stance.run.numbering import Numbers
from spacy_stance.run.questions import STANCE, Asking, Question, questions_of, text_questions
from spacy_stance.run.results import INPUT_SUFFIX, PARTS, Results
from spacy_stance.tables.comments import Comment
from spacy_stance.tables.export.writing import unescaped, write_json
from spacy_stance.tables.extras import import_extra
from spacy_stance.tables.layout.weights import parse_weight
from spacy_stance.tables.reading import checksum, read_table
from spacy_stance.tables.sizes import MAX_CELL_CHARACTERS
from spacy_stance.tables.status import SCORED
from spacy_stance.text.cleaning import clean_text, fold, text_id

_RETIRED = "before-upgrade"
_OLD_FILES = """run.json comments.jsonl scores.sqlite sentences.sqlite labels.json learned.json
    codebook.json matches.json quotes.json written.json adapted.json .choices.lock"""
_SOURCE = "an earlier release"


def has_old_files(folder: Path) -> bool:
    """Whether it is such a run, even one that has lost its run.json."""
    return (folder / "scores.sqlite").exists() or any((folder / PARTS).glob("part-*.parquet"))


def take_in_old_files(record: Record) -> None:
    """Fill a new record with whatever its folder holds. None of those files is changed."""
    folder = record.folder
    _copy_tables(record)
    _take_labels(record)
    with _reading(folder / "quotes.json", {}) as choices:
        _append(record, judgements.QUOTE, choices)
    with _reading(folder / "written.json", {}) as checksums:
        record.keep("written", {name: [digest] for name, digest in checksums.items()})
    with _reading(folder / "run.json", None) as old:
        manifest = old and _manifest(old)
    if manifest:
        _take_rows(record, manifest, old["format"])
        record.keep("manifest", manifest)
        _check_results(record)
    with _reading(folder / "codebook.json", []) as lines:
        codebook = list(map(_reason, lines))
        asked = {question.name: question for question in text_questions(record)} if codebook else {}
        for name in dict.fromkeys([*asked, *(one.target for one in codebook)]):
            question = asked.get(name) or Question(0, name, STANCE, name, None, name, "", "")
            own = Numbers(record).give(question, [r for r in codebook if r.target == name])
            reasons.save_codebook(record, question, own, _SOURCE)
    if manifest and manifest["complete"]:
        _take_learned(record, manifest)
        _take_matches(record)


def retire_old_files(record: Record) -> None:
    """Once the record is whole. A run.json of today's format keeps an older release out."""
    folder = record.folder
    for path in (folder / name for name in _OLD_FILES.split()):
        if path.exists():
            (folder / _RETIRED).mkdir(exist_ok=True)
            path.replace(folder / _RETIRED / path.name)
    if manifest := record.fact("manifest"):
        write_json(folder / "run.json", manifest)


@contextmanager
def _reading(path: Path, default: Any = ...) -> Iterator[Any]:
    """Yields a JSON file's content, if it has a `default`. Whatever fails in the block names it."""
    try:
        yield json.loads(path.read_bytes()) if default is not ... and path.exists() else default
    except (ValueError, TypeError, LookupError, AttributeError, sqlite3.DatabaseError) as error:
        if isinstance(error, DamagedFileError | sqlite3.OperationalError):
            raise
        raise DamagedFileError(
            f"{path} is damaged. Restore it from a copy, or move it away and repeat the run's "
            "`analyze` command, which keeps all that the other files hold."
        ) from error


def _reason(line: dict[str, Any]) -> reasons.Reason:
    """An analyst's column may have a name that reasons.csv has taken since."""
    notes = {reasons.note_name(name): cell for name, cell in line.get("notes", {}).items()}
    own = {
        fold(name): notes.pop(name) for name in list(notes) if fold(name) in ("definition", "topic")
    }
    return replace(reasons.Reason(**line), notes=notes, **own)


def _append(record: Record, kind: str, values: dict[str, str], coder: str = UNNAMED) -> None:
    saw_model = kind == judgements.CORRECTION
    if kind != judgements.NOTE and not set(values.values()) <= {*STANCES, "picked", "excluded"}:
        raise ValueError("not a label or a choice")
    judgements.append(
        record, [Judgement(kind, *own, coder, _SOURCE, "", saw_model) for own in values.items()]
    )


def _copy_tables(record: Record) -> None:
    for name in ("scores", "sentences"):
        if not (path := record.folder / f"{name}.sqlite").exists():
            continue
        with _reading(path), closing(sqlite3.connect(path)) as old:
            # A run that was stopped early may have the file and not the table.
            if not old.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone():
                continue
            lines = old.execute(f"SELECT * FROM {name}")
            if name == "scores":
                saved = ((model, key, Score(*json.loads(own))) for model, key, own in lines)
                scores.add_scores(record, saved)
            else:
                record.run_each("INSERT INTO sentences VALUES (?, ?, ?)", lines)


def _take_labels(record: Record) -> None:
    path, shares = record.folder / "labels.json", record.folder / "shares.json"
    if not path.exists() and shares.exists() and b'"estimate":' in shares.read_bytes():
        raise DamagedFileError(
            f"{path} is missing, though this run's shares were checked with its labels. Restore "
            "it from a copy or, to go on without them, delete shares.json."
        )
    with _reading(path, {}) as held:
        # Format 1 held one label for each ID, and nothing else.
        held = held if "coders" in held else {"coders": {UNNAMED: held}}
        for coder, labels in held["coders"].items():
            _append(record, judgements.LABEL, labels, coder)
        for coder, notes in held.get("notes", {}).items():
            _append(record, judgements.NOTE, notes, coder)
        _append(record, judgements.CORRECTION, held.get("picked", {}))
        for key, last in held.get("settled", {}).items():
            # Where no coders disagreed, it can only have been given beside the model's answer.
            is_disputed = len({own[key] for own in held["coders"].values() if key in own}) > 1
            kind = judgements.SETTLEMENT if is_disputed else judgements.CORRECTION
            _append(record, kind, {key: last["label"]}, last["by"])
        if held.get("in_results"):
            judgements.append(record, [Judgement(judgements.LEARN, "", None, source=_SOURCE)])


def _manifest(old: Any) -> Manifest:
    is_ray = old["settings"].pop("part_rows", None) is not None
    added: Any = {
        "by": [],
        "wording_checks": {},
        "title": None,
        "date_column": None,
        "masking": True,
    }
    manifest: Any = added | old | {"format": FORMAT_VERSION, "ray": is_ray}
    manifest |= {"near_copies": not is_ray, "plan": [], "translated": {}}
    manifest["settings"] = {
        "proposal": None,
        "question": None,
        "plan": False,
        "precision": None,
    } | old["settings"]
    manifest["input"] = {"name": "a folder of shards", "notes": [], "columns": [], **old["input"]}
    scores_key(manifest, None)
    return manifest


def _take_rows(record: Record, manifest: Manifest, version: int) -> None:
    with _reading(record.folder / "adapted.json", {"trained_on": {}}) as adapted:
        trained_on = dict(adapted["trained_on"])
    manifest["adapted_on"], ask = len(trained_on), Asking(record, manifest)
    for name in manifest["settings"]["targets"]:
        ask(name)
    path = record.folder / (PARTS if manifest["ray"] else "comments.jsonl")
    with _reading(path):
        rows = _parts(record, manifest) if manifest["ray"] else _comments(path, manifest, version)
        for row in rows if path.exists() else ():
            intake.add_rows(record, [row], ask, trained_on)
            if (comment := row.whole).campaign:
                own = "SELECT answer FROM comments WHERE row = ?"
                query = f"UPDATE answers SET campaign = ? WHERE id IN ({own})"
                record.run(query, comment.campaign, comment.row)
    intake.add_up(record, trained_on)
    scores.take_scores(record)
    is_whole = record.value("SELECT COUNT(*) FROM rows") == manifest["input"]["rows"]
    is_scored = not record.value("SELECT 1 FROM answers WHERE score IS NULL AND NOT is_foreign")
    manifest["complete"] = bool(manifest["complete"] and is_whole and is_scored)
    # Its intervals were shown for however many labels there were.
    size = str(len({entry.key for entry in judgements.history(record, judgements.LABEL)}))
    looks = [
        Judgement(judgements.LOOK, q.key(), size, source=_SOURCE) for q in questions_of(record)
    ]
    judgements.append(record, looks * (size != "0"))


def _comments(path: Path, manifest: Manifest, version: int) -> Iterator[intake.Row]:
    former = _cells_of_results(path.with_name("results.csv"), manifest)
    with path.open(encoding="utf-8") as file:
        for line in map(json.loads, file):
            cells = [line["text"] if cell is None else cell for cell in line.pop("cells", ())]
            if isinstance(line["groups"], list):
                line["groups"] = dict(zip(manifest["by"], line["groups"], strict=False))
            if version == 1 and manifest["complete"] and not (cells := next(former, [])):
                return
            yield intake.Row(Comment(**line), cells)


def _cells_of_results(path: Path, manifest: Manifest) -> Iterator[list[str]]:
    """Format 1 kept the input's cells nowhere else."""
    if not path.exists():
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS + 1))
    with _reading(path), path.open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file)
        header = next(lines, [])
        own = slice(1, header.index("target"))
        manifest["input"]["columns"] = list(map(unescaped, header[own]))
        by_row = groupby(lines, key=lambda line: int(line[0]))
        for expected, (number, (line, *_)) in enumerate(by_row, start=1):
            if number != expected or len(line) != len(header):
                raise ValueError("rows are missing or out of order")
            yield list(map(unescaped, line[own]))


def _parts(record: Record, manifest: Manifest) -> Iterator[intake.Row]:
    """A Ray job kept its rows and their scores only in its results."""
    parquet, settings = import_extra("pyarrow.parquet", "parquet"), manifest["settings"]
    model = scores_key(manifest, settings["proposal"])
    for path in sorted((record.folder / PARTS).glob("part-*.parquet")):
        table = parquet.read_table(path)
        own = manifest["input"]["columns"] = table.column_names[
            1 : table.column_names.index("target")
        ]
        for row, group in groupby(table.to_pylist(), key=lambda line: line["row"]):
            lines = list(group)
            cells = {name: lines[0][name] for name in own}
            cells = {name.removesuffix(INPUT_SUFFIX): cell for name, cell in cells.items()} | cells
            text, weights = clean_text(cells[settings["text_column"]]), settings["weight_column"]
            comment = Comment(
                *(row, text, lines[0]["status"], lines[0]["status_detail"]),
                tuple(line["target"] for line in lines if line["target"]),
                parse_weight(cells[weights], row, weights) if weights else 1,
                {name: cells[name].strip() for name in manifest["by"]},
            )
            scored = (
                (line["target"], _score(line, text)) for line in lines if line["status"] == SCORED
            )
            scores.add_scores(record, [(model, text_id(text, t), score) for t, score in scored])
            yield intake.Row(comment, [cells[name] for name in own])


def _score(line: dict[str, Any], text: str) -> Score:
    start = text.find(line["evidence"]) if line["evidence"] else -1
    return Score(
        line["stance"],
        [line[f"p_{label}"] for label in STANCES],
        None if start < 0 else [start, start + len(line["evidence"])],
        [line["values"]],
    )


def _take_learned(record: Record, manifest: Manifest) -> None:
    """It stands as it was fitted, until the labels change."""
    with _reading(record.folder / "learned.json", None) as learned:
        if not learned or learned["scores_key"] != scores_key(
            manifest, manifest["settings"]["proposal"]
        ):
            return
        scores.take_learned(record, ((key, *own) for key, own in learned["probabilities"].items()))
        fitted = [q for q in questions_of(record) if q.name in learned["fits"]]
        asked = [Judgement(judgements.LEARN, q.key(), q.name, source=_SOURCE) for q in fitted]
        judgements.append(record, asked)
        marks = {q.name: {"mark": teaching_labels(record, q)[1], "gained": True} for q in fitted}
        record.keep("fits", {name: learned["fits"][name] | own for name, own in marks.items()})


def _take_matches(record: Record) -> None:
    with _reading(record.folder / "matches.json", None) as counted:
        record.keep("reasons_model", counted and counted["model"])
        for question in questions_of(record) if counted else ():
            own = [_reason(line) for line in counted["codebook"] if line["target"] == question.name]
            numbers, spans = Numbers(record), []
            own = numbers.give(question, own)
            number = {(reason.text, reason.side): reason.number for reason in own}
            for answer, key in record.run(
                "SELECT id, key FROM answers WHERE question = ?", question.id
            ):
                matches, replies, unusual = counted["said"][key]
                said = [[number[text, side], *rest] for text, side, *rest in matches]
                spans += [reasons.Span(answer, *one) for one in [*said, *replies, unusual] if one]
            numbers.give_requests(question, {str(span.what) for span in spans})
            reasons.save_counted(record, question, own, spans)


def _check_results(record: Record) -> None:
    """No checksum was kept of the results, so only added columns show that someone typed there."""
    record.keep("analysis", -1)
    ours, written = set(map(fold, Results(record).columns)), record.fact("written")
    for path in (record.folder / f"results.{kind}" for kind in ("csv", "xlsx")):
        record.keep(f"analysis in {path.name}", -1)
        with suppress(InputError):
            if set(map(fold, read_table(path).columns)) <= ours:
                written[path.name] = [checksum(path)]
    record.keep("written", written)
