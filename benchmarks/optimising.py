"""Runs crtr and its peers on public job shops and tours, each on one thread for the same time.

It prints the mean excess over the best known cost. Every plan is checked and priced here, by code
that shares nothing with any solver. No solver's time counts reading the file or building a model.
"""

import argparse
import json
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import optimising_peers as peers
from optimising_instances import Shop, Tour, read_shop, read_tour
from programs import output_of, processor
from solve_rates import DATA, PROGRAM, ROOT

TITLES = {
    "crtr": "crtr",
    "none": "Learning off",
    "cp-sat": "CP-SAT",
    "routing": "OR-Tools' routing",
    "cabs": "CABS",
}
PEERS: dict[str, dict[str, Callable[[Any, float], peers.Plan]]] = {
    "jobshop": {"cp-sat": peers.shop_by_cp_sat, "cabs": peers.shop_by_cabs},
    "tsp": {
        "cp-sat": peers.tour_by_cp_sat,
        "routing": peers.tour_by_routing,
        "cabs": peers.tour_by_cabs,
    },
}
BEST_KNOWN = {"jobshop": "best-known.json", "tsp": "optimal.json"}
SMALL_TOUR = 225


@dataclass(frozen=True)
class Trial:
    domain: str
    name: str
    solver: str
    seconds: float
    model: str | None


@dataclass(frozen=True)
class Finding:
    trial: Trial
    groups: list[tuple[list[int], str]]  # The rows that it counts in: their places and titles.
    cost: float | None = None
    plan: list[int] | None = None
    fault: str | None = None


def groups_of(name: str, instance: Shop | Tour) -> list[tuple[list[int], str]]:
    if isinstance(instance, Shop):
        if not name.startswith("ta"):
            return [([2], "Other sets")]
        size = [len(instance.jobs), instance.machines]
        return [([0, *size], f"{size[0]}x{size[1]}"), ([1], "All of Taillard's")]
    if instance.kind != "EUC_2D":
        return [([2], "Other distances")]
    large = len(instance.distances) > SMALL_TOUR
    title = f"EUC_2D, {'over' if large else 'up to'} {SMALL_TOUR} cities"
    return [([0, large], title), ([1], "All EUC_2D")]


def run_crtr(trial: Trial, path: Path) -> tuple[peers.Plan, float | None]:
    """Returns the plan, and what crtr says that it costs."""
    model = "none" if trial.solver == "none" else trial.model
    options = ["--seconds", trial.seconds, "--threads", 1, *(["--model", model] if model else [])]
    result = json.loads(output_of(PROGRAM, "solve", trial.domain, path, *options, "--json"))
    if result["status"] != "solved":
        return None, None
    return list(map(int, result["moves"].split())), result["cost"]


def run(trial: Trial) -> Finding:
    is_shop = trial.domain == "jobshop"
    path = DATA / trial.domain / (trial.name if is_shop else f"{trial.name}.tsp")
    instance = read_shop(path) if is_shop else read_tour(path)
    groups = groups_of(trial.name, instance)
    if peer := PEERS[trial.domain].get(trial.solver):
        plan, claimed = peer(instance, trial.seconds), None
    else:
        plan, claimed = run_crtr(trial, path)
    if plan is None:
        return Finding(trial, groups)
    try:
        cost = instance.cost(plan)
    except ValueError as error:
        return Finding(trial, groups, plan=plan, fault=str(error))
    fault = None if claimed in (None, cost) else f"the plan costs {cost}, and not {claimed}"
    return Finding(trial, groups, cost, plan, fault)


def cell(findings: list[Finding], best: dict[str, float]) -> str:
    excesses = [each.cost / best[each.trial.name] - 1 for each in findings if each.cost is not None]
    if not excesses:
        return "no plan"
    mean = f"{100 * statistics.mean(excesses):.2f}%"
    return mean if len(excesses) == len(findings) else f"{mean} on the {len(excesses)} with a plan"


def print_table(findings: list[Finding], solvers: list[str], best: dict[str, float]) -> None:
    print(f"| Instances | Count | {' | '.join(TITLES[solver] for solver in solvers)} |")
    print("| --- " * (2 + len(solvers)) + "|")
    places = {title: place for each in findings for place, title in each.groups}
    for title in sorted(places, key=places.__getitem__):
        own = [each for each in findings if (places[title], title) in each.groups]
        cells = [cell([each for each in own if each.trial.solver == s], best) for s in solvers]
        print(f"| {title} | {len(own) // len(solvers)} | {' | '.join(cells)} |", flush=True)


def measure(domain: str, arguments: argparse.Namespace) -> list[Finding]:
    best = json.loads((DATA / domain / BEST_KNOWN[domain]).read_text())
    solvers = [name for name in arguments.solvers if name in ("crtr", "none", *PEERS[domain])]
    trials = [
        Trial(domain, name, solver, arguments.seconds, arguments.model)
        for name in list(best)[:: arguments.every]
        for solver in solvers
    ]
    with ProcessPoolExecutor(arguments.jobs) as pool:
        findings = list(pool.map(run, trials))
    print(f"\n{domain}, {arguments.seconds:g} s each on one thread of {processor()}:\n")
    print_table(findings, solvers, best)
    arguments.out.mkdir(parents=True, exist_ok=True)
    lines = "".join(json.dumps(asdict(each)) + "\n" for each in findings)
    (arguments.out / f"{domain}-{arguments.seconds:g}s.jsonl").write_text(lines)
    return findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", choices=list(PEERS), help="both by default")
    parser.add_argument("--seconds", type=float, default=1, help="for each instance; default 1")
    parser.add_argument(
        "--solvers",
        type=lambda text: text.split(","),
        default=list(TITLES),
        help=f"any of {','.join(TITLES)}; all by default",
    )
    parser.add_argument("--model", help="in place of the shipped one")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth instance")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--out", type=Path, default=ROOT / "build/optimising", help="for the plans")
    arguments = parser.parse_args()
    if not set(arguments.solvers) <= set(TITLES):
        parser.error(f"the solvers are {', '.join(TITLES)}")
    if min(arguments.seconds, arguments.every, arguments.jobs) <= 0:
        parser.error("--seconds, --every and --jobs must be above 0")
    domains = [arguments.set] if arguments.set else list(PEERS)
    for domain in domains:
        if not (DATA / domain / BEST_KNOWN[domain]).exists():
            parser.error(f"{DATA / domain / BEST_KNOWN[domain]} is missing; set CRTR_DATA")
    findings = [finding for domain in domains for finding in measure(domain, arguments)]
    plans = sum(each.plan is not None for each in findings)
    wrong = [f"{e.trial.solver} on {e.trial.name}: {e.fault}" for e in findings if e.fault]
    print(f"\n{plans - len(wrong)} of {plans} plans passed the check.")
    if wrong:
        sys.exit("\n".join(wrong))


if __name__ == "__main__":
    main()
