"""Measures PDDL planners, and prints the tables of docs/pddl.md.

Each task is a process of its own, with 10 s of wall time and 4 GB, and every plan is validated.
Models, results and plans stay in the output folder, so a run that was stopped goes on where it was,
and the table also shows the other planners that have been measured there. To measure a planner
again, delete its folder under results/, and for new models delete models/ too.
"""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from planning_data import OUT, made_once, unpacked
from planning_tables import cost_table, quality_table
from planning_tasks import write_autoscale
from planning_trials import CRTR, OURS, TRAINING_MINUTES, Trial, fault, model_folder, trained
from planning_validators import unified_planning_accepts

PLANNERS = ("crtr", "none", "kairos", "lama-first")
IMPROVING = ("crtr", "none", "kairos")
SECOND_OPINIONS = ("easy/p10", "easy/p20", "easy/p30", "medium/p01", "medium/p05")


@dataclass(frozen=True)
class Benchmark:
    """One set of tasks under one set of limits."""

    out: Path
    source: Path  # It has the domains and their training tasks.
    folder: Path  # It has the tasks that are measured.
    tasks: dict[str, list[Path]]
    seconds: float
    minutes: float

    def training(self, domain: str) -> Path:
        return self.source / domain / "training"

    def name(self, task: Path) -> str:
        return str(task.relative_to(self.folder))

    def trial(self, planner: str, domain: str, task: Path, improve: bool) -> Trial:
        model, title = None, planner
        if planner == "crtr":
            model = model_folder(self.out, self.training(domain), self.minutes)
            title += f"-{self.minutes:g}min"
        results = self.out / "results" / f"{self.folder.name}-{self.seconds:g}s" / title
        stem = results / ("improved" if improve else "first") / self.name(task)
        file = self.source / domain / "domain.pddl"
        return Trial(planner, file, task, self.seconds, stem, model, improve)

    def trials(self, planner: str, improve: bool) -> list[Trial]:
        """There is nothing to improve where the planner has no first plan."""
        return [
            self.trial(planner, domain, task, improve)
            for domain, tasks in self.tasks.items()
            for task in tasks
            if not improve or self.trial(planner, domain, task, False).cost() is not None
        ]

    def measured(self, improving: tuple[str, ...]) -> dict[tuple[str, bool], list[Trial]]:
        """The runs that have all their results, from now or from before."""
        runs = {}
        for planner in PLANNERS:
            for improve in (False, True) if planner in improving else (False,):
                trials = self.trials(planner, improve)
                if not all(trial.result() for trial in trials):
                    break
                runs[planner, improve] = trials
        return runs


def chosen_benchmark(arguments: argparse.Namespace) -> Benchmark:
    out = arguments.out.resolve()
    folder = source = unpacked(out, "ipc2023" if arguments.set == "learning" else "autoscale")
    pattern = "testing/**/*.pddl"
    if arguments.set == "generated":
        folder = made_once(out / "generated", partial(write_autoscale, autoscale=source))
        pattern = "p*.pddl"
    known = sorted(file.parent.name for file in folder.glob("*/domain.pddl"))
    domains = arguments.domains.split(",") if arguments.domains else known
    if not set(domains) <= set(known):
        sys.exit(f"The domains are {', '.join(known)}.")
    # The middle of each stretch, since tasks come in order of size.
    sample = slice((arguments.every - 1) // 2, None, arguments.every)
    tasks = {domain: sorted((folder / domain).glob(pattern))[sample] for domain in domains}
    return Benchmark(out, source, folder, tasks, arguments.seconds, arguments.minutes)


def second_opinion(trials: list[Trial]) -> bool:
    sample = [
        trial
        for trial in trials
        if str(trial.task.with_suffix("")).endswith(SECOND_OPINIONS) and trial.cost() is not None
    ]
    wrong = [t for t in sample if not unified_planning_accepts(t.domain, t.task, t.plan)]
    print(f"unified-planning accepts {len(sample) - len(wrong)} of {len(sample)} of our plans.")
    for trial in wrong:
        print(f"Not valid: {trial.plan}")
    return not wrong


def report_faults(trials: list[Trial]) -> bool:
    """Whether ours are free of them. A peer's wrong plan just counts as no plan."""
    results = {trial: result for trial in trials if (result := trial.result())}
    valid = sum(result.cost is not None for result in results.values())
    invalid = sum(result.invalid is not None for result in results.values())
    print(f"Kairos's validator accepts {valid} of {valid + invalid} plans.")
    faults = {trial: text for trial, result in results.items() if (text := fault(trial, result))}
    for text in faults.values():
        print(text)
    return not any(trial.planner in OURS for trial in faults)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("planners", nargs="*", help=f"any of {', '.join(PLANNERS)}")
    parser.add_argument(
        "--set",
        choices=["autoscale", "learning", "generated"],
        default="autoscale",
        help="Autoscale's tests, the 2023 learning track, or our own larger Autoscale tasks",
    )
    parser.add_argument("--domains", help="names with commas between them; all by default")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one task in N")
    parser.add_argument("--first-only", action="store_true", help="leave out the improving runs")
    parser.add_argument("--seconds", type=float, default=10, help="for each task")
    parser.add_argument("--minutes", type=float, default=TRAINING_MINUTES, help="of training")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--out", type=Path, default=OUT)
    arguments = parser.parse_args()
    if not set(arguments.planners) <= set(PLANNERS):
        parser.error(f"the planners are {', '.join(PLANNERS)}")
    if min(arguments.every, arguments.seconds, arguments.minutes, arguments.jobs) <= 0:
        parser.error("--every, --seconds, --minutes and --jobs must be positive")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    learning = arguments.set == "learning"
    planners = arguments.planners or [p for p in PLANNERS if not (learning and p == "kairos")]
    if set(planners) & set(OURS) and not CRTR.is_file():
        sys.exit(f"There is no program {CRTR}.")
    improving = () if learning else IMPROVING
    benchmark = chosen_benchmark(arguments)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        if "crtr" in planners:
            train = partial(trained, benchmark.out, minutes=benchmark.minutes)
            list(pool.map(train, map(benchmark.training, benchmark.tasks)))
        list(pool.map(Trial.run, [t for p in planners for t in benchmark.trials(p, False)]))
        again = [] if arguments.first_only else [p for p in planners if p in improving]
        list(pool.map(Trial.run, [t for p in again for t in benchmark.trials(p, True)]))

    runs = benchmark.measured(improving)
    costs = {
        run: {benchmark.name(t.task): cost for t in trials if (cost := t.cost()) is not None}
        for run, trials in runs.items()
    }
    if learning:
        best = json.loads((benchmark.source / "best-known.json").read_text())
        print(quality_table(costs, benchmark.tasks, best), end="\n\n")
    else:
        print(cost_table(costs, {name: len(tasks) for name, tasks in benchmark.tasks.items()}))
    trials = [trial for each in runs.values() for trial in each]
    sound = report_faults(trials)
    if learning:
        sound &= second_opinion([trial for trial in trials if trial.planner in OURS])
    if not sound:
        sys.exit("crtr failed, or wrote a plan that is not valid.")


if __name__ == "__main__":
    main()
