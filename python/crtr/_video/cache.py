"""Embeddings that have been made before, by the hash of all that they depend on."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Rises when the same frames and weights would give other values.
_VERSION = b"1"


def remembered(key: bytes, make: Callable[[], NDArray[np.float16]]) -> NDArray[np.float16]:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "crtr", "video")
    file = folder / f"{hashlib.sha256(_VERSION + key).hexdigest()}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(file), np.float16)
    values = make()
    # A full or read-only disk costs only time.
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as drafts:
            np.save(Path(drafts, file.name), values)
            Path(drafts, file.name).replace(file)
    return values
