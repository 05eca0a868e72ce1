"""Run a network of `transformers` in ONNX Runtime and in OpenVINO. The exports are kept."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

# Without this package, OpenVINO and its quantiser send nothing. With it, an import is reported.
sys.modules["openvino_telemetry"] = None

Network = Callable[[Tensor, Tensor], Tensor]  # from padded pieces and their mask to logits
Inputs = tuple[Tensor, Tensor]

_FOLDER = Path("runs/benchmarks")
_NAMES = ["ids", "mask"]


def all_of(network: Any, sample: Inputs) -> dict[str, Network]:
    """Left to itself, OpenVINO takes bfloat16 where the processor has it, and else float32."""
    import openvino

    folder = _FOLDER / network.name_or_path
    if not (folder / "int8.xml").exists():
        _export(network, sample, folder)
    return {
        "int8 ONNX Runtime": _in_onnx_runtime(folder / "int8.onnx"),
        "OpenVINO": _in_openvino(openvino.compile_model(folder / "float.onnx", "CPU")),
        "int8 OpenVINO": _in_openvino(openvino.compile_model(folder / "int8.xml", "CPU")),
    }


def _in_onnx_runtime(path: Path) -> Network:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)
    return lambda *inputs: torch.from_numpy(session.run(None, _named(inputs))[0])


def _in_openvino(compiled: Any) -> Network:
    return lambda *inputs: torch.from_numpy(compiled(_named(inputs))[0])


def _named(inputs: Inputs) -> dict[str, Any]:
    return {name: tensor.numpy() for name, tensor in zip(_NAMES, inputs, strict=True)}


def _export(network: Any, sample: Inputs, folder: Path) -> None:
    """Each runtime's own quantiser rounds it to int8."""
    import nncf
    import openvino
    from onnxruntime.quantization import quantize_dynamic

    folder.mkdir(parents=True, exist_ok=True)
    exact, axes = folder / "float.onnx", {name: {0: "rows", 1: "pieces"} for name in _NAMES}
    torch.onnx.export(network, sample, exact, input_names=_NAMES, dynamic_axes=axes, dynamo=False)
    # Without VNNI, sums of full bytes would overflow.
    options = {"op_types_to_quantize": ["MatMul"], "per_channel": True, "reduce_range": True}
    quantize_dynamic(exact, folder / "int8.onnx", **options)
    rounded = nncf.quantize(
        openvino.Core().read_model(exact),
        nncf.Dataset([_named(sample)]),
        model_type=nncf.ModelType.TRANSFORMER,
    )
    openvino.save_model(rounded, folder / "int8.xml", compress_to_fp16=False)
