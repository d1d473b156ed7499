"""Two ranks against one process."""

import json
import subprocess
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file

MPIRUN = ["mpirun", "--allow-run-as-root", "-n", "2"]
TRANSPORTS = {
    "TCP on loopback": "--mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include lo",
    "shared memory": "--mca pml ob1 --mca btl sm,self",
}
PAPER = "cube --recipe paper"
RUNS = [PAPER, "npuzzle --recipe best", "sokoban --recipe best"]


def train(folder: Path, options: str, steps: int, transport: str = "") -> list[dict[str, Any]]:
    """The run's metrics."""
    launcher = [*MPIRUN, *transport.split()] if transport else []
    quick = "--threads 1 --overwrite --set validation_count=1 --set validation_budget=1"
    words = f"crtr train {options} {quick} --set int8_check=0 --steps {steps}".split()
    subprocess.run([*launcher, *words, "--out", folder], check=True, capture_output=True)
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def measure_agreement(folder: Path) -> bool:
    one = train(folder / "one", PAPER, 20)[-1]["loss"]
    two = train(folder / "two", PAPER, 20, TRANSPORTS["TCP on loopback"])[-1]["loss"]
    alone, shared = (load_file(folder / run / "model.safetensors") for run in ("one", "two"))
    apart = sum(float(((shared[name] - alone[name]) ** 2).sum()) for name in alone) ** 0.5
    size = sum(float((alone[name] ** 2).sum()) for name in alone) ** 0.5
    print(f"After 20 steps: mean loss {one:.6f} and {two:.6f}; weights {apart / size:.1e} apart.")
    return bool(abs(two / one - 1) < 1e-4)


def measure_shares(folder: Path) -> None:
    for run in RUNS:
        cells = []
        for transport in ("", *TRANSPORTS.values()):
            # The longest stretch between validations, which come at the powers of 2.
            *_, before, after = train(folder, run, 255, transport)
            seconds = after["seconds"] - before["seconds"]
            cells.append(f"{1000 * seconds / (after['step'] - before['step']):.1f} ms")
            if transport:
                cells[-1] += f", {after['communication_seconds'] / seconds:.0%}"
        print(f"| `{run}` | {' | '.join(cells)} |", flush=True)


def measure_ranks(folder: Path) -> bool:
    agree = measure_agreement(folder)
    measure_shares(folder / "run")
    return agree
