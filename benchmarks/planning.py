"""Measures planners on the IPC 2023 learning track, and prints the table of docs/pddl.md.

Each task is a process of its own, with 10 s of wall time and 4 GB. Results and plans stay in the
output folder, so a run that was stopped goes on where it was. Delete a planner's folder there to
measure it again.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from solve_rates import DATA, PROGRAM, ROOT

PLANNERS = ("crtr", "none", "lama-first")
OUT = ROOT / "build/planning"
SECONDS = 10
MEGABYTES = 4096
TRAINING_MINUTES = 5
# The validator is written in Python, and takes minutes for the largest tasks.
VALIDATED = ("easy/p10", "easy/p20", "easy/p30", "medium/p01", "medium/p05")


@dataclass(frozen=True)
class Trial:
    """One planner on one task."""

    planner: str
    task: Path
    out: Path

    @property
    def domain(self) -> Path:
        return self.task.parents[2] / "domain.pddl"

    @property
    def name(self) -> str:
        return "/".join(self.task.parts[-4:])

    def file(self, ending: str) -> Path:
        return (self.out / self.planner / self.name).with_suffix(ending)

    def command(self) -> list[str | Path]:
        plan = self.file(".plan")
        if self.planner == "lama-first":
            script = "up_fast_downward/downward/fast-downward.py"
            driver = str(distribution("up-fast-downward").locate_file(script))
            options = ["--alias", "lama-first", "--plan-file", str(plan)]
            return [sys.executable, driver, *options, self.domain, self.task]
        model = "none" if self.planner == "none" else model_folder(self.out, self.domain)
        limits = f"--seconds {SECONDS - 0.5} --memory {MEGABYTES - 1024} --threads 1".split()
        files: list[str | Path] = [f"pddl:{self.domain}", self.task, "--model", model]
        return [PROGRAM, "solve", *files, "--plans", plan, *limits]

    def run(self) -> None:
        if self.file(".json").exists():
            return
        self.file(".plan").parent.mkdir(parents=True, exist_ok=True)
        self.file(".plan").unlink(missing_ok=True)
        seconds = run_within_limits(self.command())
        cost = None
        if seconds <= SECONDS and self.file(".plan").exists():
            lines = self.file(".plan").read_text().splitlines()
            cost = sum(line.startswith("(") for line in lines)
        self.file(".json").write_text(json.dumps({"cost": cost, "seconds": seconds}))

    def cost(self) -> int | None:
        cost: int | None = json.loads(self.file(".json").read_text())["cost"]
        return cost


def run_within_limits(command: list[str | Path]) -> float:
    """Returns the wall time."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.monotonic()
        process = subprocess.Popen(
            ["prlimit", f"--as={MEGABYTES << 20}", *command],
            cwd=scratch,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return time.monotonic() - start


def unpacked(out: Path) -> Path:
    if not (out / "ipc2023").exists():
        with tarfile.open(DATA / "pddl/ipc2023.tar.xz") as archive:
            archive.extractall(out, filter="data")
    return out / "ipc2023"


def model_folder(out: Path, domain: Path) -> Path:
    return out / "crtr" / domain.parent.name / "run"


def train(out: Path, domain: Path) -> None:
    folder = model_folder(out, domain)
    if (folder / "model.safetensors").exists():
        return
    files = [f"pddl:{domain}", "--instances", str(domain.parent / "training"), "--out", str(folder)]
    options = f"--minutes {TRAINING_MINUTES} --threads 1 --overwrite".split()
    subprocess.run([PROGRAM, "train", *files, *options], check=True, capture_output=True)


def is_valid(trial: Trial) -> bool:
    """By unified-planning's reader and validator, which share nothing with crtr."""
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    problem = reader.parse_problem(str(trial.domain), str(trial.task))
    plan = reader.parse_plan(problem, str(trial.file(".plan")))
    return bool(SequentialPlanValidator().validate(problem, plan).status.name == "VALID")


def row(title: str, trials: list[Trial], planners: list[str], best: dict[str, int]) -> str:
    cells = [title]
    for planner in planners:
        costs = {trial.name: trial.cost() for trial in trials if trial.planner == planner}
        qualities = [min(1, best[name] / cost) for name, cost in costs.items() if cost]
        cells += [str(len(qualities)), f"{sum(qualities):.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("planners", nargs="*", help=f"any of {', '.join(PLANNERS)}")
    parser.add_argument("--domains", help="names with commas between them; all by default")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--out", type=Path, default=OUT)
    arguments = parser.parse_args()
    planners = arguments.planners or list(PLANNERS)
    if not set(planners) <= set(PLANNERS):
        parser.error(f"the planners are {', '.join(PLANNERS)}")
    out = arguments.out.resolve()
    tasks = unpacked(out)
    every = sorted(file.parent.name for file in tasks.glob("*/domain.pddl"))
    names = arguments.domains.split(",") if arguments.domains else every
    trials = [
        Trial(planner, task, out)
        for planner in planners
        for name in names
        for task in sorted((tasks / name).glob("testing/*/*.pddl"))
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        if "crtr" in planners:
            list(pool.map(lambda name: train(out, tasks / name / "domain.pddl"), names))
        list(pool.map(Trial.run, trials))

    best = json.loads((tasks / "best-known.json").read_text())
    print(f"| Domain | {' | '.join(f'{planner} | Quality' for planner in planners)} |")
    for name in names:
        own = [trial for trial in trials if trial.domain.parent.name == name]
        print(row(name, own, planners, best))
    print(row("Sum", trials, planners, best))
    ours = [trial for trial in trials if trial.planner != "lama-first" and trial.cost()]
    sample = [trial for trial in ours if trial.name.removesuffix(".pddl").endswith(VALIDATED)]
    wrong = [trial for trial in sample if not is_valid(trial)]
    print(f"unified-planning accepts {len(sample) - len(wrong)} of {len(sample)} plans.")
    if wrong:
        sys.exit(f"Not valid: {', '.join(str(trial.file('.plan')) for trial in wrong)}")


if __name__ == "__main__":
    main()
