"""Prints how many moves the anytime search scores in a second, on one thread and on two."""

import json
import statistics
import tempfile
from pathlib import Path

from programs import output_of, processor
from solve_rates import PROGRAM

SPECS = ["jobshop:jobs=30,machines=20", "tsp:cities=1000"]
TURNS = 11


def rate(domain: str, path: Path, threads: int) -> float:
    options = ["--seconds", 1, "--threads", threads, "--json"]
    result = json.loads(output_of(PROGRAM, "solve", domain, path, *options))
    return float(result["evaluated"] / result["seconds"])


def main() -> None:
    print(f"{processor()}\n\n| Instance | One thread | Two | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for spec in SPECS:
            domain, path = spec.split(":")[0], Path(folder) / "instance"
            path.write_text(output_of(PROGRAM, "generate", spec, "--count", 1))
            turns = [[rate(domain, path, threads) for threads in (1, 2)] for _ in range(TURNS)]
            one, two = map(statistics.median, zip(*turns, strict=True))
            print(f"| `{spec}` | {one:,.0f} | {two:,.0f} | {two / one:.2f} |")


if __name__ == "__main__":
    main()
