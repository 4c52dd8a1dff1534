"""The `stance` pipe."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..errors import InputError
from ..labels import NEUTRAL, STANCES
from ..limits import MAX_TARGET_CHARACTERS, check_text, checked_targets
from ..models.stance_settings import LabelledPair, Pair
from ..presets import NAMING_PRESET, TRAINED
from . import extensions
from .architectures import bart_stance
from .examples import gold_stances
from .knowledge import KnowledgeSource
from .network_pipe import NetworkPipe
from .shim import NetworkShim
from .stance_reading import Target, read_stances, score_passages, split


class StancePipe(NetworkPipe):
    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        targets: list[str],
        entity_labels: list[str],
        evidence: bool,
        knowledge: KnowledgeSource | None,
        target_weight: float,
        unlikelihood_weight: float,
        **shared: Any,
    ) -> None:
        super().__init__(vocab, model, name, **shared)
        self.targets, self.entity_labels, self.evidence = targets, entity_labels, evidence
        self.knowledge = knowledge
        self.target_weight, self.unlikelihood_weight = target_weight, unlikelihood_weight
        extensions.register("stance_targets", self.extension)
        extensions.register_span_result(self.extension)

    @property
    def labels(self) -> tuple[str, ...]:
        return STANCES

    @property
    def calibration(self) -> dict[str, Any]:
        """Scores are softmax(logits / temperature + bias)."""
        return self.shim.network.fitted["calibration"]

    @calibration.setter
    def calibration(self, calibration: dict[str, Any]) -> None:
        self.shim.network.fitted["calibration"] = {
            "temperature": float(calibration["temperature"]),
            "bias": [float(bias) for bias in calibration["bias"]],
        }

    def predict(self, docs: Iterable[Doc]) -> list[dict[str, Any]]:
        docs = list(docs)
        results: list[dict[str, Any]] = [{} for _ in docs]
        given = [self._given_targets(doc) for doc in docs]
        rows = [i for i, doc in enumerate(docs) if doc.text.strip() and given[i] != []]
        if not rows or self.replayed_scores is not None:
            return results
        untargeted = [row for row in rows if given[row] is None]
        for row, target in zip(untargeted, self._name([docs[r] for r in untargeted]), strict=True):
            given[row] = [target]
        asked = [(row, target) for row in rows for target in given[row] or []]
        described = self._described([target for _, target in asked])
        with self.shim.running(self.precision) as network:
            texts = {row: split(network, docs[row]) for row in rows}
            questions = [(texts[row], described[target]) for row, target in asked]
            answers = read_stances(network, questions, self.evidence)
        for (row, target), answer in zip(asked, answers, strict=True):
            results[row][target] = answer
        return results

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[dict[str, Any]]) -> None:
        for doc, result in zip(docs, scores, strict=True):
            extensions.write(doc, self.extension, result)

    def _given_targets(self, doc: Doc) -> list[str] | None:
        """None leaves the target to the model."""
        check_text(doc.text)
        if own := checked_targets(extensions.read(doc, "stance_targets"), "doc._.stance_targets"):
            return own
        if not self.entity_labels:
            return self.targets or None
        entities = [ent.text for ent in doc.ents if ent.label_ in self.entity_labels]
        usable = [text for text in entities if text.strip() and len(text) <= MAX_TARGET_CHARACTERS]
        return list(dict.fromkeys(self.targets + usable))

    def _described(self, targets: list[str]) -> dict[str, Target]:
        if self.knowledge is None:
            return {target: Target(target) for target in targets}
        if not self.shim.fitted.get("reads_knowledge"):
            raise InputError(
                "This model never learned to read a description of its target. Remove the "
                '`knowledge` setting and say more in the target itself ("Measure 12, the transit '
                'levy"), or train a model with `knowledge` set.'
            )
        known = self.knowledge(list(dict.fromkeys(targets)))
        return {target: Target(target, known.get(target, "")) for target in targets}

    @cached_property
    def _shipped_namer(self) -> NetworkShim:
        shim = bart_stance().shims[0]
        shim.source = TRAINED / NAMING_PRESET
        return shim

    def _name(self, docs: list[Doc]) -> list[str]:
        if not docs:
            return []
        from ..models.target_naming import name_targets

        shim = self.shim if self.shim.network.fitted["names_targets"] else self._shipped_namer
        with shim.running(self.precision) as network:
            # A long text usually says at its start what it is about.
            return name_targets(network, [split(network, doc).windows[0].text for doc in docs])

    def give_inputs(self, example: Example) -> bool:
        targets = list(gold_stances(example.reference, self.extension))
        if (extensions.read(example.predicted, self.extension) or {}).keys() >= set(targets):
            return False
        extensions.write(example.predicted, "stance_targets", targets)
        return True

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        weights_from: str | None = None,
    ) -> None:
        """`weights_from` is a saved stance pipe over the same base, to train further."""
        if self.trains_from_base:
            # Reading every example reports a bad label now, not hours into training.
            if not sum(len(gold_stances(eg.reference, self.extension)) for eg in get_examples()):
                raise InputError(
                    f"No training doc has gold stances in doc._.{self.extension}. "
                    "Save the DocBin with store_user_data=True."
                )
            abilities = {
                "names_targets": self.target_weight > 0,
                "reads_knowledge": self.knowledge is not None,
            }
            self._start_training(abilities, weights_from)

    def summed_loss(self, references: list[Doc], drop: float) -> tuple[Tensor, int] | None:
        batch = [pair for reference in references for pair in self.labelled_pairs(reference)]
        if not batch:
            return None
        with self.shim.running(self.training_precision, training=True) as network:
            parts = network.losses(batch, drop)
        loss = (
            parts.denoising
            + self.target_weight * parts.target_prediction
            + self.unlikelihood_weight * parts.unlikelihood
        )
        return loss, len(batch)

    def labelled_pairs(self, reference: Doc) -> list[LabelledPair]:
        gold = gold_stances(reference, self.extension)
        if not gold or not reference.text.strip():
            return []
        windows = split(self.shim.network, reference).windows
        names_targets = self.target_weight > 0 and self.shim.network.fitted["names_targets"]
        described, pairs = self._described(list(gold)), []
        for position, (target, entry) in enumerate(gold.items()):
            window, label = windows[0], STANCES.index(entry["label"])
            if len(windows) > 1:
                # A long text's label holds for its deciding window, not for each of them.
                # Reduced precision would merge the adapters anew after every step.
                with self.shim.running("float32") as network:
                    (scores,) = score_passages(network, [(windows, described[target])])
                deciding = -scores[:, label] if label == NEUTRAL else scores[:, label]
                window = windows[int(deciding.argmax())]
            shares = entry.get("scores") or {entry["label"]: 1.0}
            distribution = tuple(float(shares.get(stance, 0.0)) for stance in STANCES)
            name_target = names_targets and position == 0
            pairs.append(
                LabelledPair(Pair(window.text, *described[target]), distribution, name_target)
            )
        return pairs
