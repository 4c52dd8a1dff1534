"""Hyperparameter search over Table 3 of the values paper."""

import shutil

import optuna
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock
from optuna.trial import TrialState

from research.experiments.series import Series
from research.experiments.value_models import (
    Hyperparameters,
    folder_name,
    train_value_model,
)


def suggest(trial: optuna.Trial) -> Hyperparameters:
    """One draw from Table 3's space."""
    return Hyperparameters(
        dropout=trial.suggest_float("dropout", 0.2, 0.25),
        learning_rate=trial.suggest_float("learning_rate", 1e-6, 1e-5, log=True),
        weight_decay=trial.suggest_float("weight_decay", 1e-4, 1e-3, log=True),
        warmup_epochs=trial.suggest_categorical("warmup_epochs", [0.5, *range(1, 11)]),
        batch_size=trial.suggest_categorical("batch_size", [160, 192, 224, 256]),
        max_norm=trial.suggest_categorical("max_norm", [1.0, 2.0, 3.0]),
        threshold=trial.suggest_float("threshold", 0.3, 0.45),
    )


def run_study(series: Series, label: str, sampling: str, trials: int) -> optuna.Study:
    """Runs until `trials` trials are complete. Each stops early by the config's patience."""
    name = f"search-{folder_name(label)}-{sampling}"
    series.output.mkdir(parents=True, exist_ok=True)
    path = str(series.output / f"{name}.journal")
    # The default lock is a symbolic link, which Windows lets few users make.
    journal = JournalFileBackend(path, JournalFileOpenLock(path))
    study = optuna.create_study(
        study_name=name,
        storage=optuna.storages.JournalStorage(journal),
        direction="maximize",
        load_if_exists=True,
    )

    factor = series.config("values")["paper"]["learning_rate_factor"]

    def finished() -> int:
        return len(study.get_trials(states=[TrialState.COMPLETE]))

    while (number := finished()) < trials:
        # Seeded by its number, an interrupted trial is drawn again and so resumes its training.
        study.sampler = optuna.samplers.TPESampler(seed=number)
        trial = study.ask()
        drawn = suggest(trial)
        chosen = drawn._replace(learning_rate=factor * drawn.learning_rate)
        model = train_value_model(
            series, f"{name}/{number}", chosen, labels=[label], sampling=sampling
        )
        study.tell(trial, series.scores(model, "paper-values-dev")["values_mean_f"])
        shutil.rmtree(model.parent)
    return study
