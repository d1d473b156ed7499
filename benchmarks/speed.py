"""Prints the tables of docs/performance.md from one run. Start it with ./run benchmark."""

import argparse
import csv
import json
import os
import platform
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch_model import TorchModel

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / "build/pinned/bin"
DATA = Path(os.environ.get("CRTR_DATA", ROOT.parent / "shared/data"))
THREADS = 2


@dataclass
class Workload:
    label: str
    domain: str
    model: Path
    instances: Path
    options: list[str]
    batch_sizes: list[int]
    targets: tuple[float, float]


def output_of(program: str, *arguments: object) -> str:
    command = [str(PROGRAMS / program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):  # 1 only says that an instance is unsolved.
        sys.exit(done.stderr)
    return done.stdout


def measure(*arguments: object) -> dict[str, float]:
    lines = output_of("crtr_benchmark", *arguments).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def solve_rate(work: Workload, precision: str) -> float:
    """States scored per second of a whole run, loading and search included."""
    start = time.perf_counter()
    lines = output_of(
        *("crtr", "solve", work.domain, work.instances, "--model", work.model, "--json"),
        *("--search", "bestfs", "--threads", THREADS, "--precision", precision, *work.options),
    ).splitlines()
    seconds = time.perf_counter() - start
    return float(sum(json.loads(line)["evaluated"] for line in lines)) / seconds


def torch_rate(states: int, score: Callable[[], object], seconds: float = 0.5) -> float:
    score()
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        score()
        calls += 1
    return states * calls / (time.perf_counter() - start)


def score_one_node(model: TorchModel, state: torch.Tensor, goal: torch.Tensor) -> float:
    return float(torch.dist(model.forward(state), model.forward(goal)))


def checked_states(work: Workload, folder: Path) -> torch.Tensor:
    """Real inputs, on which the PyTorch network must agree with the engine."""
    data, table = folder / "states.npz", folder / "embeddings.csv"
    output_of("crtr", "generate", work.domain, "--count", 1, "--out", data)
    output_of("crtr", "embed", "--model", work.model, "--data", data, "--out", table)
    rows = list(csv.reader(table.read_text().splitlines()))[1:]
    ours = torch.tensor([[float(value) for value in row[3:]] for row in rows])
    array = zipfile.ZipFile(data).read("observations.npy")
    body = bytearray(array[10 + struct.unpack_from("<H", array, 8)[0] :])
    cells = torch.frombuffer(body, dtype=torch.int16).long().reshape(len(rows), -1)
    model = TorchModel(work.model)
    error = (model.forward(model.encode(cells)) - ours).abs().max() / ours.abs().max()
    if error > 1e-4:
        sys.exit(f"the baseline differs from the engine by {error}")
    return cells


def compare(work: Workload, folder: Path, rounds: int) -> None:
    cells = checked_states(work, folder)
    contestants: dict[tuple[str, str], Callable[[], float]] = {
        ("crtr", precision): partial(solve_rate, work, precision) for precision in ("fp32", "int8")
    }
    for channels_last in (False, True) if TorchModel(work.model).conv else (False,):
        model = TorchModel(work.model, channels_last=channels_last)
        layout = ", channels last" if channels_last else ""
        node = partial(score_one_node, model, model.encode(cells[:1]), model.encode(cells[-1:]))
        contestants["per-node", f"batch 1{layout}"] = partial(torch_rate, 1, node)
        for size in work.batch_sizes:
            batch = partial(model.forward, model.encode(cells[torch.arange(size) % len(cells)]))
            contestants["batched", f"batch {size}{layout}"] = partial(torch_rate, size, batch)
    best = dict.fromkeys(contestants, 0.0)
    for _ in range(rounds):
        for key, rate_of in contestants.items():
            best[key] = max(best[key], rate_of())

    baselines = []
    for kind in ("per-node", "batched"):
        rate, how = max((rate, key[1]) for key, rate in best.items() if key[0] == kind)
        baselines.append(rate)
        print(f"| {work.label} | PyTorch, {kind} ({how}) | {rate:,.0f} | | |")
    for precision in ("fp32", "int8"):
        rate = best["crtr", precision]
        pairs = zip(baselines, work.targets, strict=True)
        ratios = " | ".join(f"{rate / base:.2f}x ({target:g}x)" for base, target in pairs)
        print(f"| {work.label} | `crtr solve`, {precision} | {rate:,.0f} | {ratios} |", flush=True)


def workloads(folder: Path) -> list[Workload]:
    output_of("crtr", "train", "cube", "--recipe", "paper", "--learner", "random", "--out", folder,
              "--set", "validation_count=1", "--set", "validation_budget=1")  # fmt: skip
    output_of("crtr", "generate", "cube", "--count", 12, "--out", folder / "cubes.txt")
    cube = Workload(
        label="dense 512x8, cube",
        domain="cube",
        model=folder / "model.safetensors",
        instances=folder / "cubes.txt",
        options=["--budget", "6000"],
        batch_sizes=[64, 256, 1024, 4096],
        targets=(40, 1.5),
    )
    weights = DATA / "sokoban/published-weights/crtr.safetensors"
    if not weights.exists():
        print(f"Skipped the published Sokoban weights: {weights} is absent.\n")
        return [cube]
    output_of("crtr", "import", "sokoban", weights, "--out", folder / "published.safetensors")
    sokoban = Workload(
        label="published Sokoban weights",
        domain="sokoban:size=12",
        model=folder / "published.safetensors",
        instances=DATA / "sokoban/boxoban-unfiltered-test.txt",
        options=["--budget", "1000", "--limit", "30"],
        batch_sizes=[4, 16, 64],
        targets=(7, 1.8),
    )
    return [sokoban, cube]


def print_parts(rounds: int) -> None:
    def row(name: str, figure: str, target: str) -> None:
        print(f"| {name} | {figure} | {target} |", flush=True)

    def share(rates: dict[str, float], base: str) -> str:
        ours, theirs = rates["rate"] / 1e9, rates[base] / 1e9
        return f"{ours / theirs:.0%} ({ours:.1f} of {theirs:.1f} GFLOP/s)"

    print("| Measure | Figure | Target |\n| --- | --- | --- |")
    inference, training = measure("inference"), measure("training")
    row("Dense 512x8 at batch 12, of one core's fp32 peak", share(inference, "peak"), "75%")
    row("Its training step, of LibTorch's matrix rate", share(training, "matrix_rate"), "80%")
    outside = measure("search_share")["share"]
    row("Time outside a 256x4 int8 network", f"{outside:.1%}", "under 15%")
    # The middle sizes are just past a growth of the hash table and of the open list.
    sizes = [10**6, 6_400_000, 9_400_000] + [10**6, 10**7] * rounds
    runs = [measure("scaling", size) for size in sizes]
    extra = max(run["extra_bytes"] for run in runs)
    row("Bytes per node beyond its state, at worst", f"{extra:.0f}", "48")
    small, large = (
        1e9 * min(run["seconds_per_node"] for run in runs if run["nodes"] == size)
        for size in (10**6, 10**7)
    )
    growth = f"{large / small - 1:+.0%} ({small:.0f} to {large:.0f} ns)"
    row("Time per node, from 1 to 10 million nodes", growth, "under +50%")


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns taken; the best counts")
    rounds = parser.parse_args().rounds
    torch.set_num_threads(THREADS)
    instruction_set = output_of("crtr_benchmark", "instruction_set").strip()
    print(f"{processor()}, {instruction_set}, {THREADS} threads, PyTorch {torch.__version__}\n")
    with tempfile.TemporaryDirectory() as name, torch.inference_mode():
        chosen = workloads(Path(name))
        print("| Network | Run | States/s | Against per-node (target) | Against batched (target) |")
        print("| --- | --- | --- | --- | --- |")
        for work in chosen:
            compare(work, Path(name), rounds)
    print()
    print_parts(rounds)


if __name__ == "__main__":
    main()
