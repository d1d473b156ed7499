"""Solves a small task from each of 33 competition domains with learning off, for docs/pddl.md."""

import json
import subprocess
import time

from solve_rates import DATA, PROGRAM

SECONDS = 20


def main() -> None:
    folders = sorted((DATA / "pddl/classic").glob("*/"))
    options = f"--model none --seconds {SECONDS - 0.5} --threads 1 --json".split()
    solved = 0
    for folder in folders:
        files = [str(folder / name) for name in ("domain.pddl", "task.pddl")]
        command = [str(PROGRAM), "solve", *files, *options]
        start = time.monotonic()
        result = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        seconds = time.monotonic() - start
        solved += result["status"] == "solved" and seconds <= SECONDS
        print(f"{folder.name}: {result['status']}, cost {result['cost']}, {seconds:.2f} s")
    print(f"Solved {solved} of {len(folders)} within {SECONDS} s each.")


if __name__ == "__main__":
    main()
