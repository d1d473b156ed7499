"""Instances in the forms that callers have them."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._adapter import adapter_of, native_domain
from ._arrays import Cells, cells_of
from ._domain import Domain, Problem

One: TypeAlias = str | os.PathLike[str] | Problem | NDArray[Any]
Instances: TypeAlias = One | Iterable[One]
OnRead: TypeAlias = Callable[[_core.Problem, os.PathLike[str]], None]


def text_of(board: NDArray[Any], place: str) -> str:
    if board.ndim not in (1, 2):
        raise _core.Error(f"{place} has shape {board.shape}; pass several boards as list(array)")
    rows = np.atleast_2d(board.astype(int) if board.dtype == bool else board).tolist()
    return "\n".join(" ".join(map(str, row)) for row in rows)


def _entries_of(
    domain: str | Domain,
    native: _core.Domain,
    one: One,
    place: str,
    on_read: OnRead | None,
    limits: _core.SolverChoices | None,
) -> list[_core.Instance]:
    if isinstance(domain, Domain) and isinstance(one, Problem):
        return [_core.Instance(adapter_of(native).native(one))]
    if isinstance(domain, Domain) or not isinstance(one, str | os.PathLike | np.ndarray):
        wanted = "a crtr.Problem" if isinstance(domain, Domain) else "text, a Path or an array"
        raise TypeError(f"{place} must be {wanted}, not {type(one).__name__}")
    if isinstance(one, os.PathLike):
        read = native.read(one, on_read is not None, limits)
        for entry, file in read:
            if on_read and not entry.error:
                on_read(entry.problem, file)
        return [entry for entry, _ in read]
    text = text_of(one, place) if isinstance(one, np.ndarray) else one
    as_a_name = f"a str is an instance's own text; to read {text}, pass a pathlib.Path"
    try:
        found = native.parse(place, text, limits)
    except _core.Error:
        if os.path.isfile(text):
            raise _core.Error(as_a_name) from None
        raise
    if found[0].error and os.path.isfile(text):
        raise _core.Error(as_a_name)
    return found


def read_entries(
    domain: str | Domain,
    native: _core.Domain,
    instances: Instances,
    on_read: OnRead | None = None,
    limits: _core.SolverChoices | None = None,
) -> list[_core.Instance]:
    """`on_read` is for training, and gets each problem that came from a file, with that file."""
    if isinstance(instances, str | os.PathLike | Problem | np.ndarray):
        instances = [instances]
    entries: list[_core.Instance] = []
    for number, one in enumerate(instances, 1):
        found = _entries_of(domain, native, one, f"instance {number}", on_read, limits)
        if len(found) == 1 and found[0].name in ("", "1", f"instance {number}"):
            found[0].name = str(number)
        entries += found
    return entries


@overload
def generate(domain: str, count: int = 10, *, seed: int = 0) -> list[str]: ...
@overload
def generate(domain: Domain, count: int = 10, *, seed: int = 0) -> list[Problem]: ...
def generate(domain: str | Domain, count: int = 10, *, seed: int = 0) -> list[str] | list[Problem]:
    """Test instances, which never repeat a training seed: as text for a built-in domain."""
    native = native_domain(domain, searches=False)
    problems = native.generate(count, seed)
    if isinstance(domain, str):
        return [native.format(problem) for problem in problems]
    return [adapter_of(native).problem(problem) for problem in problems]


def encode(domain: str | Domain, instances: Instances) -> tuple[Cells, Cells]:
    """Each instance's start and goal as the network reads them: instances, by rows, by columns."""
    native = native_domain(domain, searches=False)
    starts, goals = [], []
    for entry in read_entries(domain, native, instances):
        if entry.error:
            raise _core.Error(entry.error)
        start, goal, rows, cols = native.encode(entry.problem)
        starts.append(cells_of(start, rows, cols))
        goals.append(cells_of(goal, rows, cols))
    return np.stack(starts), np.stack(goals)
