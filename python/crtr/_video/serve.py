"""Answers one request of src/video/helper.cpp, from standard input."""

import base64
import functools
import io
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

from . import VideoError, require

Request: TypeAlias = dict[str, Any]
Reply: TypeAlias = tuple[dict[str, Any], bytes]


def _embedder(request: Request) -> tuple[Reply, Callable[[bytes, Any], bytes]]:
    """The network takes seconds to load, so that waits for a clip which is not in the cache."""
    require("torch", "transformers", "huggingface_hub")
    import numpy as np

    from .cache import remembered
    from .weights import Weights

    weights = Weights(request["vision"], request["weights"])
    loading = threading.Lock()

    @functools.cache
    def network() -> Any:
        from .network import Network

        return Network(weights.folder)

    def embed_all(frames: Any) -> Any:
        with loading:
            loaded = network()
        return np.stack([loaded.embed(pixels) for pixels in frames])

    def embed(digest: bytes, frames: Any) -> bytes:
        values = remembered(weights.hash.encode() + digest, lambda: embed_all(frames))
        if not np.isfinite(values).all():
            raise VideoError(f"{weights.vision} gives values that are not finite")
        return values.astype(np.float32).tobytes()

    return ({"vision": weights.vision, "weights": weights.hash}, b""), embed


def _clips(request: Request) -> Iterator[Reply]:
    from .clips import Clip, ClipError, opened

    first, embed = _embedder(request) if request["do"] == "embed" else (({}, b""), None)
    yield first

    def answer(fields: dict[str, Any]) -> Reply:
        clip = Clip(**fields)
        try:
            with opened(clip.file) as video:
                digest, keys = clip.survey(video)
                values = embed(digest, clip.frames(video, keys)) if embed else b""
        except ClipError as error:
            return {"fault": str(error)}, b""
        return {"digest": int.from_bytes(digest[:8])}, values

    yield from ThreadPoolExecutor(request["threads"]).map(answer, request["clips"])


def _picture(file: str, seconds: float) -> bytes:
    from .clips import ClipError, opened

    image = None
    try:
        with opened(file) as video:
            for now, frame in video.frames_from(seconds):
                image = frame
                if now >= seconds - video.interval / 2:
                    break
    except ClipError:
        return b""
    jpeg = io.BytesIO()
    if image is not None:
        small = image.to_image()
        small.thumbnail((240, 240))
        small.save(jpeg, "JPEG", quality=70)
    return base64.b64encode(jpeg.getvalue())


def _replies(request: Request) -> Iterator[Reply]:
    try:
        require("av", "numpy", "PIL")
        if request["do"] == "pictures":
            yield from (({}, _picture(**still)) for still in request["stills"])
        else:
            yield from _clips(request)
    except VideoError as error:
        yield {"error": str(error)}, b""


def main() -> None:
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    # Each clip has a thread of its own, and the command draws its own bar.
    os.environ |= {
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HUB_VERBOSITY": "error",
        "TRANSFORMERS_VERBOSITY": "error",
    }
    # Whatever a library prints must not pass for a reply.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as out:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for about, payload in _replies(json.load(sys.stdin.buffer)):
            out.write(json.dumps(about | {"bytes": len(payload)}).encode() + b"\n" + payload)
            out.flush()
