"""The bridge between thinc and either torch network."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device

from spacy_stance.errors import ModelError
from spacy_stance.models.runtime.checkpoint import Checkpoint
from spacy_stance.models.runtime.hub import base_folder

if TYPE_CHECKING:
    from spacy_stance.models.runtime.network import Network


class NetworkShim(Shim):
    """Builds its network on first use, and trains it with a torch AdamW.

    thinc's own PyTorchShim clips per tensor, pickles every weight and can't do bfloat16.
    """

    def __init__(
        self, kind: str, settings: Any, build: Callable[[Any, dict[str, Any], Path], "Network"]
    ) -> None:
        super().__init__(None)
        self.kind, self.settings, self._build = kind, settings, build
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
        if self._network is not None:
            return self._network.to_checkpoint()
        if self.source is None:
            raise ModelError(f"This {self.kind} model is untrained. Call nlp.initialize() first.")
        return Checkpoint.read(self.source) if isinstance(self.source, Path) else self.source

    def restore(self, checkpoint: Checkpoint) -> None:
        self.source, self._network, self._optimizer = checkpoint, None, None

    def start_untrained(self, fitted: dict[str, Any]) -> None:
        self._network, self._optimizer = self._on_base(asdict(self.settings), fitted), None

    def _on_base(self, settings: dict[str, Any], fitted: dict[str, Any]) -> "Network":
        if self.base_model is not None and not Path(self.base_model).is_dir():
            raise ModelError(f"base_model must be a folder, and {self.base_model!r} is none.")
        folder = base_folder(self.base_model or settings["base"], settings["revision"])
        network = self._build(type(self.settings)(**settings), fitted, folder)
        return network.to(get_torch_default_device())

    def _load(self, checkpoint: Checkpoint) -> "Network":
        if checkpoint.kind != self.kind:
            raise ModelError(f"A {self.kind} pipe can't load a {checkpoint.kind} model.")
        # Loading a trained model must not move the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            network = self._on_base(checkpoint.settings, checkpoint.fitted)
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
        if self._optimizer is None:
            self._optimizer = torch.optim.AdamW(self.network.trainable().values(), fused=True)
        return self._optimizer

    def finish_update(self, optimizer: Optimizer) -> None:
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
        self.network.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        self.network.reduced_weights.forget()

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.checkpoint().to_files())

    def from_bytes(self, data: bytes) -> "NetworkShim":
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
