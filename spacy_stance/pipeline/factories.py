"""The `stance`, `values` and `reasons` factories."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from spacy.language import Language
from thinc.api import Model

from spacy_stance.errors import InputError
from spacy_stance.limits import checked_proposal, checked_reasons, checked_targets
from spacy_stance.pipeline.reasons.pipe import ReasonsPipe
from spacy_stance.pipeline.stance.pipe import StancePipe
from spacy_stance.pipeline.values.pipe import ValuesPipe
from spacy_stance.presets import (
    DEFAULT_PRESET,
    DEFAULT_VALUES,
    REASONS_PRESET,
    STANCE_PRESETS,
    VALUES_PRESETS,
    Precision,
    check_single_model,
)

Pipe = TypeVar("Pipe")
_PRESET_OR_BASE = "Set either `preset`, for a shipped model, or `model.base`, for your own."
_SHARED_DEFAULTS = {"base_model": None, "precision": "auto", "training_precision": "auto"}


def _as_typed(setting: object) -> object:
    """Each time that spaCy saves and loads a config, it doubles the sign of "a $5 toll"."""
    if isinstance(setting, list):
        return list(map(_as_typed, setting))
    return re.sub(r"\$+", "$", setting) if isinstance(setting, str) else setting


def _made(pipe_class: Callable[..., Pipe], arguments: dict[str, Any], **changes: Any) -> Pipe:
    """A pipe takes its factory's arguments under the same names, and the vocab for `nlp`."""
    settings = arguments | changes
    return pipe_class(settings.pop("nlp").vocab, **settings)


@Language.factory(
    "stance",
    default_config={
        "preset": None,
        "targets": [],
        "proposal": None,
        "entity_labels": [],
        "evidence": False,
        "knowledge": None,
        "extension": "stance",
        "target_weight": 1.0,
        "unlikelihood_weight": 0.5,
        **_SHARED_DEFAULTS,
        "model": {"@architectures": "spacy-stance.BartStance.v1"},
        "scorer": {"@scorers": "spacy-stance.StanceScorer.v1"},
    },
    # spaCy keeps these per factory, so they describe the default settings. `doc.ents` is needed
    # only with `entity_labels`, and the pipe itself warns when it is missing.
    assigns=["doc._.stance", "span._.stance", "doc.spans"],
    default_score_weights={
        "stance_macro_f": 1.0,
        "stance_sides_f": 0.0,
        "stance_accuracy": 0.0,
        "stance_f_per_type": None,
    },
)
def make_stance(
    nlp: Language,
    name: str,
    model: Model,
    preset: str | None,
    # A string is let through so that the error can say what to write.
    targets: list[str] | str,
    entity_labels: list[str] | str,
    evidence: bool,
    knowledge: Callable | None,
    extension: str,
    target_weight: float,
    unlikelihood_weight: float,
    base_model: str | None,
    precision: Precision,
    training_precision: Precision,
    scorer: Callable | None,
    proposal: str | None = None,
) -> StancePipe:
    """The `stance` pipe, from checked settings. docs/pipes.md describes them."""
    check_single_model(preset, "the stance pipe")
    if preset is not None and preset not in STANCE_PRESETS:
        raise InputError(f"Unknown preset {preset!r}. Choose from: {', '.join(STANCE_PRESETS)}.")
    pipe = _made(
        StancePipe,
        locals(),
        preset=preset or DEFAULT_PRESET,
        targets=checked_targets(_as_typed(targets), "The setting `targets`"),
        proposal=checked_proposal(_as_typed(proposal), "The setting `proposal`"),
        entity_labels=checked_targets(entity_labels, "The setting `entity_labels`"),
    )
    if preset is not None and pipe.trains_from_base:
        raise InputError(_PRESET_OR_BASE)
    return pipe


@Language.factory(
    "values",
    default_config={
        "preset": DEFAULT_VALUES,
        "extension": "values",
        "adaptation_steps": 0,
        "conclusion_dropout": 0.5,
        "learn_finer_values": True,
        **_SHARED_DEFAULTS,
        "model": {"@architectures": "spacy-stance.ValueHeads.v1"},
        "scorer": {"@scorers": "spacy-stance.ValuesScorer.v1"},
    },
    assigns=["doc.cats", "doc._.values", "doc._.values_windows"],
    default_score_weights={
        "values_official_f": 1.0,
        "values_mean_f": 0.0,
        "values_p": 0.0,
        "values_r": 0.0,
        "values_f_per_type": None,
    },
)
def make_values(
    nlp: Language,
    name: str,
    model: Model,
    extension: str,
    adaptation_steps: int,
    conclusion_dropout: float,
    learn_finer_values: bool,
    base_model: str | None,
    precision: Precision,
    training_precision: Precision,
    scorer: Callable | None,
    preset: str = DEFAULT_VALUES,
) -> ValuesPipe:
    """The `values` pipe. docs/pipes.md describes its settings."""
    if preset not in VALUES_PRESETS:
        raise InputError(f"Unknown preset {preset!r}. Choose from: {', '.join(VALUES_PRESETS)}.")
    pipe = _made(ValuesPipe, locals(), preset=VALUES_PRESETS[preset])
    if preset != DEFAULT_VALUES and pipe.trains_from_base:
        raise InputError(_PRESET_OR_BASE)
    return pipe


@Language.factory(
    "reasons",
    default_config={
        "reasons": [],
        "extension": "reasons",
        "topic_dropout": 0.15,
        **_SHARED_DEFAULTS,
        "model": {"@architectures": "spacy-stance.ReasonMatcher.v1"},
        "scorer": {"@scorers": "spacy-stance.ReasonsScorer.v1"},
    },
    assigns=["doc._.reasons", "doc._.reason_scores"],
    default_score_weights={"reasons_map_strict": 0.5, "reasons_map_relaxed": 0.5, "reasons_f": 0.0},
)
def make_reasons(
    nlp: Language,
    name: str,
    model: Model,
    reasons: list[str] | str,
    extension: str,
    topic_dropout: float,
    base_model: str | None,
    precision: Precision,
    training_precision: Precision,
    scorer: Callable | None,
) -> ReasonsPipe:
    """The `reasons` pipe. docs/pipes.md describes its settings."""
    reasons = checked_reasons(_as_typed(reasons), "The setting `reasons`")
    return _made(ReasonsPipe, locals(), preset=REASONS_PRESET)
