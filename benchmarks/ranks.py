"""Two ranks against one process, and an estimate for more."""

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
SUBJECTS = [PAPER, "npuzzle --recipe best", "sokoban --recipe best"]
# Bytes a second, and seconds a message.
NETWORKS = {"10 Gbit/s, 50 µs": (1.25e9, 50e-6), "100 Gbit/s, 2 µs": (12.5e9, 2e-6)}
LARGE_BATCH = 4096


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
    for subject in SUBJECTS:
        cells = []
        for transport in ("", *TRANSPORTS.values()):
            # The longest stretch between validations, which come at the powers of 2.
            *_, before, after = train(folder, subject, 255, transport)
            seconds = after["seconds"] - before["seconds"]
            cells.append(f"{1000 * seconds / (after['step'] - before['step']):.1f} ms")
            if transport:
                cells[-1] += f", {after['communication_seconds'] / seconds:.0%}"
        print(f"| `{subject}` | {' | '.join(cells)} |", flush=True)


def step_seconds(folder: Path, options: str, transport: str = "") -> float:
    short, long = (train(folder, options, steps, transport)[-1]["seconds"] for steps in (6, 31))
    return float(long - short) / 25


def measure_loss(folder: Path) -> float:
    """The seconds of a large batch's loss, behind a network too small to count."""
    options = f"{PAPER} --set width=8 --set depth=0 --set batch={LARGE_BATCH}"
    one, two = (step_seconds(folder, options, way) for way in ("", TRANSPORTS["TCP on loopback"]))
    print(
        f"The loss of {LARGE_BATCH} pairs: {1000 * one:.0f} ms, on two ranks {1000 * two:.0f} ms."
    )
    return one


def estimate(folder: Path, whole_loss: float) -> None:
    for nodes in (8, 64):
        share = step_seconds(folder, f"{PAPER} --set batch={LARGE_BATCH // nodes}")
        loss = whole_loss / nodes
        tensors = load_file(folder / "model.safetensors")
        gradients = sum(tensor.nbytes for tensor in tensors.values())
        embeddings = 2 * LARGE_BATCH * tensors["head.bias"].nbytes
        cells = []
        for rate, latency in NETWORKS.values():
            # On a ring, each of a step's two sums goes round twice, and its four gathers once.
            talk = (nodes - 1) * (8 * latency + (2 * gradients + 3 * embeddings) / nodes / rate)
            cells.append(f"{1000 * talk:.1f} ms, {talk / (talk + share + loss):.1%}")
        print(f"| {nodes} | {1000 * share:.0f} ms | {1000 * loss:.0f} ms | {' | '.join(cells)} |")


def measure_ranks(folder: Path) -> bool:
    agree = measure_agreement(folder)
    measure_shares(folder / "run")
    estimate(folder / "run", measure_loss(folder / "run"))
    return agree
