"""The examples beside their greedy rules, learning off and didppy's CABS, on one thread."""

import argparse
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import own_problems_checks as checks
import own_problems_didp as didp
import own_problems_speed as speed

import crtr

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))
import containers  # noqa: E402
import landing  # noqa: E402
import time_windows  # noqa: E402

Answer = tuple[Any, bool]
"""A plan or None, and whether it is proved optimal."""


class Example(NamedTuple):
    domain: Any
    greedy: Callable[[crtr.Problem], Any]
    size: int
    """Twice the largest that it trains on."""
    cost_of: Callable[[Any, Any, Any], int]
    didp_model: Callable[[Any, Any], Any]


class BoundedLanding(landing.Landing):
    """With the bound that CABS has. Learning off is helpless without one."""

    compiled = True

    def bound(self, planes: Any, state: Any) -> Any:
        due, kind, price = planes
        gaps, total = landing.GAP[state[-2]], 0
        for plane in range(len(due)):
            total += (
                state[plane] * price[plane] * max(state[-1] + gaps[kind[plane]] - due[plane], 0)
            )
        return total


EXAMPLES = {
    "landing": Example(
        landing.Landing, landing.greedy, 100, checks.landing_cost, didp.landing_model
    ),
    "containers": Example(
        containers.Bay, containers.greedy, 16, checks.restacking_cost, didp.restacking_model
    ),
    "time_windows": Example(
        time_windows.Tour, time_windows.greedy, 200, checks.tour_cost, didp.tour_model
    ),
}


def compare(example: Example, domain: Any, model: crtr.Model, options: argparse.Namespace) -> None:
    def ours(problem: crtr.Problem, guide: crtr.Model | None, rules: Any = domain) -> Answer:
        [result] = crtr.solve(rules, problem, guide, seconds=options.seconds, threads=1)
        if result.status != "solved":
            return None, False
        assert result.cost == example.cost_of(problem.start, problem.context, result.plan)
        return result.plan, result.optimal

    solvers: dict[str, Callable[[crtr.Problem], Answer]] = {
        "learned": lambda problem: ours(problem, model),
        "learning off": lambda problem: ours(problem, None),
        "greedy": lambda problem: (example.greedy(problem), False),
        "CABS": lambda problem: didp.cabs(
            example.didp_model, problem.start, problem.context, options.seconds
        ),
    }
    if example.domain is landing.Landing:
        solvers["off, bounded"] = lambda problem: ours(problem, None, BoundedLanding())
    costs: dict[str, dict[int, int]] = {name: {} for name in solvers}
    proofs = dict.fromkeys(solvers, 0)
    for index in range(options.count):
        problem = domain.generate(np.random.default_rng([options.seed, index]), example.size)
        for name, solver in solvers.items():
            plan, proved = solver(problem)
            proofs[name] += proved
            if plan is not None:
                costs[name][index] = example.cost_of(problem.start, problem.context, plan)
    learned = costs["learned"]
    for name, found in costs.items():
        line = f"  {name:13} {len(found)} of {options.count} solved, {proofs[name]} proved"
        if found:
            line += f", mean cost {statistics.fmean(found.values()):.1f}"
        if name != "learned" and (both := found.keys() & learned.keys()):
            saving = 1 - sum(learned[each] for each in both) / sum(found[each] for each in both)
            dearer = sum(learned[each] > found[each] for each in both)
            line += f"; learned saves {saving:.1%}, and is dearer on {dearer} of {len(both)}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run own-problems", description=__doc__)
    parts = [*EXAMPLES, "overhead"]
    parser.add_argument("parts", nargs="*", choices=parts, help="by default, all")
    parser.add_argument("--learner", choices=["crtr", "policy"], help="policy learns no distance")
    parser.add_argument("--minutes", type=float, default=0.8, help="of each training")
    parser.add_argument("--seconds", type=float, default=2, help="of each search")
    parser.add_argument("--count", type=int, default=10, help="of instances")
    parser.add_argument("--seed", type=int, default=2026, help="of the instances")
    options = parser.parse_args()
    for name in options.parts or parts:
        if name == "overhead":
            print(f"crtr's share of a move in plain Python: {speed.overhead():.2f} microseconds")
            continue
        example = EXAMPLES[name]
        domain = example.domain()
        domain.compiled = True
        model = crtr.train(
            domain, learner=options.learner, minutes=options.minutes, threads=1, quiet=True
        )
        print(name)
        compare(example, domain, model, options)
        problem = domain.generate(np.random.default_rng(options.seed), example.size)
        plain, compiled = speed.plain_and_compiled(example.domain, problem, model)
        print(
            f"  states expanded in a second: {plain:,.0f} plain, {compiled:,.0f} compiled, "
            f"{compiled / plain:.1f} times as many"
        )


if __name__ == "__main__":
    main()
