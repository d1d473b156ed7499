"""A copy of a LeRobot data set of version 2, in which each episode has a scene of its own."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageDraw


def scene(width: int, height: int, rng: np.random.Generator) -> Callable[[Any], Any]:
    """A crop to 70 to 95% of each side, three to six shapes that lie in front, and a light."""
    size = np.array([width, height])
    share = rng.uniform(0.7, 0.95)
    corner = rng.uniform(0, 1 - share, 2) * size
    gains = rng.uniform(0.6, 1.4) * rng.uniform(0.8, 1.2, (3, 1))
    light = np.clip(gains * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4), 0, 1)
    table = (255 * light).astype(int).ravel().tolist()
    clutter = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(clutter)
    for _ in range(rng.integers(3, 7)):
        place, extent = rng.uniform(0, 0.9, 2) * size, rng.uniform(0.08, 0.22, 2) * size
        colour = (*rng.integers(256, size=3).tolist(), 255)
        (pen.ellipse if rng.integers(2) else pen.rectangle)([*place, *(place + extent)], colour)

    def change(image: Any) -> Any:
        box = (*corner, *(corner + share * size))
        cropped = image.resize((width, height), Image.Resampling.BILINEAR, box)
        cropped.paste(clutter, mask=clutter)
        return cropped.point(table)

    return change


def film_again(source: Path, target: Path, rng: np.random.Generator) -> None:
    with av.open(source) as old, av.open(target, "w") as new:
        seen = old.streams.video[0]
        size = {"width": seen.codec_context.width, "height": seen.codec_context.height}
        stream = new.add_stream("mpeg4", rate=seen.guessed_rate, bit_rate=1_500_000, **size)
        change = scene(**size, rng=rng)
        for frame in old.decode(seen):
            new.mux(stream.encode(av.VideoFrame.from_image(change(frame.to_image()))))
        new.mux(stream.encode())


def with_scenes(source: Path, folder: Path) -> Path:
    if not folder.exists():
        draft = folder.with_suffix(".draft")
        shutil.copytree(source, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for number, video in enumerate(sorted(source.glob("videos/**/*.mp4"))):
            film_again(video, draft / video.relative_to(source), np.random.default_rng(number))
        draft.rename(folder)
    return folder
