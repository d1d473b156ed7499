"""Runs the programs that the speed tables time."""

import json
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CRTR = ROOT / "build/pinned/bin/crtr"
WARM_UP_STEPS = 10
BARELY_VALIDATED = [
    *("--set", "validation_count=1", "--set", "validation_budget=1"),
    *("--set", "validate_every=1000000"),
]


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):  # 1 only says that an instance is unsolved.
        sys.exit(done.stderr)
    return done.stdout


def states_a_second(program: Path, options: Sequence[object]) -> float:
    """States scored in a second of a whole solve, with its start-up, loading and search."""
    start = time.perf_counter()
    lines = output_of(program, "solve", *options, "--json").splitlines()
    seconds = time.perf_counter() - start
    return float(sum(json.loads(line)["evaluated"] for line in lines)) / seconds


def steps_a_second(program: Path, options: Sequence[object], steps: int) -> float:
    """From the difference of two runs, which leaves out what only a run's start costs."""

    def seconds_for(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            output_of(
                program, "train", *options, "--steps", count, "--out", folder, *BARELY_VALIDATED
            )
            info = output_of(program, "info", Path(folder, "model.safetensors"), "--json")
            return float(json.loads(info)["train_seconds"])

    return steps / (seconds_for(WARM_UP_STEPS + steps) - seconds_for(WARM_UP_STEPS))


def untrained_cube(program: Path, folder: Path) -> Path:
    """The paper's dense network, 512 wide with 8 layers. Training would not change its speed."""
    options = ["--recipe", "paper", "--learner", "random", "--out", folder, *BARELY_VALIDATED]
    output_of(program, "train", "cube", *options)
    return folder / "model.safetensors"


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()
