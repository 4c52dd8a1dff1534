"""Which arithmetic is fastest here, on one feed-forward layer. Needs `onnx` and `onnxruntime`."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import checkout  # noqa: F401
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor

from research.evaluation import hardware
from research.packaging import markdown_table
from research.speed.clock import seconds
from spacy_stance.models.runtime.int8 import Int8Linear

Product = Callable[[Tensor], Tensor]
ROWS, WIDTH, INNER_WIDTH = 1024, 768, 3072


def in_onnx(weight: Tensor, quantized: bool) -> Product:
    """The product with `weight`, computed by ONNX Runtime."""
    ends = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, ["rows", None]) for n in "xy"]
    matrix = numpy_helper.from_array(weight.t().contiguous().numpy(), "w")
    node = helper.make_node("MatMul", ["x", "w"], ["y"])
    graph = helper.make_graph([node], "layer", ends[:1], ends[1:], [matrix])
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)])
    options: Any = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, path := Path(folder) / "layer.onnx")
        if quantized:
            quantize_dynamic(path, path, per_channel=True, reduce_range=True)
        session = onnxruntime.InferenceSession(path, options)
    return lambda rows: torch.from_numpy(session.run(None, {"x": rows.numpy()})[0])


def main() -> None:
    """Print the rate of each arithmetic, and how far its result moves with the batch."""
    torch.manual_seed(0)
    rows, weight = torch.randn(ROWS, WIDTH), torch.randn(INNER_WIDTH, WIDTH) / WIDTH**0.5
    halved, table = weight.bfloat16(), []
    builders: dict[str, Callable[[], Product]] = {
        "torch, float32": lambda: lambda x: x @ weight.t(),
        "torch, bfloat16": lambda: lambda x: (x.bfloat16() @ halved.t()).float(),
        "torch, int8 (ours)": lambda: Int8Linear(weight, None, rows.abs().amax(0)),
        "ONNX Runtime, float32": lambda: in_onnx(weight, False),
        "ONNX Runtime, int8": lambda: in_onnx(weight, True),
    }
    for name, build in builders.items():
        product = build()
        rate = 2 * rows.numel() * INNER_WIDTH / min(seconds(product, rows) for _ in range(10))
        moved = (product(rows)[:32] - product(rows[:32])).abs().max()
        table.append([name, f"{rate / 1e9:.0f}", f"{moved:.0e}"])
    print(markdown_table(["", "G operations a second", "Change with the batch"], table))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
