"""The registered architectures: thinc models that each hold one network."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.util import registry
from thinc.api import Model

from spacy_stance.errors import InputError
from spacy_stance.models.reasons.settings import ReasonsSettings
from spacy_stance.models.runtime.hub import reading_base
from spacy_stance.models.stance.settings import ClassifierSettings, StanceSettings
from spacy_stance.models.values.settings import ValuesSettings
from spacy_stance.pipeline.shim import NetworkShim

if TYPE_CHECKING:
    from spacy_stance.models.runtime.network import Network


@registry.architectures(StanceSettings.architecture)
def bart_stance(
    base: str | None = None,
    revision: str | None = None,
    lora_rank: int = StanceSettings.lora_rank,
    first_adapted_encoder_layer: int = 0,
    first_adapted_decoder_layer: int = 0,
    nli_start: bool = False,
    label_words: list[str] | None = None,
    text_first: bool = False,
    stance_input: str = StanceSettings.stance_input,
    stance_output: str = StanceSettings.stance_output,
    target_input: str = StanceSettings.target_input,
    target_output: str = StanceSettings.target_output,
    learn_whole_output: bool = False,
    greedy_decoding: bool = False,
    window_tokens: int = StanceSettings.window_tokens,
    passage_tokens: int = StanceSettings.passage_tokens,
    ignore_case: bool = False,
) -> Model:
    """BART that fills in a stance template. `StanceSettings` explains the arguments."""
    return network_model(StanceSettings, _build_stance, locals())


@registry.architectures(ClassifierSettings.architecture)
def stance_classifier(
    base: str,
    revision: str | None = None,
    lora_rank: int = 0,
    first_adapted_layer: int = 0,
    window_tokens: int = ClassifierSettings.window_tokens,
    passage_tokens: int = ClassifierSettings.passage_tokens,
    ignore_case: bool = False,
) -> Model:
    """Any encoder with a three-way classifier. See `ClassifierSettings`."""
    return network_model(ClassifierSettings, _build_classifier, locals())


@registry.architectures(ValuesSettings.architecture)
def value_heads(
    base: str | None = None,
    revision: str | None = None,
    lora_rank: int = ValuesSettings.lora_rank,
    first_adapted_layer: int = 0,
    voters: list[dict[str, str]] | None = None,
    connecting_phrases: dict[str, list[str]] | None = None,
    window_tokens: int = ValuesSettings.window_tokens,
    ignore_case: bool = False,
) -> Model:
    """Any encoder with voting heads for each value. See `ValuesSettings`."""
    return network_model(ValuesSettings, _build_values, locals())


@registry.architectures(ReasonsSettings.architecture)
def reason_matcher(
    base: str | None = None,
    revision: str | None = None,
    lora_rank: int = ReasonsSettings.lora_rank,
    first_adapted_layer: int = 0,
    sentence_tokens: int = ReasonsSettings.sentence_tokens,
) -> Model:
    """A sentence encoder that matches sentences to reasons. See `ReasonsSettings`."""
    return network_model(ReasonsSettings, _build_reasons, locals())


def network_model(settings_class: Any, build: Callable, arguments: dict[str, Any]) -> Model:
    """What a registered architecture returns. Its `arguments` are the settings' fields.

    `build(settings, fitted, folder)` makes the network over the base model in `folder`.
    """
    kind = settings_class.kind
    settings = settings_class(**{k: v for k, v in arguments.items() if v is not None})
    if settings.base is None and settings != settings_class():
        raise InputError(
            f"The {kind} model's settings describe a model to train, so they need a `base`. "
            "A shipped model keeps the settings that it was trained with."
        )
    return Model(kind, _forward, shims=[NetworkShim(settings, build)])


def _forward(model: Model, inputs: Any, is_train: bool) -> tuple[Any, Callable]:
    raise NotImplementedError("The losses are computed in torch: use the pipe's predict or update.")


def _build_stance(settings: StanceSettings, fitted: dict[str, Any], folder: Path) -> "Network":
    from spacy_stance.models.stance.bart import BartStance

    return BartStance(settings, fitted, folder)


def _build_classifier(
    settings: ClassifierSettings, fitted: dict[str, Any], folder: Path
) -> "Network":
    from spacy_stance.models.stance.classifier import StanceClassifier

    return StanceClassifier(settings, fitted, *_encoder_and_tokenizer(folder))


def _build_values(settings: ValuesSettings, fitted: dict[str, Any], folder: Path) -> "Network":
    from spacy_stance.models.values.network import ValuesNetwork

    return ValuesNetwork(settings, fitted, *_encoder_and_tokenizer(folder))


def _build_reasons(settings: ReasonsSettings, fitted: dict[str, Any], folder: Path) -> "Network":
    from spacy_stance.models.reasons.network import ReasonsNetwork

    return ReasonsNetwork(settings, fitted, *_encoder_and_tokenizer(folder))


def _encoder_and_tokenizer(folder: Path) -> tuple[Any, Any]:
    from spacy_transformers import TransformerModel
    from spacy_transformers.span_getters import get_doc_spans

    # A TransformerModel of our own: a listener would predict from zeros when its transformer
    # is disabled. It takes neither text pairs nor prompts, so the network feeds it directly.
    transformer = TransformerModel(str(folder), get_doc_spans, {}, {})
    with reading_base(folder):
        transformer.initialize()
    return transformer.transformer, transformer.tokenizer
