"""The bridge between thinc and a torch network."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import srsly
import torch
from catalogue import RegistryError
from spacy.util import registry
from thinc.api import Optimizer, Shim, get_torch_default_device

from spacy_stance.errors import ModelError
from spacy_stance.models.runtime.batching import halve_batches
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.models.runtime.devices import is_out_of_memory
from spacy_stance.models.runtime.hub import base_folder

if TYPE_CHECKING:
    from spacy_stance.models.runtime.network import Network

Result = TypeVar("Result")


class NetworkShim(Shim):
    """Builds its network on first use, and trains it with a torch AdamW.

    thinc's own PyTorchShim clips per tensor, pickles every weight and can't do bfloat16.
    """

    def __init__(
        self, settings: Any, build: Callable[[Any, dict[str, Any], Path], "Network"]
    ) -> None:
        super().__init__(None)
        # The config's architecture, from which training starts. A checkpoint names its own.
        self.kind, self.settings, self._build = settings.kind, settings, build
        self.base_model: str | None = None
        # What the network is built from: a checkpoint, or the folder of one.
        self.source: Checkpoint | Path | None = None
        self._forget_process()

    def _forget_process(self) -> None:
        self._network: Network | None = None
        self._optimizer: torch.optim.AdamW | None = None
        self._pending_examples = 0
        self._lock = threading.RLock()
        self._pid = os.getpid()

    @property
    def network(self) -> Any:
        """The torch network, built from `source` on first use."""
        if self._pid != os.getpid():
            # A forked child inherits neither torch's thread pool nor the holder of the lock.
            torch.set_num_threads(1)
            self._pid, self._lock = os.getpid(), threading.RLock()
        with self._lock:
            if self._network is None:
                self._network = self._load(self.checkpoint())
            return self._network

    @property
    def fitted(self) -> dict[str, Any]:
        """Read without loading the base model; empty before training."""
        if self._network is not None:
            return self._network.fitted
        return {} if self.source is None else self.checkpoint().fitted

    def checkpoint(self) -> Checkpoint:
        """The current weights and settings, without loading the base model."""
        if self._network is not None:
            return self._network.to_checkpoint()
        if self.source is None:
            raise ModelError(f"This {self.kind} model is untrained. Call nlp.initialize() first.")
        return Checkpoint.read(self.source) if isinstance(self.source, Path) else self.source

    def restore(self, checkpoint: Checkpoint) -> None:
        """Drop the network; the next use builds it from this checkpoint."""
        self.source, self._network, self._optimizer = checkpoint, None, None

    def start_untrained(self, fitted: dict[str, Any]) -> None:
        """Build the config's architecture over its base, with new adapters and heads."""
        self._network, self._optimizer = self._untrained(fitted, self.base_model), None

    def _untrained(self, fitted: dict[str, Any], base_model: str | None) -> "Network":
        if base_model is not None and not Path(base_model).is_dir():
            raise ModelError(f"base_model must be a folder, and {base_model!r} is none.")
        folder = base_folder(base_model or self.settings.base, self.settings.revision)
        return self._build(self.settings, fitted, folder).to(get_torch_default_device())

    def _load(self, checkpoint: Checkpoint) -> "Network":
        if checkpoint.kind != self.kind:
            raise ModelError(f"A {self.kind} pipe can't load a {checkpoint.kind} model.")
        # Loading a trained model must not move the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            network = _shim_for(checkpoint)._untrained(checkpoint.fitted, self.base_model)
        network.load_weights(checkpoint.weights)
        return network

    @contextmanager
    def running(self, precision: str, *, training: bool = False) -> Iterator[Any]:
        """The network, for one thread at a time: its mode and precision are shared state."""
        network = self.network
        arithmetic = network.computing_in(precision, training)
        with self._lock, torch.set_grad_enabled(training), arithmetic:
            yield network.train(training)

    def accumulate(self, summed_loss: torch.Tensor, examples: int) -> None:
        """Losses are sums, so that uneven sub-batches weigh each example alike."""
        summed_loss.backward()
        self._pending_examples += examples

    @property
    def optimizer(self) -> torch.optim.AdamW:
        """The AdamW that holds the moments. thinc's optimizer only gives it its settings."""
        if self._optimizer is None:
            self._optimizer = torch.optim.AdamW(self.network.trainable().values(), fused=True)
        return self._optimizer

    def finish_update(self, optimizer: Optimizer) -> None:
        """Take one step on the mean of the accumulated gradients."""
        if not self._pending_examples:
            return
        (group,) = self.optimizer.param_groups
        group.update(
            lr=optimizer.learn_rate,
            betas=(optimizer.b1, optimizer.b2),
            eps=optimizer.eps,
            weight_decay=optimizer.L2,
        )
        for parameter in group["params"]:
            if parameter.grad is not None:
                parameter.grad /= self._pending_examples
        limit = optimizer.grad_clip or torch.inf
        torch.nn.utils.clip_grad_norm_(group["params"], limit, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self._pending_examples = 0
        self.network.fitted["steps"] = self.network.fitted.get("steps", 0) + 1

    def to_device(self, device_type: str, device_id: int) -> None:
        """Move the network to the CPU or a GPU."""
        self.move_to(torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}"))

    def move_to(self, device: torch.device) -> None:
        """The same for any device of torch's. It needs no CuPy, as thinc's own GPU support does."""
        if device != self.network.device:
            self.network.to(device)
            self.network.reduced_weights.forget()

    def within_memory(self, work: Callable[[], Result]) -> Result:
        """Do the work, and again with half the batch each time that the GPU runs out of memory."""
        while True:
            try:
                return work()
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if not halve_batches(self.network.device):
                    raise ModelError(
                        "The GPU has too little free memory even for the smallest batch. Close "
                        "other programs that use it, or use --device cpu."
                    ) from error

    def to_bytes(self) -> bytes:
        """The checkpoint's files, as one message."""
        return srsly.msgpack_dumps(self.checkpoint().to_files())

    def from_bytes(self, data: bytes) -> "NetworkShim":
        """Restore the checkpoint that `to_bytes` gave."""
        self.restore(Checkpoint.from_files(srsly.msgpack_loads(data), "the given bytes"))
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker gets the small checkpoint and loads the base model itself."""
        state = {
            k: v for k, v in vars(self).items() if k not in ("_network", "_optimizer", "_lock")
        }
        return state if self._network is None else {**state, "source": self.checkpoint()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._forget_process()


def _shim_for(checkpoint: Checkpoint) -> NetworkShim:
    """The architecture that the checkpoint names, with the checkpoint's settings."""
    name = checkpoint.architecture
    try:
        shims = registry.architectures.get(name)(**checkpoint.settings).shims
    except RegistryError as error:
        raise ModelError(
            f"This model needs the architecture {name!r}, which is not installed. Upgrade "
            "spacy-stance, or install the package that registers it."
        ) from error
    except TypeError as error:
        raise ModelError(
            f"The model's settings don't fit the architecture {name!r} ({error}). If a newer "
            "release saved it, upgrade spacy-stance."
        ) from error
    if not (shims and isinstance(shims[0], NetworkShim) and shims[0].kind == checkpoint.kind):
        raise ModelError(f"The architecture {name!r} builds no {checkpoint.kind} model.")
    return shims[0]
