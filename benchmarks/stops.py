"""Times how well --seconds, --minutes and signals hold, and measures --memory."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

MOST_SECONDS = 2
SCRAMBLE = "R U F2 D' L B2 R' F U2 L' D B R2 U' F' L2 D2 B' R U"
SLOW_RUNS = [
    "sokoban:size=20,boxes=12",
    "sokoban:size=64,boxes=8",
    "lightsout:size=20",
    "lightsout:size=64",
    "sokoban --recipe paper",
    "cube",
]


def train(run: str, *options: str) -> subprocess.Popen[bytes]:
    command = ["crtr", "train", *run.split(), "--out", "run", "--overwrite", *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def training_answers(run: str) -> bool:
    """Seconds to the first line, and from a signal to the end, at the worst of three moments."""
    first = stop = 0.0
    for delay in (0, 1.5, 4):
        began = time.monotonic()
        process = train(run)
        assert process.stderr
        process.stderr.readline()
        first = max(first, time.monotonic() - began)
        time.sleep(delay)
        process.send_signal(signal.SIGTERM)
        began = time.monotonic()
        _, errors = process.communicate()
        stop = max(stop, time.monotonic() - began)
        assert process.returncode == 128 + signal.SIGTERM, f"{run} ended by itself: {errors!r}"
    began = time.monotonic()
    process = train(run, "--minutes", "0.05")
    _, errors = process.communicate()
    assert process.returncode == 0, f"{run} failed: {errors!r}"
    print(f"| `train {run}` | {first:.1f} s | {stop:.1f} s | {time.monotonic() - began:.1f} s |")
    return max(first, stop) <= MOST_SECONDS


def solve(*arguments: str) -> tuple[float, float]:
    """The search's seconds, and the process's peak in MB."""
    command = ["crtr", "solve", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        seconds = json.loads(process.stdout.read())["seconds"]
        return seconds, os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def measure_stops(folder: Path) -> bool:
    os.chdir(folder)
    print(
        "| Command | First progress | Stops in | With `--minutes 0.05` |\n| --- | --- | --- | --- |"
    )
    met = True
    for run in SLOW_RUNS:
        met &= training_answers(run)
    wide = ["cube", "--instance", SCRAMBLE, "--search", "beam", "--width", "1000000"]
    for model in ("cube-crtr", "cube"):
        seconds, _ = solve(*wide, "--model", model, "--seconds", "0.5")
        print(f"A beam of a million with {model} and --seconds 0.5 took {seconds:.3f} s.")
        met &= seconds <= 1.1 * 0.5 + 0.1
    for name, limit, arguments in [
        (
            "A wide beam",
            50,
            ["lightsout", "--instance", "1" * 49, "--search", "beam", "--width", "100000"],
        ),
        ("The shortener", 20, ["cube", "--instance", "R U F2 D", "--shorten", "3000000"]),
    ]:
        _, model_mb = solve(*arguments, "--budget", "1")
        _, peak = solve(*arguments, "--budget", "100000000", "--memory", str(limit))
        print(f"{name} with --memory {limit} took {peak - model_mb:.0f} MB beside the model.")
        met &= peak - model_mb <= 1.25 * limit
    return met
