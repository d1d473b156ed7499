"""Prints the tables of docs/performance.md from one run. Start it with ./run benchmark."""

import argparse
import csv
import itertools
import os
import struct
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import runtimes
import torch
from programs import CRTR, ROOT, output_of, processor, states_a_second, untrained_cube
from torch_model import TorchModel

PARTS = CRTR.with_name("crtr_benchmark")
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


def measure(*arguments: object) -> dict[str, float]:
    lines = output_of(PARTS, *arguments).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def solve_rate(work: Workload, precision: str) -> float:
    options = [work.domain, work.instances, "--model", work.model, "--search", "bestfs"]
    return states_a_second(
        CRTR, [*options, "--threads", THREADS, "--precision", precision, *work.options]
    )


def bare_rate(states: int, *scorers: Callable[[], object], seconds: float = 0.4) -> float:
    """Each scorer runs in a thread of its own, on so many states at a time."""

    def rate_of(score: Callable[[], object]) -> float:
        with torch.inference_mode():
            score()
            start, calls = time.perf_counter(), 0
            while time.perf_counter() - start < seconds:
                score()
                calls += 1
            return states * calls / (time.perf_counter() - start)

    if len(scorers) == 1:
        return rate_of(scorers[0])
    with ThreadPoolExecutor(len(scorers)) as pool:
        return sum(pool.map(rate_of, scorers))


def runtime_rate(load: runtimes.Load, inputs: runtimes.Floats, copies: int) -> float:
    """Loaded anew each time, since a runtime's idle threads would spin on the others' cores."""
    forwards = [load(THREADS // copies, inputs.shape) for _ in range(copies)]
    return bare_rate(len(inputs), *(partial(forward, inputs) for forward in forwards))


def score_one_node(model: TorchModel, state: torch.Tensor, goal: torch.Tensor) -> float:
    return float(torch.dist(model.forward(state), model.forward(goal)))


def checked_states(work: Workload, folder: Path) -> torch.Tensor:
    """Real inputs, on which the PyTorch network must agree with the engine."""
    data, table = folder / "states.npz", folder / "embeddings.csv"
    output_of(CRTR, "generate", work.domain, "--count", 1, "--out", data)
    output_of(CRTR, "embed", "--model", work.model, "--data", data, "--out", table)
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


def contestants_for(work: Workload, folder: Path) -> dict[tuple[str, str], Callable[[], float]]:
    """By their row in the table, and the way of running that they try for it."""
    cells = checked_states(work, folder)
    found: dict[tuple[str, str], Callable[[], float]] = {
        (f"`crtr solve`, {precision}", "a whole search"): partial(solve_rate, work, precision)
        for precision in ("fp32", "bf16", "int8")
    }
    model = TorchModel(work.model, channels_last=True)
    node = partial(score_one_node, model, model.encode(cells[:1]), model.encode(cells[-1:]))
    found["PyTorch, one state at a time", "batch 1"] = partial(bare_rate, 1, node)
    batches = [model.encode(cells[torch.arange(size) % len(cells)]) for size in work.batch_sizes]
    for batch in batches:
        forward = partial(model.forward, batch)
        found["PyTorch, fp32", f"batch {len(batch)}"] = partial(bare_rate, len(batch), forward)
    real = model.encode(cells).contiguous().numpy()
    expected = model.forward(model.encode(cells)).numpy()
    for runtime, precision, load in runtimes.variants(model, real, folder):
        error = abs(load(1, real.shape)(real) - expected).max() / abs(expected).max()
        if error > (1e-4 if precision == "fp32" else 0.5):
            sys.exit(f"{runtime} in {precision} differs from PyTorch by {error}")
        for batch, copies in itertools.product(batches, (1, THREADS)):
            how = f"batch {len(batch)}" + (", a copy for each thread" if copies > 1 else "")
            inputs = batch.contiguous().numpy()
            found[f"{runtime}, {precision}", how] = partial(runtime_rate, load, inputs, copies)
    return found


def compare(work: Workload, folder: Path, rounds: int) -> None:
    contestants = contestants_for(work, folder)
    best: dict[str, tuple[float, str]] = {}
    for (row, how), rate_of in contestants.items():
        best[row] = max(best.get(row, (0, "")), (rate_of(), how))
    # From here on, each runs only in its best way.
    for _, (row, (_, how)) in itertools.product(range(rounds), list(best.items())):
        best[row] = max(best[row], (contestants[row, how](), how))
    rival = max(rate for row, (rate, _) in best.items() if "crtr" not in row)
    for row, (rate, how) in best.items():
        print(f"| {work.label} | {row} | {how} | {rate:,.0f} | {rate / rival:.2f} |", flush=True)


def workloads(folder: Path) -> list[Workload]:
    model = untrained_cube(CRTR, folder)
    output_of(CRTR, "generate", "cube", "--count", 12, "--out", folder / "cubes.txt")
    cube = Workload(
        label="dense 512x8, cube",
        domain="cube",
        model=model,
        instances=folder / "cubes.txt",
        options=["--budget", "6000"],
        batch_sizes=[64, 256, 1024],
    )
    weights = DATA / "sokoban/published-weights/crtr.safetensors"
    if not weights.exists():
        print(f"Skipped the published Sokoban weights: {weights} is absent.\n")
        return [cube]
    output_of(CRTR, "import", "sokoban", weights, "--out", folder / "published.safetensors")
    sokoban = Workload(
        label="published Sokoban weights",
        domain="sokoban:size=12",
        model=folder / "published.safetensors",
        instances=DATA / "sokoban/boxoban-unfiltered-test.txt",
        options=["--budget", "1000", "--limit", "30"],
        batch_sizes=[1, 8, 64],
    )
    return [sokoban, cube]


def print_parts(rounds: int) -> None:
    def row(name: str, figure: str) -> None:
        print(f"| {name} | {figure} |", flush=True)

    def share(rates: dict[str, float], base: str) -> str:
        ours, theirs = rates["rate"] / 1e9, rates[base] / 1e9
        return f"{ours / theirs:.0%} ({ours:.1f} of {theirs:.1f} GFLOP/s)"

    print("| Measure | Figure |\n| --- | --- |")
    inference, training = measure("inference"), measure("training")
    row("Dense 512x8 at batch 12, of one core's fp32 peak", share(inference, "peak"))
    row("Its training step, of LibTorch's matrix rate", share(training, "matrix_rate"))
    outside = measure("search_share")["share"]
    row("Time outside a 256x4 int8 network", f"{outside:.1%}")
    # The middle sizes are just past a growth of the hash table and of the open list.
    sizes = [10**6, 6_400_000, 9_400_000] + [10**6, 10**7] * rounds
    runs = [measure("scaling", size) for size in sizes]
    extra = max(run["extra_bytes"] for run in runs)
    row("Bytes per node beyond its state, at worst", f"{extra:.0f}")
    small, large = (
        1e9 * min(run["seconds_per_node"] for run in runs if run["nodes"] == size)
        for size in (10**6, 10**7)
    )
    growth = f"{large / small - 1:+.0%} ({small:.0f} to {large:.0f} ns)"
    row("Time per node, from 1 to 10 million nodes", growth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="turns taken; the best counts")
    rounds = parser.parse_args().rounds
    torch.set_num_threads(THREADS)
    instruction_set = output_of(PARTS, "instruction_set").strip()
    print(f"{processor()}, {instruction_set}, {THREADS} threads, PyTorch {torch.__version__}")
    print(runtimes.VERSIONS, end="\n\n")
    with tempfile.TemporaryDirectory() as name, torch.inference_mode():
        chosen = workloads(Path(name))
        print("| Network | Program | At its best | States/s | Against the best rival |")
        print("| --- | --- | --- | --- | --- |")
        for work in chosen:
            compare(work, Path(name), rounds)
    print()
    print_parts(rounds)


if __name__ == "__main__":
    main()
