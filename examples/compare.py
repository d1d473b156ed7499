"""What the Python examples share: learn from the rules, and compare that with learning off."""

import statistics
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

import crtr

Array = NDArray[Any]


def train_and_compare(domain: crtr.Domain) -> None:
    """Trains on one core for the minutes on the command line, and tests on new problems."""
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 3
    model = crtr.train(domain, minutes=minutes, threads=1)
    problems = crtr.generate(domain, 20)
    # The shortener is off, since its work would not show in the nodes.
    learned = crtr.solve(domain, problems, model, shorten=0, threads=1)
    cheapest = crtr.solve(domain, problems, "none", shorten=0, threads=1)
    print("The first plan:", learned[0].moves)
    for name, results in [("learned", learned), ("blind", cheapest)]:
        solved = sum(result.status == "solved" for result in results)
        nodes = statistics.fmean(result.nodes for result in results)
        cost = statistics.fmean(result.cost for result in results)
        print(f"{name}: solved {solved} of {len(results)}, {nodes:.0f} nodes, cost {cost:.1f}")


def train_and_optimise(
    domain: Any, greedy: Callable[[crtr.Problem], Sequence[Any]], size: int
) -> None:
    """The same for a domain with features, which is tested on larger problems than it learnt on."""
    domain.compiled = find_spec("numba") is not None
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    model = crtr.train(domain, minutes=minutes, threads=1)
    problems = [domain.generate(np.random.default_rng(seed), size) for seed in range(5)]
    print("greedy:", *(crtr.verify(domain, each, greedy(each)).cost for each in problems))
    for name, guide in {"learning off": None, "learned": model}.items():
        results = crtr.solve(domain, problems, guide, seconds=2, threads=1)
        print(f"{name}:", *(each.cost if each.status == "solved" else "-" for each in results))
