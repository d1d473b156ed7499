"""Trains each encoder and learner briefly on a device, and compares its loss with the CPU's."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from programs import BARELY_VALIDATED

STEPS = 12
TINY = ["width=32", "depth=2", "batch=32", "warmup=0", "learning_rate=1e-3", "target_every=4"]
ENCODERS = {
    "dense": ["npuzzle:size=3", "encoder=dense"],
    "conv": ["lightsout:size=4", "encoder=conv"],
    "window": ["digitjumper:size=8", "encoder=window", "radius=2", "pooled_depth=0"],
    "pairs": ["cube:cells=pieces", "encoder=pairs"],
}
LEARNERS = ["crtr", "supervised", "deepcubea", "policy"]
# Each with how far its mean loss may lie from the CPU's, as a share of that.
WAYS = {
    "fp32": (["bf16=off"], 0.01),
    "graph, fp32": (["bf16=off", "graph=true"], 0.01),
    "graph, bf16": (["bf16=on", "graph=true"], 0.1),
}


def mean_loss(program: Path, options: list[str], settings: list[str]) -> float | str:
    """Or else what went wrong."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program), "train", *options, "--recipe", "small", "--steps", str(STEPS)]
        command += ["--out", folder, "--threads", "2", *BARELY_VALIDATED]
        command += [word for setting in TINY + settings for word in ("--set", setting)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return " ".join(done.stderr.split())[-300:]
        return float(json.loads(Path(folder, "metrics.jsonl").read_text().splitlines()[-1])["loss"])


def trials() -> Iterator[tuple[str, str]]:
    for encoder in ENCODERS:
        for learner in LEARNERS:
            if (encoder, learner) != ("window", "supervised"):  # A window cannot hold two states.
                yield encoder, learner


def verdicts(program: Path, device: str, trial: tuple[str, str]) -> list[str]:
    """For each way, "ok" or the fault."""
    domain, *settings = ENCODERS[trial[0]]
    options = [domain, "--learner", trial[1]]
    expected = mean_loss(program, options, [*settings, "bf16=off"])
    found = []
    for extra, tolerance in WAYS.values():
        loss = mean_loss(program, [*options, "--device", device], settings + extra)
        if isinstance(loss, str) or isinstance(expected, str):
            found.append(f"failed: {loss if isinstance(loss, str) else expected}")
        else:
            close = abs(loss - expected) <= tolerance * abs(expected)
            found.append("ok" if close else f"loss {loss:.4g}, not {expected:.4g}")
    return found
