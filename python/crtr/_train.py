"""Training."""

import contextlib
import functools
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _core
from ._adapter import Adapter, native_domain, spec_of
from ._data import Data, native_data
from ._domain import Domain
from ._files import Files, listed
from ._instances import Instances, read_entries
from ._model import Comparison, Model, load

_Read = TypeVar("_Read")


@dataclass(frozen=True)
class Progress:
    """What `on_progress` is told. A figure is None until it has been measured."""

    step: int
    seconds: float
    seconds_left: float
    loss: float | None
    accuracy: float | None
    spearman: float | None
    solve_rate: float | None
    mean_cost: float | None
    progress_spearman: float | None
    instances: int
    """Of a run that teaches itself, as is the number of them that are `solved` so far."""
    solved: int


@contextlib.contextmanager
def _torch_threads_restored() -> Iterator[None]:
    """Training shares LibTorch with the caller's PyTorch, and sets its thread count."""
    torch = sys.modules.get("torch")
    threads = torch.get_num_threads() if torch else 0
    try:
        yield
    finally:
        if torch:
            torch.set_num_threads(threads)


def _family(native: _core.Domain | None) -> str:
    """Whose built-in recipes apply."""
    if native is None:
        return "data"
    return native.name() if _core.adapter_of(native) is None else "custom"


def _source(data: Data) -> str:
    """What reports call it."""
    path = data.paths[0] if isinstance(data, Files) else data
    return Path(path).name if isinstance(path, str | os.PathLike) else ""


def _has_videos(data: Data | None) -> bool:
    files = Files(data) if isinstance(data, str | os.PathLike) else data
    return isinstance(files, Files) and files._has_videos()


def _homework(
    domain: str | Domain | None, native: _core.Domain | None, instances: Instances | None
) -> tuple[list[_core.Instance], list[tuple[_core.Problem, list[int]]]]:
    """The instances, and the plans that lie beside them."""
    if instances is None or domain is None or native is None:
        return [], []
    plans = []

    def look_beside(problem: _core.Problem, file: os.PathLike[str]) -> None:
        if (plan := native.plan_beside(problem, file)) is not None:
            plans.append((problem, plan))

    entries = read_entries(domain, native, instances, look_beside)
    if not entries:
        raise _core.Error("there are no instances")
    for entry in entries:
        if entry.error:
            warnings.warn(f"left out: {entry.error}", RuntimeWarning, stacklevel=6)
    return entries, plans


def _check_correctable(own: Adapter) -> None:
    if "plain_heuristic" not in own.own:
        raise _core.Error(
            "corrects=True adds the model to the domain's plain_heuristic, and "
            f"{type(own.domain).__name__} has none"
        )


def _model_of(outcome: _core.Outcome, quiet: bool) -> Model:
    model = Model(outcome.model)
    if outcome.warning:
        warnings.warn(outcome.warning, RuntimeWarning, stacklevel=3)
    if (found := outcome.comparison) is not None:
        model.comparison = Comparison._make(getattr(found, name) for name in Comparison._fields)
        if not quiet:
            print(model.comparison.verdict, file=sys.stderr)
    return model


def _in_time(
    what: str, read: Callable[[], _Read], recipe: _core.Recipe, run: _core.RunOptions, began: float
) -> _Read:
    """Raises Error if the run's time, which `began` on the monotonic clock, is up meanwhile."""
    results = []
    run.reading_seconds = time.monotonic() - began
    _core.read_in_time(recipe, run, what, lambda: results.append(read()))
    return results[0]


def train(
    domain: str | Domain | None = None,
    *,
    data: Data | None = None,
    categories: int = 0,
    good: Iterable[int | str] = (),
    bad: Iterable[int | str] = (),
    instances: Instances | None = None,
    teacher: str | None = None,
    start_from: Model | str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    learner: str | None = None,
    recipe: str | os.PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    device: str = "cpu",
    threads: int = 0,
    on_progress: Callable[[Progress], object] | None = None,
    quiet: bool = False,
    **settings: bool | int | float | str,
) -> Model:
    """Trains on a domain, or on `data`: a file, or an array of steps by values for each episode.

    With `instances`, or a Domain that has no `demonstrate`, it teaches itself from the rules.
    With `categories`, the arrays hold cells below that number instead of real values. `good` and
    `bad` are the ids of episodes that are known to be so. Any other keyword is a setting of the
    recipe, such as `minutes`, `steps` or `seed`. Only with `out` is the run kept, so that it can
    resume after Ctrl-C. A run on a domain ends by comparing its model with learning off. That is
    the model's `comparison`, which goes to standard error unless `quiet`.
    """
    if (domain is None) == (data is None):
        raise _core.Error("give either a domain or data")
    native = None if domain is None else native_domain(domain)
    own = None if native is None else _core.adapter_of(native)
    if own is not None and instances is None:
        own.prepare_to_generate()
    began = time.monotonic()
    resumes = resume and out is not None and Path(out, "checkpoint.safetensors").exists()
    if instances is not None and domain is None:
        raise _core.Error("instances need a domain")
    if instances is not None or (own is not None and not (own.demonstrates and own.reads_cells)):
        teacher = teacher or "self"
    if own is not None and settings.get("corrects") in (True, "true") and not resumes:
        _check_correctable(own)
    if "minutes" in settings:
        settings.setdefault("steps", 0)
    changes = [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in settings.items()
    ]

    def report(*figures: Any) -> None:
        if on_progress is not None:
            on_progress(Progress(*figures))

    with contextlib.ExitStack() as stack:
        stack.enter_context(_torch_threads_restored())
        folder = out if out is not None else stack.enter_context(tempfile.TemporaryDirectory())
        run = _core.RunOptions(folder, resume, overwrite, threads, device)
        start = None
        if start_from is not None:
            start = (start_from if isinstance(start_from, Model) else load(start_from))._native
            run.start_from(start)
        name = os.fspath(recipe) if recipe else None
        run.set_up_is_extra = "minutes" not in settings or _has_videos(data)
        run.label(listed(good), listed(bad))
        family = _family(native)
        chosen = _core.choose_recipe(native, family, name, learner, changes, teacher, False, run)
        entries, plans = _in_time(
            "reading the instances",
            lambda: _homework(domain, native, instances),
            chosen,
            run,
            began,
        )
        subject: _core.Domain | _core.Dataset
        if data is not None:
            read = functools.partial(native_data, data, categories, start, folder if resume else "")
            subject = _in_time("reading the data", read, chosen, run, began)
            run.source, for_cells = _source(data), subject.shape[2] > 0
            chosen = _core.choose_recipe(
                native, family, name, learner, changes, teacher, for_cells, run
            )
        if native is not None and own is not None:
            subject, run.samples_ahead = native, threads != 1
            chosen.set("domain_parameters=")
        elif domain is not None and not isinstance(domain, Domain):
            subject = _core.domain_to_train(spec_of(domain), chosen, entries)
            run.source = _core.file_of_rules(spec_of(domain))
        run.reading_seconds = time.monotonic() - began
        outcome = _core.train(subject, chosen, run, entries, plans, report)
    return _model_of(outcome, quiet)
