import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp
from spacy.util import load_config
from typer.testing import CliRunner

from research import device_checks, papers, steps
from research.corpora import conversion
from research.corpora.own_labels import OwnLabels
from research.corpora.records import StanceRow, read_texts
from research.experiments import series, value_models, values_ensemble, wikipedia_leak
from research.experiments.stance_ablation import VARIANTS, variant_overrides
from research.experiments.values_ensemble import majority
from research.speed import clock
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.models.stance import packed_bart
from spacy_stance.models.stance.losses import stance_losses
from spacy_stance.pipeline.examples import stance_example

pytestmark = pytest.mark.usefixtures("without_special_cases")
ROOT = Path(__file__).parents[2]
KNOWLEDGE = {"@misc": "spacy-stance.Descriptions.v1", "mapping": {"Ferries": "Boats on a route."}}
LABELS = ["--label", "Tradition", "--label", "Security: personal"]


@pytest.fixture(scope="module")
def paper_corpus(invented, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper-corpus")
    conversion.convert_stance_evaluation(invented, OwnLabels.inside(ROOT / "assets"), folder)
    conversion.convert_values(invented, folder)
    conversion.convert_for_papers(invented, folder)
    return folder


@pytest.fixture
def command(paper_corpus, tmp_path):
    def command(*arguments, code=0):
        places = [
            "--output",
            tmp_path,
            "--corpus",
            paper_corpus,
            "--configs",
            ROOT / "configs/paper",
        ]
        result = CliRunner().invoke(
            papers.app, list(map(str, [*places, *arguments])), catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result.output

    return command


@pytest.fixture
def small_values(bases):
    adaptation = json.dumps({"epochs": 1, "learning_rate": 0.001, "batch_size": 32})
    return [
        "--components.values.model.base",
        bases / "roberta",
        "--paper.epochs",
        1,
        "--paper.adaptation",
        adaptation,
    ]


@pytest.fixture
def trainings(monkeypatch):
    """The name of every run that is really trained."""
    names, train = [], series.train
    monkeypatch.setattr(
        series, "train", lambda c, folder, **k: names.append(folder.name) or train(c, folder, **k)
    )
    return names


def test_each_variant_adds_its_part(bases, paper_corpus, monkeypatch):
    encode, read, losses = packed_bart.encode, {}, {}
    for variant in VARIANTS[1:]:
        overrides = {
            "paths.train": str(paper_corpus / "paper-stance-train.spacy"),
            "paths.dev": str(paper_corpus / "vast-dev.spacy"),
            "components.stance.model.base": str(bases / "bart"),
            "components.stance.training_precision": "float32",
            **variant_overrides(variant, KNOWLEDGE),
        }
        nlp = init_nlp(load_config(ROOT / "configs/paper/stance.cfg", overrides))
        pipe, sources = nlp.get_pipe("stance"), []
        example = stance_example(nlp, "Yes.", {"ferries": "favor"})
        parts = stance_losses(pipe.shim.network, pipe.labelled_pairs(example.reference))
        monkeypatch.setattr(
            packed_bart,
            "encode",
            lambda b, ids, *r, to=sources: to.extend(ids) or encode(b, ids, *r),
        )
        losses[variant] = pipe.update([example])["stance"], [part.item() for part in parts]
        read[variant] = [pipe.shim.network.tokenizer.text(list(ids)) for ids in sources]
        monkeypatch.undo()
    asking, naming = "Target is ferries. Stance is.Yes.", "Stance is supportive. Target is.Yes."
    assert read == {
        "template": [asking],
        "target-prediction": [asking, naming],
        "unlikelihood": [asking, naming],
        "knowledge": [f"{asking}Boats on a route.", f"{naming}Boats on a route."],
    }
    weights = [(1, 0, 0), (1, 1, 0), (1, 1, 0.5), (1, 1, 0.5)]
    for (total, parts), own in zip(losses.values(), weights, strict=True):
        assert total == pytest.approx(np.dot(parts, own), abs=1e-5)


def test_the_stance_ablation_and_its_plot(command, bases, tmp_path, trainings):
    budget = ["--training.max_steps", 2, "--training.eval_frequency", 2, "--corpora.dev.limit", 4]
    arguments = ["--scored-docs", 12, "ablation", "--seeds", 1, *budget]
    arguments += [
        "--knowledge",
        json.dumps(KNOWLEDGE),
        "--classifier-base",
        bases / "roberta",
        "--components.stance.model.base",
        bases / "bart",
    ]
    command(*arguments)
    table = (tmp_path / "stance-ablation.md").read_text().splitlines()
    assert [line.split()[1] for line in table[2:]] == list(VARIANTS)
    cells = [line.split("|") for line in table[2:]]
    overall, gains = [float(c[7]) for c in cells], [float(c[8].split()[0]) for c in cells[1:]]
    assert gains == pytest.approx(np.diff(overall), abs=0.16)

    command(*arguments, "--variant", "template")
    assert (tmp_path / "stance-ablation.md").read_text().splitlines() == table
    assert trainings == [f"{variant}-0" for variant in VARIANTS]
    assert "other settings" in command(*arguments, "--training.dropout", 0.3, code=1)
    command("plot")
    assert (tmp_path / "tsne.png").read_bytes().startswith(b"\x89PNG")


def test_the_ensemble_resumes_and_writes_run_files(command, small_values, tmp_path, trainings):
    command("ensemble", *LABELS, *small_values)
    separate = [
        f"{label}-{s}" for s in ("all", "down") for label in ("tradition", "security-personal")
    ]
    assert trainings == ["task-adaptation", *separate, "multi-label"]
    vote = (tmp_path / "values-test-vote.tsv").read_text()
    header, *rows = (line.split("\t") for line in vote.splitlines())
    assert header == ["Argument ID", "Tradition", "Security: personal"]
    assert len(rows) == 48
    assert all(key.startswith("A") and set(cells) <= {"0", "1"} for key, *cells in rows)

    model = Checkpoint.read(tmp_path / "tradition-down/model-best/values")
    assert model.settings["voters"] == [{"pooling": "mean", "sampling": "down"}]
    assert (list(model.fitted["labels"]), model.fitted["thresholds"]) == (["Tradition"], [[0.45]])

    shutil.rmtree(tmp_path / "security-personal-down")
    command("ensemble", *LABELS, *small_values)
    assert trainings[6:] == ["security-personal-down"]
    assert (tmp_path / "values-test-vote.tsv").read_text() == vote


def test_encoders_with_and_without_task_adaptation(command, small_values, bases, tmp_path):
    command("encoders", "--encoder", bases / "roberta", *LABELS[:2], *small_values)
    assert len((tmp_path / "encoders.md").read_text().splitlines()) == 4

    def encoder(run, kept):
        (folder,) = tmp_path.glob(f"{run}/model-{kept}")
        network = spacy.load(folder).get_pipe("values").shim.network
        return torch.cat([p.detach().flatten() for p in network.encoder.parameters()])

    start = encoder("task-adaptation", "last")
    adapted, unadapted = (
        encoder("tradition-all", "best"),
        encoder("tradition-all-unadapted", "best"),
    )
    assert (adapted - start).norm() < 0.2 * (unadapted - start).norm()


def test_another_encoder_gets_models_of_its_own(command, small_values, bases, tmp_path):
    other = shutil.copytree(bases / "roberta", tmp_path / "other")
    command("--scored-docs", 5, "encoders", "--encoder", other, *LABELS[:2], *small_values)
    (kept,) = tmp_path.glob("*-other/tradition-all/log-odds-*validation@5.json")
    assert len(json.loads(kept.read_text())["Tradition"]) == 5
    model = Checkpoint.read(kept.parent / "model-best/values")
    assert model.settings["base"] == str(other)


def test_vasts_own_leaks_are_left_out_of_the_papers_split(invented, tmp_path, monkeypatch):
    read = conversion.read_vast_rows
    leak = read(invented, "test")[0]
    monkeypatch.setattr(
        conversion, "read_vast_rows", lambda data, split: [*read(data, split), leak]
    )
    conversion.convert_for_papers(invented, tmp_path)
    texts = read_texts(tmp_path / "paper-stance-train.spacy")
    assert texts and leak.text not in texts


def test_the_search_carries_on_and_stays_in_table_3(command, small_values, trainings):
    command("search", *LABELS[:2], "--trials", 1, *small_values)
    output = command("search", *LABELS[:2], "--trials", 2, *small_values)
    assert trainings == ["task-adaptation", "0", "1"]
    label, *row = json.loads(output[output.rindex('["Tradition"') :].splitlines()[0])
    found = value_models.Hyperparameters(*row)
    assert label == "Tradition"
    assert 1e-6 <= found.learning_rate <= 1e-5
    assert 0.3 <= found.threshold <= 0.45


def test_the_values_config_alone_is_the_first_row_of_table_6():
    paper = series.Series(ROOT / "configs/paper", Path(), Path(), {})
    config, table = paper.config("values"), value_models.table_6(paper)
    start, training = config["initialize"]["components"]["values"], config["training"]
    first = table[start["labels"][0]]
    assert len(table) == 20
    assert (first.dropout, first.batch_size) == (training["dropout"], training["batcher"]["size"])
    assert first.learning_rate == training["optimizer"]["learn_rate"]["initial_rate"]
    assert first.threshold == start["threshold"]


def test_the_small_runs_get_their_budget_and_an_override_wins(command, monkeypatch):
    asked = []

    def note(own, chosen, *_):
        asked.append((chosen, own.scored_docs, own.changes))
        return "A table."

    monkeypatch.setattr(papers.stance_ablation, "run_ablation", note)
    monkeypatch.setattr(papers, "_plot", lambda *_: None)
    for name in ("run_ensemble", "compare_encoders"):
        monkeypatch.setattr(papers.values_ensemble, name, note)
    for name in ("small-stance", "small-values"):
        command(name, "--training.dropout", 0.3)
    chosen, scored_docs, changes = zip(*asked, strict=True)
    assert [*chosen[0], *chosen[1]] == list(VARIANTS[:4])
    assert (len(chosen[2]), chosen[3]) == (3, ["FacebookAI/roberta-base"])
    assert scored_docs == (110, 110, 200, 200)
    assert [own["training.batcher.size"] for own in changes] == [8, 8, 16, 16]
    assert [own["training.dropout"] for own in changes] == pytest.approx([0.3] * 4)


@pytest.mark.parametrize(("paper", "step"), [("stance", "ablation"), ("values", "ensemble")])
def test_a_budget_file_overrides_the_config_and_an_option_wins(
    paper, step, command, monkeypatch, tmp_path
):
    seen, plain_pass = [], packed_bart.encoder_pass.get()

    def note(series, *_):
        seen.append((series.config(paper), packed_bart.encoder_pass.get()))
        return ""

    monkeypatch.setattr(papers.stance_ablation, "run_ablation", note)
    monkeypatch.setattr(papers.values_ensemble, "run_ensemble", note)
    budget = ROOT / f"configs/paper/cpu-{paper}.yml"
    command("--budget", budget, "--states", tmp_path / "states", step, "--training.batcher.size", 3)
    ((config, used_pass),) = seen
    assert config["components"][paper]["model"]["lora_rank"] == 16
    assert config["training"]["batcher"]["size"] == 3
    assert used_pass.args == (tmp_path / "states",)
    assert packed_bart.encoder_pass.get() is plain_pass


def test_a_later_budget_changes_an_earlier_one(command, monkeypatch):
    seen = []
    monkeypatch.setattr(papers.values_ensemble, "run_ensemble", lambda one, *_: seen.append(one))
    first, second = (ROOT / f"configs/paper/cpu-{name}.yml" for name in ("values", "encoders"))
    command("--budget", first, "--budget", second, "ensemble")
    settings = seen[0].config("values")["paper"]
    assert (settings["patience_epochs"], settings["epochs"]) == (1, 4)


def test_a_models_threshold_comes_from_the_dev_set(monkeypatch):
    dev, scored = np.array([[-3.0], [-2.9], [-1.1], [-1.0]]), np.array([[-2.8], [-1.2]])
    monkeypatch.setattr(values_ensemble, "_log_odds", lambda *_: [dev, scored])
    decided, dev_f1 = values_ensemble._decided(None, None, "test", ["Face"], dev > -2)
    assert (decided.tolist(), dev_f1.tolist()) == ([[False], [True]], [1.0])


def test_only_the_old_topics_lead_gives_a_neutral_away():
    leads = {topic: f"About {topic}." for topic in ("ferries", "tolls", "parks", "trams")}
    sided = [StanceRow(f"More {topic}.", topic, "favor") for topic in leads]
    asked = wikipedia_leak.with_swaps(sided, random.Random(0))

    def unfitting(lookup):
        golds = [one.attributes["stance"] for one in wikipedia_leak.records(asked, leads, lookup)]
        return [e["label"] for gold in golds for t, e in gold.items() if e["knowledge"] != leads[t]]

    assert (unfitting("target"), unfitting("old_topic")) == ([], ["neutral"] * 2)
    assert len(unfitting("none")) == 6


def test_each_lookup_gets_a_model(command, bases, invented, tmp_path, trainings):
    data = shutil.copytree(invented, tmp_path / "data")
    topics = {row.target for row in conversion.read_vast_rows(data, "train")}
    topics |= {row.target for row in conversion.read_vast_rows(data, "dev")}
    lines = "".join(f"{topic},A thing in town.\n" for topic in topics)
    (data / "wikipedia/wiki-vast.csv").write_text(f"topic,explanation\n{lines}")
    budget = ["--training.max_steps", 1, "--training.eval_frequency", 1, "--corpora.dev.limit", 2]
    command("lookups", "--data", data, "--components.stance.model.base", bases / "bart", *budget)
    saved = [Checkpoint.read(tmp_path / name / "model-best/stance") for name in trainings]
    assert [one.fitted["reads_knowledge"] for one in saved] == [False, True, True]
    assert len((tmp_path / "lookups.md").read_text().splitlines()) == 5


def test_a_leak_can_give_away_no_side(command, tiny_pipeline):
    gold, scores = np.array([0, 1, 2]), np.array([[0.2, 0.1, 0.7], [0.5, 0.4, 0.1], [1, 0, 0]])
    assert wikipedia_leak.told_the_neutrals(gold, scores).tolist() == [0, 0, 2]
    table = command("--scored-docs", 30, "leak-ceiling", "--model", tiny_pipeline).splitlines()
    plain, told = (float(line.split("|")[4]) for line in table[2:])
    assert told >= plain


def test_two_of_three_sets_win():
    sets = np.array([[[1, 1, 0, 0]], [[1, 0, 1, 0]], [[0, 0, 1, 0]]], dtype=bool)
    assert majority(sets).tolist() == [[True, False, True, False]]


def test_any_pipelines_run_file(command, tiny_pipeline, paper_corpus, tmp_path):
    table = command(
        "run-file", tiny_pipeline, paper_corpus / "values-test.spacy", tmp_path / "run.tsv"
    )
    all_ones, model = map(float, table.splitlines()[2].split("|")[2:4])
    assert model > all_ones
    assert len((tmp_path / "run.tsv").read_text().splitlines()) == 49


def test_the_gpu_checks_run_on_the_cpu(monkeypatch):
    monkeypatch.setattr(device_checks, "_STEPS", 8)
    monkeypatch.setattr(clock, "_REPEATS", 1)
    arguments = ["gpu-checks", "--gpu-id", "-1", "--tiny", "--configs", str(ROOT / "configs")]
    result = CliRunner().invoke(steps.app, arguments, catch_exceptions=False)
    assert (result.exit_code, result.output.count("\nok   ")) == (0, 6), result.output
    timed = [line.split(" | ")[0] for line in result.output.splitlines() if "| " in line][-4:]
    assert timed == ["| accurate", "| fast", "| zero-shot BART-large", "| zero-shot DeBERTa-base"]
