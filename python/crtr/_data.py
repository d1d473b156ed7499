"""Trajectories as arrays, and the sampler of pairs."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._adapter import native_domain
from ._arrays import finite_numbers, unmasked, whole_numbers
from ._domain import Domain
from ._files import Files

Data: TypeAlias = str | os.PathLike[str] | Files | Iterable[ArrayLike]


def _less_padding(episode: ArrayLike) -> NDArray[Any]:
    """Without the last steps, if they are wholly masked or NaN."""
    steps = np.asarray(unmasked(episode))
    if steps.ndim != 2 or steps.dtype.kind != "f" or steps.shape[1] < 2:
        return steps
    filled = np.flatnonzero(~np.isnan(steps).all(axis=1))
    return steps[: filled[-1] + 1] if filled.size > 0 else steps


def native_data(
    data: Data,
    categories: int = 0,
    model: _core.Model | None = None,
    resumed: str | os.PathLike[str] = "",
) -> _core.Dataset:
    """As the `model` or the `resumed` run reads it."""
    if isinstance(data, str | os.PathLike | Files):
        return (data if isinstance(data, Files) else Files(data))._open(model, resumed)
    if not 0 <= categories <= 65536:
        raise _core.Error(f"categories must be between 0 and 65536, not {categories}")
    episodes: list[NDArray[Any]] = []
    for number, given in enumerate(data):
        what = f"episode {number}"
        episode = (
            whole_numbers(given, categories, np.uint16, what)
            if categories
            else finite_numbers(_less_padding(given), what)
        )
        if episode.ndim not in ((2, 3) if categories else (2,)) or episode.size == 0:
            raise _core.Error(f"{what} has shape {episode.shape}, not steps by values")
        if episodes and episode.shape[1:] != episodes[0].shape[1:]:
            raise _core.Error(
                f"{what} has steps of {episode.shape[1:]}, not {episodes[0].shape[1:]}"
            )
        episodes.append(episode)
    if not episodes:
        raise _core.Error("there are no episodes")
    rows, cols = (1, *episodes[0].shape[1:])[-2:]
    starts = [0, *itertools.accumulate(map(len, episodes))]
    if categories:
        return _core.Dataset(np.concatenate(episodes).tobytes(), (rows, cols, categories), starts)
    values = np.concatenate(episodes, dtype=np.float64).tobytes()
    return _core.data_of(values, starts, model, resumed, hasattr(data, "ndim"))


def _episodes_of(native: _core.Dataset) -> list[NDArray[Any]]:
    rows, cols, categories = native.shape
    kind = np.uint16 if categories else np.float32
    shape = (-1, cols) if rows == 1 else (-1, rows, cols)
    return [
        np.frombuffer(native.steps(episode), kind).reshape(shape).copy()
        for episode in range(native.count)
    ]


def _raw_episodes(files: Files) -> list[NDArray[Any]]:
    native = files._open()
    origin = json.loads(native.describe())["origin"]
    return [episode + origin if origin else episode for episode in _episodes_of(native)]


def trajectories(
    source: str | Domain | os.PathLike[str] | Files, count: int = 100, *, seed: int = 0
) -> list[NDArray[Any]]:
    """An array for each episode: `count` demonstrations of a domain, or all those in files."""
    if isinstance(source, Files):
        return _raw_episodes(source)
    if isinstance(source, os.PathLike):
        return _episodes_of(_core.open_dataset(source))
    if count < 1:
        raise _core.Error(f"count must be at least 1, not {count}")
    return _episodes_of(_core.generate_trajectories(native_domain(source), count, seed))


class PairSampler:
    """CRTR's batches, for a network of your own: states, and later states of the same episodes.

    Every `repetition` pairs in a row share an episode. Steps may have any shape and type. A batch
    depends only on the seed and its number, and iterating gives batches 0, 1, 2 and so on for ever.
    """

    def __init__(
        self,
        episodes: Data,
        *,
        batch: int = 256,
        repetition: int = 2,
        discount: float = 0.9,
        min_gap: int = 1,
        gap_rule: str = "clip",
        goal_share: float = 0,
        seed: int = 0,
    ) -> None:
        self._recipe = _core.Recipe()
        settings = {
            "batch": batch,
            "repetition": repetition,
            "discount": discount,
            "min_gap": min_gap,
            "gap_rule": gap_rule,
            "goal_share": goal_share,
            "seed": seed,
        }
        for key, value in settings.items():
            self._recipe.set(f"{key}={value}")
        self._recipe.check()
        if isinstance(episodes, str | os.PathLike):
            episodes = _episodes_of(_core.open_dataset(episodes))
        elif isinstance(episodes, Files):
            episodes = _raw_episodes(episodes)
        self._episodes = [np.asarray(episode) for episode in episodes]
        lengths = np.array([len(episode) for episode in self._episodes], np.int64)
        self._usable = np.flatnonzero(lengths > 1)
        if self._usable.size == 0:
            raise _core.Error("no episode has two steps or more")
        self._lengths = lengths[self._usable].tobytes()

    def indices(self, number: int) -> NDArray[np.int64]:
        """A row for each pair: its episode, its state's step and its future's step."""
        drawn = _core.draw_pairs(self._lengths, self._recipe, number)
        rows = np.frombuffer(drawn, np.int64).reshape(-1, 3).copy()
        rows[:, 0] = self._usable[rows[:, 0]]
        return rows

    def sample(self, number: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The states and the futures of one batch."""
        rows = self.indices(number).tolist()
        states = np.stack([self._episodes[episode][now] for episode, now, _ in rows])
        return states, np.stack([self._episodes[episode][later] for episode, _, later in rows])

    def __iter__(self) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        return map(self.sample, itertools.count())
