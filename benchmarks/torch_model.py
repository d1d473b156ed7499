"""A crtr model in eager PyTorch: the network that the baselines time."""

import json
import struct
from pathlib import Path

import torch
from torch.nn import functional


class TorchModel:
    """An embedding network with one-hot input, read from a crtr model file."""

    def __init__(self, path: Path, *, channels_last: bool = False) -> None:
        data = bytearray(path.read_bytes())
        start = 8 + struct.unpack_from("<Q", data)[0]
        header = json.loads(data[8:start])
        self.shape = json.loads(header.pop("__metadata__")["description"])["architecture"]
        self.conv = self.shape["encoder"] == "conv"
        self.layout = torch.channels_last if channels_last else torch.contiguous_format
        self.tensors: dict[str, torch.Tensor] = {}
        for name, entry in header.items():
            begin, end = entry["data_offsets"]
            flat = torch.frombuffer(data[start + begin : start + end], dtype=torch.float32)
            tensor = flat.reshape(entry["shape"]).clone()
            if tensor.dim() == 4:
                tensor = tensor.contiguous(memory_format=self.layout)
            elif tensor.dim() == 2 and name != "head.weight":
                tensor = tensor.t().contiguous()
            self.tensors[name] = tensor

    def encode(self, cells: torch.Tensor) -> torch.Tensor:
        one_hot = functional.one_hot(cells, self.shape["categories"]).float()
        if not self.conv:
            return one_hot.flatten(1)
        boards = one_hot.reshape(len(cells), self.shape["rows"], self.shape["cols"], -1)
        return boards.permute(0, 3, 1, 2).contiguous(memory_format=self.layout)

    def layer(self, inputs: torch.Tensor, name: str) -> torch.Tensor:
        own = self.tensors
        weight, bias = own[f"{name}.weight"], own[f"{name}.bias"]
        gain, shift = own[f"{name}.norm.weight"], own[f"{name}.norm.bias"]
        if not self.conv:
            product = functional.linear(inputs, weight, bias)
            return functional.layer_norm(product, gain.shape, gain, shift)
        mean, variance = own[f"{name}.norm.running_mean"], own[f"{name}.norm.running_var"]
        product = functional.conv2d(inputs, weight, bias, padding=1)
        return functional.batch_norm(product, mean, variance, gain, shift)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        trunk = self.layer(inputs, "stem").relu_()
        for block in range(self.shape["depth"] // 2):
            branch = self.layer(trunk, f"blocks.{block}.first").relu_()
            trunk = self.layer(branch, f"blocks.{block}.second").add_(trunk)
        if self.conv:
            trunk = trunk.mean((2, 3))
        return functional.linear(trunk, self.tensors["head.weight"], self.tensors["head.bias"])
