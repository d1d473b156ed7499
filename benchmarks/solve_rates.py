"""Measures the tables of docs/results.md, and prints their rows in Markdown."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from twisty_puzzles import puzzle

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("CRTR_PROGRAM", ROOT / "build/pinned/bin/crtr")
DATA = Path(os.environ.get("CRTR_DATA", ROOT.parent / "shared/data"))

SETS = {
    "boxoban-unfiltered": ("sokoban", "sokoban/boxoban-unfiltered-test.txt"),
    "boxoban-medium": ("sokoban", "sokoban/boxoban-medium-valid-000.txt"),
    "boxoban-hard": ("sokoban", "sokoban/boxoban-hard-000.txt"),
    "npuzzle": ("npuzzle", "npuzzle/deepcubea-500.txt"),
    "korf": ("npuzzle:goal=blank-first", "npuzzle/korf-100.txt"),
    "cube": ("cube", "cube/deepcubea-1000.txt"),
    "lightsout": ("lightsout", "lightsout/deepcubea-500.txt"),
    "digitjumper": ("digitjumper", ""),
    "korf-felner": ("npuzzle:goal=blank-first", "npuzzle/korf-felner-50.txt"),
}

BEST_FIRST = "--search bestfs --budget 6000"
ON_LIGHTS = (
    "--set encoder=window --set radius=3 --set pooled_depth=0 --set batch=256 --set siblings=0 "
    "--set domain_parameters=walk=24"
)
# The domain, the minutes, the changes to its recipe, and the searches.
WALKS = {
    "cube": ("cube", 12, "", [BEST_FIRST, "--search beam --width 200 --budget 20000"]),
    "lightsout": ("lightsout", 1, "", [f"{BEST_FIRST} --top-k 8"]),
    "lights": ("lightsout", 1, ON_LIGHTS, [f"{BEST_FIRST} --top-k 8"]),
}

# Sokoban levels that people made.
PEOPLE = {
    "microban": "microban*",
    "sasquatch": "sasquatch*",
    "xsokoban": "xsokoban*",
}

# A set's model, the node budgets to report, and any further options.
PROTOCOL = {
    "boxoban-unfiltered": ("sokoban-crtr", [1000, 6000], ""),
    "npuzzle": ("npuzzle", [500], ""),
    "digitjumper": ("digitjumper", [100], ""),
    "cube": ("cube-crtr", [6000], ""),
    "lightsout": ("lightsout", [6000], "--top-k 8"),
}

# Each row takes one thing out of a fast recipe: its domain, options and settings.
ABLATIONS = {
    "sokoban": ("sokoban", "", ""),
    "sokoban-siblings": ("sokoban", "", "siblings=0"),
    "sokoban-ranking": ("sokoban", "", "ranking=0"),
    "sokoban-reweighting": ("sokoban", "", "loss_scale=1"),
    "sokoban-symmetry": ("sokoban", "", "symmetric=false"),
    "sokoban-gates": ("sokoban", "", "gated=false"),
    "sokoban-soap": ("sokoban", "", "optimizer=adam"),
    "sokoban-windows": (
        "sokoban",
        "",
        "encoder=conv width=16 batch=32 gated=false symmetric=false",
    ),
    "sokoban-everything": ("sokoban:size=10,plays=200,floor=0", "--recipe small", ""),
    "cube": ("cube", "--learner crtr", ""),
    "cube-method": ("cube:plans=direct,walk=22", "--learner crtr", ""),
    "cube-pairs": ("cube", "--learner crtr", "encoder=dense width=128"),
    "lightsout": ("lightsout", "", ""),
    "lightsout-method": ("lightsout:plans=random", "", ""),
}

Row = list[object]
Results = list[dict[str, Any]]


def crtr(*words: object, stdin: str = "") -> str:
    command = [str(PROGRAM), *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def solve(domain: str, instances: str, options: str, threads: int) -> Results:
    lines = crtr("solve", domain, *options.split(), "--threads", threads, "--json", stdin=instances)
    return [json.loads(line) for line in lines.splitlines()]


def solve_set(name: str, options: str, threads: int) -> Results:
    domain, file = SETS[name]
    text = (DATA / file).read_text() if file else crtr("generate", domain, "--count", 1000)
    return solve(domain, text, options, threads)


def share(results: Results, budget: float = float("inf")) -> str:
    solved = sum(each["status"] == "solved" and each["nodes"] <= budget for each in results)
    return f"{solved / len(results):.3f}"


def means(results: Results) -> Row:
    """Length among the solved, then nodes and seconds among all."""
    lengths = [each["length"] for each in results if each["status"] == "solved"] or [0]
    nodes, seconds = (
        statistics.fmean(each[key] for each in results) for key in ("nodes", "seconds")
    )
    return [f"{statistics.fmean(lengths):.2f}", f"{nodes:,.0f}", f"{seconds:.3f} s"]


def train(domain: str, options: str, minutes: float, threads: int, folder: str) -> int:
    crtr(
        "train",
        domain,
        *options.split(),
        "--minutes",
        minutes,
        "--threads",
        threads,
        "--out",
        folder,
    )
    return int(json.loads(crtr("info", folder, "--json"))["steps"])


def protocol(name: str, threads: int) -> Iterator[Row]:
    model, budgets, more = PROTOCOL[name]
    found = solve_set(
        name, f"--model {model} --search bestfs --budget {budgets[-1]} {more}", threads
    )
    for budget in budgets:
        yield [f"best-first, {budget:,} nodes", share(found, budget)]
    if name in ("boxoban-unfiltered", "npuzzle"):
        yield ["greedy", share(solve_set(name, f"--model {model} --search greedy", threads))]


def defaults(name: str, threads: int) -> Iterator[Row]:
    results = solve_set(name, "", threads)
    yield [share(results), *means(results)]
    if SETS[name][0].startswith(("sokoban", "npuzzle")):
        plain = solve_set(name, "--model none", threads)
        yield ["no model", share(plain), *means(plain)]
    if name == "digitjumper":
        blind = solve_set(name, "--search astar --weight 0 --width 1 --shorten 0", threads)
        yield ["breadth-first", *means(blind)[:2]]


def people(name: str, threads: int) -> Iterator[Row]:
    """How many levels the default solves in ten seconds, and how many learning off does."""
    files = sorted((DATA / "sokoban/people").glob(PEOPLE[name]))
    levels = "\n\n".join(file.read_text() for file in files)
    for guide in ("", "--model none"):
        results = solve("sokoban", levels, f"--seconds 10 {guide}", threads)
        yield [guide, f"{sum(each['status'] == 'solved' for each in results)} of {len(results)}"]


def improve(name: str, threads: int) -> Iterator[Row]:
    """Plans at once and after a second, against the shortest, on a set's first 100 instances."""
    domain, file = SETS[name]
    instances = "\n".join((DATA / file).read_text().splitlines()[:100])
    shortest = [int(word) for word in (DATA / file).with_suffix(".optimal").read_text().split()]
    for options in ("", "--improve --seconds 1"):
        results = solve(domain, instances, options, threads)
        worst = max(each["length"] / least for each, least in zip(results, shortest, strict=False))
        yield [options, share(results), *means(results), f"{worst:.2f}"]
    yield ["shortest", f"{statistics.fmean(shortest[:100]):.2f}"]


def ablation(name: str, threads: int) -> Iterator[Row]:
    domain, options, settings = ABLATIONS[name]
    options += "".join(f" --set {each}" for each in f"{settings} validation_count=1".split())
    family = name.split("-")[0]
    minutes, source, count, search = {
        "sokoban": (2, "sokoban:plays=200,floor=0", 500, "--budget 1000"),
        "cube": (0.75, "cube:scramble=100", 100, "--budget 6000"),
        "lightsout": (0.75, "lightsout", 100, "--budget 1000 --top-k 8"),
    }[family]
    instances = crtr("generate", source, "--count", count)
    with tempfile.TemporaryDirectory() as run:
        steps = train(domain, options, minutes, threads, run)
        row: Row = [
            f"{steps:,}",
            share(solve(family, instances, f"--model {run} --search bestfs {search}", threads)),
        ]
        if family == "sokoban":
            row.append(share(solve(family, instances, f"--model {run} --search greedy", threads)))
    yield row


def permutation(name: str, threads: int) -> Iterator[Row]:
    domain = f"perm:{DATA}/permutation/{name}.json"
    with tempfile.TemporaryDirectory() as run:
        steps = train(domain, "", 3, threads, run)
        results = solve(domain, crtr("generate", domain, "--count", 100), f"--model {run}", threads)
    yield [f"{steps:,}", share(results), *means(results)]


def large(name: str, threads: int) -> Iterator[Row]:
    """Ten minutes of training, and 20 random states with the model and without."""
    domain = f"perm:{DATA}/permutation/{name}.gap"
    states = crtr("generate", domain, "--count", 20)
    with tempfile.TemporaryDirectory() as run:
        yield ["steps", f"{train(domain, '', 10, threads, run):,}"]
        for options in ("", "--improve --seconds 2"):
            for model in (run, "none"):
                results = solve(domain, states, f"--model {model} {options}", threads)
                slowest = f"{max(each['seconds'] for each in results):.1f} s at most"
                yield [model == run, options, share(results), *means(results), slowest]


def unlearnt(name: str, threads: int) -> Iterator[Row]:
    """Five random states with learning off, and the time that it takes to work the method out."""
    with tempfile.TemporaryDirectory() as folder:
        domain = f"perm:{DATA}/permutation/{name}.gap,inverses=add"
        if "-" in name:
            Path(folder, "puzzle.json").write_text(json.dumps(puzzle(name)))
            domain = f"perm:{folder}/puzzle.json"
        states = crtr("generate", domain, "--count", 5)
        began = time.monotonic()
        results = solve(domain, states, "--model none", threads)
    to_set_up = time.monotonic() - began - sum(each["seconds"] for each in results)
    yield [share(results), *means(results), f"{to_set_up:.1f} s"]


def walks(name: str, threads: int) -> Iterator[Row]:
    """A model of random walks, under the paper's protocol, and on the cube with a beam too."""
    domain, minutes, changes, searches = WALKS[name]
    with tempfile.TemporaryDirectory() as run:
        steps = train(domain, f"--recipe walks {changes}", minutes, threads, run)
        for search in searches:
            for model in (run, "none"):
                results = solve_set(domain, f"--model {model} {search}", threads)
                yield [search, model == run, f"{steps:,}", share(results)]


TABLES: dict[str, tuple[Callable[[str, int], Iterator[Row]], list[str]]] = {
    "protocol": (protocol, list(PROTOCOL)),
    "defaults": (defaults, list(SETS)),
    "people": (people, list(PEOPLE)),
    "improve": (improve, ["cube", "korf-felner"]),
    "ablation": (ablation, list(ABLATIONS)),
    "permutations": (permutation, ["cube-2x2x2", "wreath-12-12", "lrx-10", "pancake-20"]),
    "large": (large, ["megaminx", "4x4x4"]),
    "unlearnt": (unlearnt, ["megaminx", "4x4x4", "cube-5", "globe-6", "pancake-60"]),
    "walks": (walks, list(WALKS)),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run results", description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("rows", nargs="*", help="default: all")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    measure, names = TABLES[arguments.table]
    if not set(arguments.rows) <= set(names):
        parser.error(f"the rows are {', '.join(names)}")
    for name in arguments.rows or names:
        for row in measure(name, arguments.threads):
            print("|", " | ".join(map(str, [name, *row])), "|", flush=True)


if __name__ == "__main__":
    main()
