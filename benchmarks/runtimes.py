"""A crtr model in ONNX Runtime and OpenVINO, in every precision that they offer here."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import openvino
from numpy.typing import NDArray
from onnxruntime import quantization
from torch_model import TorchModel

Floats = NDArray[np.float32]
Forward = Callable[[Floats], Floats]
Load = Callable[[int, tuple[int, ...]], Forward]
VERSIONS = f"ONNX Runtime {onnxruntime.__version__}, OpenVINO {openvino.__version__.split('-')[0]}"


def write_onnx(model: TorchModel, example: Floats, path: Path) -> None:
    """Batch norm is folded into the convolutions, as any exporter would leave it."""
    given = {name: tensor.numpy() for name, tensor in model.tensors.items()}
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def add(kind: str, *inputs: str | Floats, **attributes: object) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(onnx.numpy_helper.from_array(value, f"weight{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        name = f"node{len(nodes)}"
        nodes.append(onnx.helper.make_node(kind, names, [name], name, **attributes))
        return name

    def linear(inputs: str, name: str) -> str:
        return add("Add", add("MatMul", inputs, given[f"{name}.weight"].T), given[f"{name}.bias"])

    def layer(inputs: str, name: str) -> str:
        gain, shift = given[f"{name}.norm.weight"], given[f"{name}.norm.bias"]
        if not model.conv:
            return add("LayerNormalization", linear(inputs, name), gain, shift)
        gain = gain / np.sqrt(given[f"{name}.norm.running_var"] + np.float32(1e-5))
        bias = (given[f"{name}.bias"] - given[f"{name}.norm.running_mean"]) * gain + shift
        weight = given[f"{name}.weight"] * gain[:, None, None, None]
        return add("Conv", inputs, weight, bias, pads=[1] * 4)

    trunk = add("Relu", layer("inputs", "stem"))
    for block in range(model.shape["depth"] // 2):
        branch = add("Relu", layer(trunk, f"blocks.{block}.first"))
        trunk = add("Add", layer(branch, f"blocks.{block}.second"), trunk)
    if model.conv:
        trunk = add("Flatten", add("GlobalAveragePool", trunk))
    describe = partial(onnx.helper.make_tensor_value_info, elem_type=onnx.TensorProto.FLOAT)
    outputs = describe(linear(trunk, "head"), shape=["batch", model.shape["outputs"]])
    inputs = describe("inputs", shape=["batch", *example.shape[1:]])
    graph = onnx.helper.make_graph(nodes, "crtr", [inputs], [outputs], constants)
    version = onnx.helper.make_opsetid("", 17)
    onnx.save(onnx.helper.make_model(graph, opset_imports=[version], ir_version=8), path)


class Calibration:
    """Real inputs, from which static quantisation takes each layer's range."""

    def __init__(self, inputs: Floats) -> None:
        self.batches = iter([{"inputs": inputs}])

    def get_next(self) -> dict[str, Floats] | None:
        return next(self.batches, None)


def in_onnx_runtime(path: Path, threads: int, _shape: tuple[int, ...]) -> Forward:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda inputs: session.run(None, {"inputs": inputs})[0]


def in_openvino(path: Path, precision: str, threads: int, shape: tuple[int, ...]) -> Forward:
    core = openvino.Core()
    model = core.read_model(path)
    model.reshape(list(shape))  # A fixed batch lets it choose its fastest kernels.
    settings = {
        "INFERENCE_PRECISION_HINT": precision,
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_CPU_PINNING": False,  # Two copies would be pinned to one core.
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda inputs: request.infer([inputs], share_inputs=True, share_outputs=True)[0]


def variants(model: TorchModel, inputs: Floats, folder: Path) -> Iterator[tuple[str, str, Load]]:
    """A runtime, a precision, and what loads the model there for some threads and input shape."""
    exact, static, dynamic = (folder / f"{name}.onnx" for name in ("exact", "static", "dynamic"))
    write_onnx(model, inputs, exact)
    logging.disable(logging.WARNING)  # The quantiser's advice on preprocessing.
    quantise = partial(quantization.quantize_static, activation_type=quantization.QuantType.QUInt8)
    # Quantising a convolution's neighbours lets a runtime keep whole blocks in 8 bits.
    kinds = None if model.conv else ["MatMul"]
    quantise(exact, static, Calibration(inputs), op_types_to_quantize=kinds)
    quantization.quantize_dynamic(exact, dynamic, op_types_to_quantize=["MatMul"])
    yield "ONNX Runtime", "fp32", partial(in_onnx_runtime, exact)
    yield "ONNX Runtime", "static int8", partial(in_onnx_runtime, static)
    if not model.conv:
        yield "ONNX Runtime", "dynamic int8", partial(in_onnx_runtime, dynamic)
    yield "OpenVINO", "fp32", partial(in_openvino, exact, "f32")
    yield "OpenVINO", "static int8", partial(in_openvino, static, "f32")
    if "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        yield "OpenVINO", "bf16", partial(in_openvino, exact, "bf16")
        yield "OpenVINO", "static int8 with bf16", partial(in_openvino, static, "bf16")
