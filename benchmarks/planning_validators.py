"""Checks PDDL plans with other people's validators, which share nothing with crtr."""

import re
import subprocess
import sys
from pathlib import Path

KAIROS = Path(sys.executable).with_name("kairos")


class InvalidPlan(Exception):
    """Its text says what the validator found."""


def checked_cost(domain: Path, task: Path, plan: Path) -> float:
    """The task's metric, or the number of steps if it has none.

    Kairos's validator is quick on tasks of any size. It rounds a metric to six digits.
    """
    done = subprocess.run([KAIROS, "validate", domain, task, plan], capture_output=True, text=True)
    said = done.stderr + done.stdout
    verdict = re.search(r"^plan valid, makespan [^,\s]+(?:, metric (\S+))?$", said, re.M)
    if done.returncode != 0 or not verdict:
        errors = [line for line in said.splitlines() if "error:" in line]
        raise InvalidPlan(errors[0] if errors else f"{plan}: the validator did not accept it")
    if verdict[1]:
        return float(verdict[1])
    return sum(line.startswith("(") for line in plan.read_text().splitlines())


def unified_planning_accepts(domain: Path, task: Path, plan: Path) -> bool:
    """A second opinion, for small tasks only: it takes minutes for large ones."""
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    problem = reader.parse_problem(str(domain), str(task))
    steps = reader.parse_plan(problem, str(plan))
    return bool(SequentialPlanValidator().validate(problem, steps).status.name == "VALID")
