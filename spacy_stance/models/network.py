"""What both networks share: stored weights and arithmetic precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, ClassVar

import safetensors.torch
import torch
from torch import nn

from ..errors import InputError, ModelError
from .checkpoint import Checkpoint
from .int8 import int8_supported
from .lora import FrozenLinear

PROBE_TEXT = (
    "We wrote to the board in March 2019, and nobody replied! Is that fair? Frankly, I think "
    "the new policy costs too much ($40 a week), although my neighbours say it keeps us safe."
)


class Network(nn.Module):
    kind: ClassVar[str]
    settings: Any
    fitted: dict[str, Any]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def probe(self) -> None:
        """Run `PROBE_TEXT` through every layer."""
        raise NotImplementedError

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def to_checkpoint(self, dtype: torch.dtype = torch.float32) -> Checkpoint:
        tensors = {name: p.detach().to("cpu", dtype) for name, p in self.trainable().items()}
        weights = safetensors.torch.save(tensors)
        return Checkpoint(self.kind, asdict(self.settings), dict(self.fitted), weights)

    def load_weights(self, weights: bytes, prefix: str = "") -> None:
        """Loads every tensor whose name starts with `prefix`."""
        tensors, own = (
            {name: tensor for name, tensor in named.items() if name.startswith(prefix)}
            for named in (safetensors.torch.load(weights), self.trainable())
        )
        misfits = sorted(own.keys() ^ tensors.keys()) or [
            name for name in own if own[name].shape != tensors[name].shape
        ]
        if misfits:
            raise ModelError(
                f"The adapter does not fit its base model: {len(misfits)} tensors are missing, "
                f"unexpected or of another shape, such as {misfits[0]}. It was trained over "
                f"{self.settings.base!r}; `base_model` must be a copy of that model."
            )
        with torch.no_grad():
            for name, parameter in own.items():
                parameter.copy_(tensors[name])

    def start_from(self, weights: bytes) -> None:
        """Loads an earlier model's tensors. Adapters that it lacks stay untrained."""
        own = safetensors.torch.load(self.to_checkpoint().weights)
        self.load_weights(safetensors.torch.save(own | safetensors.torch.load(weights)))

    @contextmanager
    def computing_in(self, precision: str) -> Iterator[None]:
        frozen = [module for module in self.modules() if isinstance(module, FrozenLinear)]
        can_use_int8 = bool(frozen) and self.device.type == "cpu" and int8_supported()
        if precision == "auto":
            precision = "int8" if can_use_int8 else "float32"
            precision = "bfloat16" if _has_fast_bfloat16(self.device) else precision
        if precision == "int8":
            if not can_use_int8:
                raise InputError('Precision "int8" needs LoRA and an x86 CPU. Use "auto".')
            if not any(layer.int8 for layer in frozen):
                self._prepare_int8(frozen)
        for layer in frozen:
            layer.use_int8 = precision == "int8"
        with torch.autocast(self.device.type, torch.bfloat16, enabled=precision == "bfloat16"):
            yield

    def _prepare_int8(self, frozen: list[FrozenLinear]) -> None:
        was_training = self.training
        self.eval()
        for layer in frozen:
            layer.probing, layer.use_int8 = True, False
        with torch.no_grad():
            self.probe()
        for layer in frozen:
            layer.probing = False
        self.train(was_training)


def _has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
