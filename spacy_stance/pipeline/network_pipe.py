"""What the pipes share: where their weights come from, and how they are stored."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from torch import Tensor

from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.pipeline.result_cache import ResultCache
from spacy_stance.pipeline.shim import NetworkShim
from spacy_stance.presets import TRAINED, Precision


class NetworkPipe(TrainablePipe):
    """A pipe over one torch network: a shipped preset, a saved model, or one to train."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        preset: str,
        base_model: str | None,
        extension: str,
        precision: Precision,
        training_precision: Precision,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.extension, self.scorer = extension, scorer
        self.precision, self.training_precision = precision, training_precision
        # Set while a resumed run passes over steps that it has done: the scores it had then.
        self.replayed_scores: dict[str, Any] | None = None
        # A run sets one, because its comments repeat each other.
        self.cache: ResultCache | None = None
        self.shim.base_model = base_model
        if not self.trains_from_base:
            self.shim.source = TRAINED / preset

    @property
    def shim(self) -> NetworkShim:
        """The holder of the network and its optimizer."""
        return self.model.shims[0]

    @property
    def trains_from_base(self) -> bool:
        """Whether `initialize` starts anew. A shipped model is never reset by it."""
        return self.shim.settings.base is not None

    @property
    def fingerprint(self) -> dict[str, Any]:
        """Identifies the model behind a result."""
        checkpoint = self.shim.checkpoint()
        base = {key: checkpoint.settings[key] for key in ("base", "revision")}
        return {**base, "sha256": checkpoint.digest}

    def load(self) -> None:
        """Load the base model now, and not at the first text."""
        _ = self.shim.network

    def _table(self, inputs: Sequence[Any], compute: Callable[[Sequence[Any]], Tensor]) -> Tensor:
        """A row for each input, through the cache if there is one. Call it inside `running`."""

        def within_memory(new: Sequence[Any]) -> Tensor:
            return self.shim.within_memory(lambda: compute(new)).cpu()

        if self.cache is None:
            return within_memory(inputs)
        return self.cache.over(self.shim.network, self.precision).table(inputs, within_memory)

    def _start_training(self, fitted: dict[str, Any], weights_from: str | None) -> None:
        self.shim.start_untrained(fitted)
        if weights_from is not None:
            self.shim.network.start_from(Checkpoint.read(Path(weights_from)).weights)

    def give_inputs(self, example: Example) -> bool:
        """Copy the reference's inputs to the predicted doc; say whether any differed."""
        raise NotImplementedError

    def summed_loss(self, references: list[Doc], drop: float) -> tuple[Tensor, int] | None:
        """The loss and how many examples it sums; None if no doc has gold for this pipe."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples. Without `sgd`, gradients wait for `finish_update`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self.replayed_scores is not None:
            return losses
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if summed := self.summed_loss([example.reference for example in examples], drop):
            loss, count = summed
            self.shim.accumulate(loss, count)
            losses[self.name] += loss.item() / count
        if sgd:
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the examples, predicting again where a doc lacked its reference's inputs."""
        if self.replayed_scores is not None:
            return self.replayed_scores
        examples = list(examples)
        # `spacy evaluate` builds each predicted doc from the text alone.
        for _ in self.pipe([eg.predicted for eg in examples if self.give_inputs(eg)]):
            pass
        return self.scorer(examples, extension=self.extension) if self.scorer else {}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the checkpoint. The base model is named, not copied."""
        self.shim.checkpoint().write(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load a checkpoint and its base model, in the architecture that it names."""
        self.shim.restore(Checkpoint.read(Path(path)))
        self.load()
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The checkpoint's files, as one message."""
        return self.shim.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take a checkpoint from `to_bytes`. Its base model is loaded on first use."""
        self.shim.from_bytes(bytes_data)
        return self
