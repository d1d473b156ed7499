"""Small data sets in LeRobot's layout."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from episodes import EPISODES


def vectors(array):
    return pa.FixedSizeListArray.from_arrays(array.ravel(), array.shape[1])


def save_lerobot(folder, episodes=EPISODES, names=None, tasks=None, **about):
    """A data set of version 3 in one file. `tasks` has each episode's words."""
    (folder / "meta").mkdir(parents=True)
    (folder / "data/chunk-000").mkdir(parents=True)
    lengths = [len(episode) for episode in episodes]
    steps = np.concatenate([np.arange(length) for length in lengths])
    known = list(dict.fromkeys(tasks or ["lift"]))
    columns = {
        "action": vectors(-np.concatenate(episodes)),
        "observation.state": vectors(np.concatenate(episodes)),
        "frame_index": steps,
        "episode_index": np.repeat(np.arange(len(lengths)), lengths),
        "index": np.arange(len(steps)),
        "task_index": np.repeat([known.index(each) for each in tasks], lengths)
        if tasks
        else 0 * steps,
    }
    pq.write_table(pa.table(columns), folder / "data/chunk-000/file-000.parquet")
    words = pa.table({"task_index": range(len(known)), "__index_level_0__": known})
    pq.write_table(words, folder / "meta/tasks.parquet")
    usual = {
        "codebase_version": "v3.0",
        "fps": 30,
        "total_frames": len(steps),
        "data_path": "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet",
        "features": {key: {"names": names} for key in ("action", "observation.state")},
    }
    (folder / "meta/info.json").write_text(json.dumps(usual | about))
    return folder
