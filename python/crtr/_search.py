"""Solving, and measuring how well it goes."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Cells, cells_of
from ._data import Data, native_data
from ._domain import Domain, native_domain
from ._instances import Entry, Instances, read_entries
from ._model import Model, load

Heuristic: TypeAlias = Callable[[Cells, Cells], ArrayLike]
Guide: TypeAlias = Model | str | os.PathLike[str] | Heuristic | None

_LARGEST_BUDGET = 4_000_000_000
_SPEARMAN_EPISODES = 100


class Options(TypedDict, total=False):
    """The command's search options."""

    search: str
    budget: int
    top_k: int
    weight: float
    width: int
    greedy_rule: str
    seconds: float
    memory: float
    shorten: int
    precision: str
    device: str
    threads: int


@dataclass(frozen=True)
class Result:
    """The fields of `crtr solve --json`, and the plan as the moves' numbers."""

    name: str
    status: str
    moves: str = ""
    plan: list[int] = field(default_factory=list)
    nodes: int = 0
    expanded: int = 0
    evaluated: int = 0
    seconds: float = 0
    error: str = ""
    reason: str = ""

    @property
    def length(self) -> int:
        return len(self.plan)


def _open(guide: Guide, domain: str | Domain) -> Model | Heuristic:
    if guide is None:
        name = domain.name if isinstance(domain, Domain) else native_domain(domain).name()
        guide = _core.shipped_model_path(name)
        if guide is None:
            raise _core.Error(f"no model is shipped for {name}; pass one from crtr.train")
    return load(guide) if isinstance(guide, str | os.PathLike) else guide


def _settings(guide: Model | Heuristic, options: Options) -> _core.SearchSettings:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"unknown option '{min(unknown)}'; choose from {', '.join(Options.__annotations__)}"
        )
    if isinstance(guide, Model) and "search" not in options:
        settings = _core.settings_for(guide._native)
    else:
        settings = _core.settings_for(options.get("search", "bestfs"))
    if options.get("seconds", 0) > 0:
        settings.budget = _LARGEST_BUDGET
    for key, value in options.items():
        if key not in ("search", "precision", "device", "threads"):
            setattr(settings, key, value)
    return settings


def _precision(model: Model, options: Options) -> str:
    on_engine = options.get("device", "cpu") == "cpu"
    return options.get("precision", model.info["precision"] if on_engine else "fp32")


def _search(
    native: _core.Domain, problems: list[_core.Problem], guide: Model | Heuristic, options: Options
) -> list[_core.Result]:
    settings, threads = _settings(guide, options), options.get("threads", 0)
    if isinstance(guide, Model):
        precision, device = _precision(guide, options), options.get("device", "cpu")
        return _core.solve_by_model(
            native, problems, guide._native, precision, device, settings, threads
        )

    def rate(states: bytes, goal: bytes, rows: int, cols: int) -> bytes:
        distances = guide(cells_of(states, -1, rows, cols), cells_of(goal, rows, cols))
        return np.asarray(distances, np.float32).tobytes()

    # The function may not expect calls from two threads at once.
    return _core.solve_by_callable(native, problems, rate, settings, threads or 1)


def _results(
    domain: str | Domain, native: _core.Domain, entries: list[Entry], found: list[_core.Result]
) -> list[Result]:
    results, remaining = [], iter(found)
    for name, problem, error in entries:
        if error:
            results.append(Result(name, "invalid", error=error))
            continue
        one = next(remaining)
        if isinstance(domain, Domain):
            moves = " ".join(domain.moves[move] for move in one.plan)
        else:
            moves = native.format_plan(problem, one.plan)
        error, reason = ("", one.reason) if one.status == "gave_up" else (one.reason, "")
        results.append(
            Result(
                name,
                one.status,
                moves,
                one.plan,
                one.nodes,
                one.expanded,
                one.evaluated,
                one.seconds,
                error,
                reason,
            )
        )
    return results


def _valid(entries: list[Entry]) -> list[_core.Problem]:
    return [entry.problem for entry in entries if not entry.error]


def solve(
    domain: str | Domain, instances: Instances, model: Guide = None, **options: Unpack[Options]
) -> list[Result]:
    """A result for each instance, in order. An invalid instance is a result, not an exception.

    `model` is a Model, what `load` takes, or a function `(states, goal) -> distances` on encoded
    cells, whose states are count by rows by columns. By default it is the domain's shipped model.
    """
    native = native_domain(domain)
    entries = read_entries(domain, native, instances)
    problems = _valid(entries)
    found = _search(native, problems, _open(model, domain), options) if problems else []
    return _results(domain, native, entries, found)


def breadth_first(
    domain: str | Domain, instances: Instances, *, budget: int = 10_000_000
) -> list[Result]:
    """Shortest plans, found with no heuristic: a baseline, and a maker of demonstrations."""
    native = native_domain(domain)
    entries = read_entries(domain, native, instances)
    return _results(domain, native, entries, _core.breadth_first(native, _valid(entries), budget))


def _spearman(model: Model, data: _core.Dataset, all_episodes: bool = True) -> dict[str, Any]:
    correlation, episodes, held_out = model._native.spearman(data, all_episodes)
    return {
        "split": "held_out" if held_out else "all",
        "episodes": episodes,
        "spearman": correlation,
    }


def evaluate(
    model: Model | str | os.PathLike[str],
    domain: str | Domain | None = None,
    *,
    instances: Instances | None = None,
    count: int = 100,
    seed: int = 0,
    data: Data | None = None,
    all_episodes: bool = False,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """The figures of `crtr eval --json`, on `data`, `instances` or `count` generated ones."""
    model = model if isinstance(model, Model) else load(model)
    network = model.info["architecture"]
    if data is not None:
        if options:
            raise TypeError(f"'{min(options)}' is an option of search, and data is not searched")
        figures = _spearman(model, native_data(data, network["categories"]), all_episodes)
        return {"learner": model.info["learner"], **figures}

    name, _, parameters = model.info["domain"].partition(":")
    own = (
        native_domain(domain)
        if isinstance(domain, Domain) or name == "data" and domain
        else model._native.domain("")
    )
    native = own
    if isinstance(domain, str):
        inherits = instances is None and domain.partition(":")[0] == name
        native = native_domain(domain, parameters if inherits else "")
    if instances is None:
        problems = native.generate(count, seed)
    else:
        entries = read_entries(domain or name, native, instances)
        if errors := [entry.error for entry in entries if entry.error]:
            raise _core.Error(errors[0])
        problems = _valid(entries)
    if not problems:
        raise _core.Error("there are no instances")

    started = time.perf_counter()
    found = _search(native, problems, model, options)
    if refusals := [one.reason for one in found if one.status == "invalid"]:
        raise _core.Error(refusals[0])
    solved = [one for one in found if one.status == "solved"]
    settings = _settings(model, options)
    figures = {
        "domain": native.spec(),
        "learner": model.info["learner"],
        "search": settings.search,
        "precision": _precision(model, options),
        "instances": len(found),
        "solved": {
            budget: sum(one.nodes <= budget for one in solved) / len(found)
            for budget in _core.budgets_up_to(settings.budget)
        },
        "mean_nodes": statistics.fmean(one.nodes for one in found),
        "mean_evaluated": statistics.fmean(one.evaluated for one in found),
        "seconds": time.perf_counter() - started,
    }
    if solved:
        figures["mean_length"] = statistics.fmean(len(one.plan) for one in solved)
    if network["head"] != "policy":
        fresh = _core.generate_trajectories(own, _SPEARMAN_EPISODES, seed)
        figures["spearman"] = _spearman(model, fresh)["spearman"]
    return figures
