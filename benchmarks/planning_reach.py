"""Measures how large and how varied the PDDL tasks are that crtr takes, for docs/pddl.md."""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

from planning_data import OUT, unpacked
from planning_trials import trained
from solve_rates import DATA, PROGRAM


def solve(domain: Path, task: Path, *options: str) -> dict[str, Any]:
    """The result, with the process's wall time and peak memory."""
    command = [str(PROGRAM), "solve", f"pddl:{domain}", str(task), "--json", "--threads", "1"]
    start = time.monotonic()
    process = subprocess.Popen([*command, *options], stdout=subprocess.PIPE)
    assert process.stdout
    result: dict[str, Any] = json.loads(process.stdout.read())
    usage = os.wait4(process.pid, 0)[2]
    return result | {"wall": time.monotonic() - start, "megabytes": usage.ru_maxrss / 1024}


def first_move() -> None:
    """The two searches start with a node each, so a third is the state after a move."""
    results = []
    for domain in sorted(unpacked(OUT, "ipc2023").glob("*/domain.pddl")):
        model = str(trained(OUT, domain.parent / "training"))
        for task in sorted(domain.parent.glob("testing/*/*.pddl")):
            results.append(solve(domain, task, "--model", model, "--budget", "3"))
    moved = sum(result["nodes"] >= 3 for result in results)
    seconds, megabytes = (max(result[key] for result in results) for key in ("wall", "megabytes"))
    print(f"{moved} of {len(results)} had a move, within {seconds:.2f} s and {megabytes:.0f} MB.")


def classic() -> None:
    folders = sorted((DATA / "pddl/classic").glob("*/"))
    solved = 0
    for folder in folders:
        options = ["--model", "none", "--seconds", "19.5"]
        result = solve(folder / "domain.pddl", folder / "task.pddl", *options)
        solved += result["status"] == "solved" and result["wall"] <= 20
        print(f"{folder.name}: {result['status']}, cost {result['cost']}, {result['wall']:.2f} s")
    print(f"Solved {solved} of {len(folders)} within 20 s each.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["first-move", "classic"])
    first_move() if parser.parse_args().figure == "first-move" else classic()
