"""Finds a pretrained network's files."""

import contextlib
import hashlib
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from . import VideoError

# Weights in any other format could run code.
_FILES = ["config.json", "preprocessor_config.json", "model*.safetensors", "model*.index.json"]


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").exists() and any(folder.glob("model*.safetensors"))


def _from_hub(name: str) -> Path:
    """The hub is asked only once, so that a later upload does not change the features."""
    try:
        with contextlib.suppress(LocalEntryNotFoundError):
            folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
            if _is_whole(folder):
                return folder
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The client lets those of its own libraries through.
        raise VideoError(
            f"{name} is no folder, and cannot be fetched from Hugging Face's hub"
            f" ({type(error).__name__}); get the weights with `hf download NAME --local-dir FOLDER`"
            " where the hub can be reached, and give --vision FOLDER"
        ) from None


class Weights:
    """`vision` is a folder or a name on the hub. An `expected` hash that is not empty must fit."""

    def __init__(self, vision: str, expected: str) -> None:
        is_folder = Path(vision).is_dir()
        self.folder = Path(vision).resolve() if is_folder else _from_hub(vision)
        self.vision = str(self.folder) if is_folder else vision
        if not _is_whole(self.folder):
            raise VideoError(f"{vision} lacks config.json or model.safetensors")
        whole = hashlib.sha256()
        for path in sorted(self.folder.glob("model*.safetensors")):
            with path.open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        self.hash = whole.hexdigest()[:16]
        if expected not in ("", self.hash):
            raise VideoError(
                f"{vision} has other weights than those that the model learnt with; name those with"
                " --vision, or train again"
            )
