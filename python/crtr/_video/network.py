"""What a frozen, pretrained network makes of an image."""

import inspect
import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from PIL import Image

from . import VideoError

# Stored models depend on these, and src/video/embedding.cpp on the last two.
_WIDTH, _HEIGHT = 168, 126
_GRID = (3, 4)
_CHANNELS = 128

_IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}


class Network:
    """Threads may share one."""

    def __init__(self, folder: Path) -> None:
        # Where the processor has 16-bit arithmetic, that is nearly three times as fast.
        self._type = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        try:
            self._model = transformers.AutoModel.from_pretrained(
                folder, dtype=self._type, use_safetensors=True, trust_remote_code=False
            ).eval()
            file = folder / "preprocessor_config.json"
            colours = _IMAGENET | (json.loads(file.read_bytes()) if file.exists() else {})
            self._mean, self._deviation = (torch.tensor(colours[key]) for key in _IMAGENET)
            takes = inspect.signature(self._model.forward).parameters
            self._options = {key: True for key in ["interpolate_pos_encoding"] if key in takes}
            channels = len(self._map(np.zeros((_HEIGHT, _WIDTH, 3), np.uint8)))
        except Exception as error:  # Each kind of network has errors of its own.
            cause = str(error).strip().partition("\n")[0]
            raise VideoError(
                f"{folder} is no network for images that works here: {cause}"
            ) from None
        # NumPy promises that this generator never changes.
        mixture = np.random.RandomState(0).standard_normal((channels, _CHANNELS))
        self._mixture = torch.tensor(mixture / np.sqrt(channels), dtype=torch.float32)

    def embed(self, pixels: NDArray[np.uint8]) -> NDArray[np.float16]:
        """By the row, the column and the channel of a coarse grid, so that places still count."""
        cells = torch.nn.functional.adaptive_avg_pool2d(self._map(pixels), _GRID)
        return np.asarray((cells.permute(1, 2, 0) @ self._mixture).flatten().half().numpy())

    def _map(self, pixels: NDArray[np.uint8]) -> Any:
        """Channels by rows by columns. One image at a time, so that none depends on another."""
        small = Image.fromarray(pixels).resize((_WIDTH, _HEIGHT), Image.Resampling.BICUBIC)
        image = (torch.tensor(np.asarray(small)) / 255 - self._mean) / self._deviation
        with torch.no_grad():
            batch = image.permute(2, 0, 1)[None].to(self._type)
            hidden = self._model(pixel_values=batch, **self._options).last_hidden_state[0].float()
        if hidden.ndim == 3:
            return hidden
        # A transformer's patches follow its other tokens.
        rows, columns = (side // self._model.config.patch_size for side in (_HEIGHT, _WIDTH))
        return hidden[-rows * columns :].T.reshape(-1, rows, columns)
