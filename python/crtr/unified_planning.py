"""crtr as an engine of unified-planning, which the extra `crtr[planning]` installs.

Importing this module registers the engine as "crtr", so `OneshotPlanner(name="crtr")` finds it.
"""

import contextlib
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from unified_planning.engines import (
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
    PlanGenerationResultStatus,
)
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader, PDDLWriter
from unified_planning.model import Problem, ProblemKind

import crtr

FEATURES = {
    "ACTION_BASED",
    "FLAT_TYPING",
    "HIERARCHICAL_TYPING",
    "NEGATIVE_CONDITIONS",
    "DISJUNCTIVE_CONDITIONS",
    "EQUALITIES",
    "EXISTENTIAL_CONDITIONS",
    "UNIVERSAL_CONDITIONS",
    "CONDITIONAL_EFFECTS",
    "FORALL_EFFECTS",
    "PLAN_LENGTH",
    "ACTIONS_COST",
    "STATIC_FLUENTS_IN_ACTIONS_COST",
    "INT_NUMBERS_IN_ACTIONS_COST",
    "REAL_NUMBERS_IN_ACTIONS_COST",
    "UNDEFINED_INITIAL_NUMERIC",
}


@contextlib.contextmanager
def _domain_of(problem: Problem) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "domain.pddl"
        file.write_text(_writer(problem).get_domain(), encoding="utf-8")
        yield f"pddl:{file}"


def _writer(problem: Problem) -> PDDLWriter:
    # The writer names the domain after the problem, and a model refuses another domain.
    renamed = problem.clone()
    renamed.name = "crtr"
    return PDDLWriter(renamed)


def train(problems: Sequence[Problem], **options: Any) -> crtr.Model:
    """`crtr.train` on problems of one domain, for the engine's parameter `model`."""
    if not problems:
        raise crtr.Error("there are no problems")
    with _domain_of(problems[0]) as domain:
        tasks = [_writer(problem).get_problem() for problem in problems]
        return crtr.train(domain, instances=tasks, **options)


class Planner(Engine, OneshotPlannerMixin):
    """Its parameters are `model`, and the options of `crtr.solve`."""

    def __init__(self, model: crtr.Model | str | os.PathLike[str] = "none", **options: Any) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        self._model = model
        self._options = options

    @property
    def name(self) -> str:
        return "crtr"

    @staticmethod
    def supported_kind() -> ProblemKind:
        return ProblemKind(FEATURES, version=ProblemKind().version)

    @staticmethod
    def supports(problem_kind: ProblemKind) -> bool:
        return bool(problem_kind.features <= FEATURES)

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    def _solve(
        self,
        problem: Problem,
        heuristic: Callable[..., float | None] | None = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> PlanGenerationResult:
        if heuristic is not None:
            warnings.warn("crtr ignores the heuristic", UserWarning, stacklevel=2)
        options = self._options | ({"seconds": timeout} if timeout else {})
        writer = _writer(problem)
        writer.get_domain()  # Settles the names that the task must use too.
        with _domain_of(problem) as domain:
            result = crtr.solve(domain, writer.get_problem(), self._model, **options)[0]
        plan = None
        if result.status == "solved":
            plan = PDDLReader(problem.environment).parse_plan_string(
                problem, result.moves, lambda name: _in_problem(problem, writer, name)
            )
        messages = [LogMessage(LogLevel.INFO, why) for why in (result.error, result.reason) if why]
        metrics = {"engine_internal_time": str(result.seconds), "nodes": str(result.nodes)}
        return PlanGenerationResult(_status_of(result), plan, self.name, metrics, messages)


def _in_problem(problem: Problem, writer: PDDLWriter, name: str) -> Any:
    """The caller's own action or object, and not the copy that the writer was given."""
    item = writer.get_item_named(name)
    return problem.action(item.name) if hasattr(item, "parameters") else item


def _status_of(result: crtr.Result) -> PlanGenerationResultStatus:
    status = PlanGenerationResultStatus
    if result.status == "gave_up":
        limits = {"the time is up": status.TIMEOUT, "the memory cap is reached": status.MEMOUT}
        return limits.get(result.reason, status.UNSOLVABLE_INCOMPLETELY)
    return {
        "solved": status.SOLVED_SATISFICING,
        "unsolvable": status.UNSOLVABLE_PROVEN,
        "invalid": status.UNSUPPORTED_PROBLEM,
    }[result.status]


get_environment().factory.add_engine("crtr", __name__, "Planner")
