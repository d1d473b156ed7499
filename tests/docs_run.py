"""Stands in for ./run in the manual's examples, with counts of work in place of their times."""

import subprocess
import sys

from command import LAUNCH, PROGRAM

# A timed run takes two steps, unless its page goes on to use what it learnt.
STEPS = {"npuzzle:size=3": 200, "--data": 200}


def shortened(words):
    def put(options):
        for option, value in options.items():
            if option in words:
                del words[words.index(option) : words.index(option) + 2]
            words.extend([] if value is None else [option, str(value)])

    if words[0] in ("train", "reproduce") and "--steps" not in words:
        put({"--minutes": None, "--seeds": None, "--threads": 1, "--steps": STEPS.get(words[1], 2)})
        words += ["--set", "validation_count=1", "--set", "validation_budget=5"]
    if words[0] in ("reproduce", "report"):
        put({"--count": 1, "--budget": 5})
    if measures_a_share(words):
        put({"--count": None, "--limit": 1, "--budget": 200})
    if "--seconds" in words:
        nodes = 10_000 if any(word.endswith(".pddl") for word in words) else 2000
        put({"--seconds": 100_000, "--budget": 200_000 if "--improve" in words else nodes})
    return words


def measures_a_share(words):
    """Any other solve must solve every instance."""
    if words[0] == "eval":
        return "--data" not in words
    return words[0] == "solve" and "--budget" in words


def main(words):
    launcher = []
    if words[0] == "mpirun":
        launcher = [*LAUNCH, *words[1 : words.index("crtr")]]
        words = words[words.index("crtr") + 1 :]
    if words[0] in ("test", "demo"):  # The first is running now, and test_report.py runs the other.
        return 0
    if "--help" in words or len(words) == 1:
        return subprocess.run([PROGRAM, *words]).returncode
    may_fail = measures_a_share(words)
    # No page shows what a training prints.
    output = sys.stderr if words[0] == "train" else None
    status = subprocess.run([*launcher, PROGRAM, *shortened(words)], stdout=output).returncode
    return 0 if status == 1 and may_fail else status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
