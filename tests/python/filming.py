"""LeRobot data sets with videos, of a disc that crosses a table of each episode's own colour."""

import json

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

FPS = 10
CODECS = {
    "mpeg4": {"b": "1M", "bf": "2", "g": "12"},
    "libx264": {"g": "7"},
    "libsvtav1": {"g": "2", "preset": "12"},
}


def film(rng, backwards=False):
    steps = int(rng.integers(58, 70))
    gone = np.linspace(0, 1, steps)[:: -1 if backwards else 1, None, None]
    rows, columns = np.mgrid[:64, :96]
    x, y = 14 + 68 * gone, 46 - rng.uniform(24, 30) * np.sin(np.pi * gone)
    disc = np.hypot(columns - x, rows - y) < 12
    return np.where(disc[..., None], [250, 40, 20], rng.integers(90, 130, 3)).astype(np.uint8)


def write_video(path, frames, codec="mpeg4", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", options=options) as file:
        height, width = frames.shape[1:3]
        stream = file.add_stream(codec, FPS, CODECS[codec], width=width, height=height)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame)))
        file.mux(stream.encode())


def read_video(path):
    with av.open(path) as file:
        return np.stack([frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)])


def _write(folder, name, **columns):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), folder / name)


def _write_steps(folder, name, lengths, first, with_states):
    steps = np.concatenate([np.arange(length) for length in lengths])
    states = {"observation.state": np.c_[np.sin(steps / 30), np.cos(steps / 20)].tolist()}
    _write(
        folder,
        name,
        episode_index=first + np.repeat(np.arange(len(lengths)), lengths),
        frame_index=steps,
        timestamp=(steps / FPS).astype(np.float32),
        **(states if with_states else {}),
    )


def _describe(folder, cameras, **about):
    (folder / "meta").mkdir(exist_ok=True)
    about |= {"fps": FPS, "features": {camera: {"dtype": "video"} for camera in cameras}}
    (folder / "meta/info.json").write_text(json.dumps(about))
    return folder


def save_v2(folder, films, camera="observation.images.top", with_states=True):
    for number, frames in enumerate(films):
        name = f"episode_{number:06}"
        _write_steps(folder, f"data/chunk-000/{name}.parquet", [len(frames)], number, with_states)
        write_video(folder / f"videos/chunk-000/{camera}/{name}.mp4", frames, movflags="faststart")
    path = "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4"
    return _describe(folder, [camera], video_path=path)


def save_v3(folder, films):
    """With no states. Each codec has a camera, and one file that has the last episode first."""
    lengths = [len(frames) for frames in films]
    _write_steps(folder, "data/chunk-000/file-000.parquet", lengths, 0, with_states=False)
    places = {"episode_index": range(len(films))}
    for codec in CODECS:
        write_video(
            folder / f"videos/{codec}/chunk-000/file-004.mp4", np.concatenate(films[::-1]), codec
        )
        places |= {
            f"videos/{codec}/chunk_index": [0] * len(films),
            f"videos/{codec}/file_index": [4] * len(films),
            f"videos/{codec}/from_timestamp": (sum(lengths) - np.cumsum(lengths)) / FPS,
        }
    _write(folder, "meta/episodes/chunk-000/file-000.parquet", **places)
    path = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
    return _describe(folder, CODECS, video_path=path)
