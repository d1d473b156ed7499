"""How long the way from a folder of videos to its report takes, in how much memory, and how long a
monitor's steps take."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from huggingface_hub.constants import HF_HUB_CACHE
from robots_figures import DATA, ROOT

import crtr

PROGRAM = ROOT / "build/pinned/bin/crtr"
VIDEOS = DATA / "g1-video"
# A process's peak starts at its parent's, so a small parent stands between.
MEASURE = """import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_maxrss // 1024)
sys.exit(status != 0)"""


def to_the_report(data: Path, folder: Path, *training: str) -> str:
    began, peaks = time.monotonic(), []
    for words in (
        ["train", "--out", folder / "run", "--overwrite", *training],
        ["progress", "--model", folder / "run", "--report", folder / "page.html"],
    ):
        command = [sys.executable, "-S", "-c", MEASURE, PROGRAM, *words, "--data", data]
        cache = os.environ | {"XDG_CACHE_HOME": str(folder), "HF_HUB_CACHE": str(HF_HUB_CACHE)}
        done = subprocess.run([*map(str, command)], env=cache, capture_output=True, check=True)
        peaks.append(int(done.stdout.split()[-1]))
    return f"{time.monotonic() - began:.0f} s, and at most {max(peaks)} MB in one process"


def copies(count: int, folder: Path) -> Path:
    """Their embeddings are the cache's."""
    (sets := folder / f"{count}-sets").mkdir()
    for number in range(count):
        (sets / str(number)).symlink_to(VIDEOS)
    return sets


def microseconds_a_step() -> str:
    episodes = crtr.trajectories(crtr.Files(DATA / "lerobot-v21-g1"))
    monitor = crtr.train(data=episodes, steps=20, threads=1).monitor()
    times = []
    for row in np.concatenate(episodes):
        began = time.perf_counter()
        monitor.step(row)
        times.append(1e6 * (time.perf_counter() - began))
    first, last = np.median(times[:3000]), np.median(times[-3000:])
    return f"{first:.0f} at first, and {last:.0f} after {len(times)} steps"


def print_daily_figures() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("With nothing in the cache:", to_the_report(VIDEOS, folder), flush=True)
        for count in (3, 12):
            figures = to_the_report(copies(count, folder), folder, "--steps", "100")
            print(f"{count} copies, from the cache: {figures}", flush=True)
    print("Microseconds for a monitor's step:", microseconds_a_step())
