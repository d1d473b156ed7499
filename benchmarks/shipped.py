"""Release 0.1's models and recipes, here and in another build: ./run benchmark shipped."""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from programs import CRTR, output_of, processor, states_a_second, steps_a_second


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
    Shipped("sokoban", "sokoban", "crtr", 100, 40),
]


def solving_rate(model: Shipped, instances: Path, options: list[str], program: Path) -> float:
    """Each build has its own copy of the model, and so its own precision."""
    return states_a_second(
        program, [model.domain, instances, "--model", model.name, "--threads", 1, *options]
    )


def training_rate(model: Shipped, program: Path) -> float:
    options = [model.domain, "--recipe", "best", "--learner", model.learner, "--threads", 1]
    return steps_a_second(program, options, model.steps)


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
            output_of(
                CRTR,
                "generate",
                model.domain,
                "--count",
                model.instances,
                "--out",
                files[model.name],
            )
        searches = {"States a second": [], "The same with --shorten 0": ["--shorten", "0"]}
        for title, extra in searches.items() if options.only != "training" else []:
            table(
                title, [partial(solving_rate, model, files[model.name], extra) for model in MODELS]
            )
        if options.only != "solving":
            table("Training steps a second", [partial(training_rate, model) for model in MODELS])


if __name__ == "__main__":
    main()
