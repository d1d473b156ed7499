"""Measures refusals, growth with the input, and ranks. Exits with 1 if a limit does not hold."""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
from over_limit import CASES, cap_memory, npy_header
from ranks import measure_ranks
from stops import measure_stops

LONGEST_REFUSAL = 2
MOST_FOR_TEN_TIMES = 12
STEPS, VALUES = 1000, 100  # In an episode, and in a step.


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*arguments: object) -> Cost:
    """Of a command under the 4 GB cap."""
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(
        ["crtr", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=cap_memory,
    ) as process:
        # Not from wait4, whose figure includes this process's memory from before the exec.
        while process.poll() is None:
            with contextlib.suppress(OSError):
                found = re.search(
                    r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()
                )
                peak = int(found[1]) if found else peak
            time.sleep(0.005)
    if process.returncode not in (0, 1):
        sys.exit(f"crtr {' '.join(map(str, arguments))} ended with {process.returncode}")
    return Cost(time.perf_counter() - began, peak / 1024)


def compare(label: str, small: Cost, large: Cost) -> bool:
    ratio = large.seconds / small.seconds
    print(
        f"| {label} | {small.seconds:.1f} s, {large.seconds:.1f} s | {ratio:.1f} "
        f"| {small.megabytes:.0f} MB, {large.megabytes:.0f} MB |",
        flush=True,
    )
    return ratio <= MOST_FOR_TEN_TIMES


def measure_limits(folder: Path) -> bool:
    slowest = 0.0
    for case in CASES:
        command = ["crtr", *case.arguments(folder / "input")]
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)
        seconds = time.perf_counter() - began
        if done.returncode != 2 or case.cause not in done.stderr:
            sys.exit(f"{case.name} was not refused as it should be: {done.stderr}")
        print(f"{case.name:<20}{seconds:.2f} s", flush=True)
        slowest = max(slowest, seconds)
    print(f"The slowest of {len(CASES)} refusals took {slowest:.2f} s.")
    return slowest < LONGEST_REFUSAL


def measure_instances(folder: Path) -> bool:
    met = True
    for domain, count in (("npuzzle", 3000), ("digitjumper", 3000)):
        costs = []
        for instances in (count, 10 * count):
            cost_of("generate", domain, "--count", instances, "--out", folder / domain)
            search = ["--search", "greedy", "--budget", 100]
            costs.append(cost_of("solve", domain, folder / domain, "--json", *search))
        met &= compare(f"`solve {domain}`, {count:,} and {10 * count:,} instances", *costs)
        met &= costs[1].megabytes < 1.1 * costs[0].megabytes
    return met


def episode(number: int) -> np.typing.NDArray[np.float32]:
    return np.random.default_rng(number).random((STEPS, VALUES), np.float32).cumsum(0)


def write_npy(path: Path, episodes: int) -> None:
    with path.open("wb") as file:
        file.write(npy_header((episodes, STEPS, VALUES)))
        for number in range(episodes):
            file.write(episode(number).tobytes())


def write_hdf5(path: Path, episodes: int) -> None:
    with h5py.File(path, "w") as file:
        steps = file.create_dataset("observations", (episodes * STEPS, VALUES), "f4", chunks=True)
        for first in range(0, episodes, 100):
            block = np.concatenate([episode(number) for number in range(first, first + 100)])
            steps[first * STEPS : (first + 100) * STEPS] = block
        file["timeouts"] = np.arange(1, episodes * STEPS + 1) % STEPS == 0


def write_csv(path: Path, episodes: int) -> None:
    rows = [",".join(f"{value:.2f}" for value in step) for step in episode(0)]
    with path.open("w") as file:
        file.write("episode," + ",".join(f"x{column}" for column in range(VALUES)) + "\n")
        for number in range(episodes):
            file.writelines(f"{number},{row}\n" for row in rows)


def measure_data(folder: Path) -> bool:
    met, data = True, folder / "data"
    writers: dict[str, tuple[Callable[[Path, int], None], int]] = {
        "npy": (write_npy, 1500),
        "HDF5": (write_hdf5, 1500),
        "CSV": (write_csv, 200),
    }
    for name, (write, episodes) in writers.items():
        costs, sizes = [], []
        for count in (episodes, 10 * episodes):
            write(data, count)
            os.sync()
            sizes.append(f"{data.stat().st_size / 1e9:.2g}")
            run = ["--out", folder / "run", "--overwrite", "--set", "validation_count=5"]
            # A shared disk's speed swings widely, so the better of two turns counts.
            turns = [cost_of("train", "--data", data, "--steps", 200, *run) for _ in range(2)]
            costs.append(min(turns))
        met &= compare(f"`train --data`, {' and '.join(sizes)} GB of {name}", *costs)
    return met


def main() -> int:
    measurements = {
        "limits": measure_limits,
        "instances": measure_instances,
        "data": measure_data,
        "ranks": measure_ranks,
        "stops": measure_stops,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=measurements)
    chosen = measurements[parser.parse_args().measurement]
    with tempfile.TemporaryDirectory() as folder:
        return 0 if chosen(Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
