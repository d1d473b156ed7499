"""Release 0.1's models and recipes, here and in another build. Start it with ./run benchmark shipped."""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from programs import CRTR, output_of, processor


@dataclass
class Shipped:
    name: str
    domain: str
    learner: str
    instances: int
    steps: int


MODELS = [
    Shipped("cube", "cube", "policy", 10, 80),
    Shipped("cube-crtr", "cube", "crtr", 300, 120),
    Shipped("npuzzle", "npuzzle", "crtr", 20, 250),
    Shipped("lightsout", "lightsout", "crtr", 30, 250),
    Shipped("digitjumper", "digitjumper", "crtr", 4000, 400),
    Shipped("sokoban-crtr", "sokoban", "crtr", 100, 40),
]


def states_a_second(model: Shipped, instances: Path, options: list[str], program: Path) -> float:
    """Over a whole run. Each build has its own copy of the model, and so its own precision."""
    start = time.perf_counter()
    name = model.name if program == CRTR else model.name.replace("sokoban-crtr", "sokoban")
    lines = output_of(
        program, "solve", model.domain, instances, "--model", name, "--json", "--threads", 1, *options
    ).splitlines()
    seconds = time.perf_counter() - start
    return float(sum(json.loads(line)["evaluated"] for line in lines)) / seconds


def steps_a_second(model: Shipped, folder: Path, program: Path) -> float:
    """From the difference of two runs, which leaves out what only a run's start and end cost."""

    def seconds_for(steps: int) -> float:
        start = time.perf_counter()
        output_of(
            *(program, "train", model.domain, "--recipe", "best", "--learner", model.learner),
            *("--steps", steps, "--threads", 1, "--out", folder, "--overwrite"),
            *("--set", "validation_count=1", "--set", "validation_budget=1"),
        )
        return time.perf_counter() - start

    return model.steps / (seconds_for(40 + model.steps) - seconds_for(40))


def compare(title: str, rates: list[Callable[[Path], float]], other: Path, rounds: int) -> None:
    print(f"| {title} | The other build | This one | Ratio |\n| --- | --- | --- | --- |")
    ratios = []
    for model, rate_of in zip(MODELS, rates, strict=True):
        turns = [(rate_of(other), rate_of(CRTR)) for _ in range(rounds)]
        theirs, ours = map(statistics.median, zip(*turns, strict=True))
        ratios.append(ours / theirs)
        print(f"| `{model.name}` | {theirs:,.0f} | {ours:,.0f} | {ratios[-1]:.2f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other build's crtr")
    parser.add_argument("--rounds", type=int, default=3, help="turns taken; the median counts")
    parser.add_argument("--only", choices=["solving", "training"])
    options = parser.parse_args()
    # One core, which training has to share with the thread that draws its batches.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"{processor()}, one core\n")
    table = partial(compare, other=options.other, rounds=options.rounds)
    with tempfile.TemporaryDirectory() as name:
        files = {model.name: Path(name, f"{model.name}.txt") for model in MODELS}
        for model in MODELS:
            output_of(CRTR, "generate", model.domain, "--count", model.instances, "--out", files[model.name])
        searches = {"States a second": [], "The same with --shorten 0": ["--shorten", "0"]}
        for title, extra in searches.items() if options.only != "training" else []:
            table(title, [partial(states_a_second, model, files[model.name], extra) for model in MODELS])
        if options.only != "solving":
            table("Training steps a second", [partial(steps_a_second, model, Path(name, "run")) for model in MODELS])


if __name__ == "__main__":
    main()
