"""A trained network."""

import json
import os
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import finite_numbers, whole_numbers
from ._monitor import Monitor
from ._sight import Sight


class EpisodeProgress(NamedTuple):
    """What `crtr progress` writes about one episode. The arrays have a value for each step."""

    progress: NDArray[np.float32]
    steps_left: NDArray[np.float32]
    unlike: NDArray[np.float32]
    idle: NDArray[np.float32]
    idle_spans: list[tuple[int, int]]
    success: float
    quality: float
    doubts: list[str]
    moment: int | None
    feature: str


class Comparison(NamedTuple):
    """A model beside the same search with learning off, on instances that it did not train on.

    Each search had `seconds`. Costs and times are means over the instances that both solved.
    """

    instances: int
    seconds: float
    solved: int
    solved_off: int
    cost: float
    cost_off: float
    time: float
    time_off: float
    helps: bool
    verdict: str


class Model:
    """Comes from `train` or `load`. Threads may share one."""

    def __init__(self, native: _core.Model) -> None:
        self._native = native
        self._estimator: _core.Estimator | None = None
        self._meters: dict[str, _core.ProgressMeter] = {}
        self.info: dict[str, Any] = json.loads(native.describe())
        """The description that `crtr info --json` prints."""
        self._sight = Sight(self.info["data"].get("reading", {}), self.info["architecture"]["cols"])
        self.comparison: Comparison | None = None
        """Of a model that `train` has just made from a domain."""

    def __repr__(self) -> str:
        return f"<crtr.Model: {self.info['learner']} on {self.info['domain']}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        self._native.save(path)

    def embed(self, observations: ArrayLike) -> NDArray[np.float32]:
        """A vector for each observation, under the same leading dimensions."""
        if self.info["architecture"]["head"] != "embedding":
            raise _core.Error(f"a {self.info['learner']} model has no embedding")
        steps, shape = self._read(observations, "observations")
        flat = np.frombuffer(self._engine().embed(steps.tobytes(), shape), np.float32)
        return flat.reshape(*steps.shape[:-1], self.info["architecture"]["outputs"]).copy()

    def distance(self, states: ArrayLike, goals: ArrayLike) -> NDArray[np.float32]:
        """From states to goals, which broadcast, less each goal's distance to itself."""
        (starts, shape), (ends, goal_shape) = (
            self._read(states, "states"),
            self._read(goals, "goals"),
        )
        if shape != goal_shape:
            raise _core.Error(f"the states are {shape[:2]}, and the goals {goal_shape[:2]}")
        starts, every_end = np.broadcast_arrays(starts, ends)
        ends = ends if ends.size == ends.shape[-1] else every_end
        flat = self._engine().distance(starts.tobytes(), ends.tobytes(), shape)
        return np.frombuffer(flat, np.float32).reshape(starts.shape[:-1]).copy()

    def progress(self, x: ArrayLike, *, task: str = "") -> NDArray[np.float32]:
        """From 0 to 1, for each step of an episode so far, from that step and those before it.

        `x` is steps by values, and any dimensions before those count episodes. A model of several
        tasks needs the name of the `task`, as the files of its training had it.
        """
        steps, shape = self._read(x, "the steps")
        if steps.size == 0:
            return np.zeros(steps.shape[:-1], np.float32)
        episodes = steps.reshape(-1, *np.atleast_2d(steps).shape[-2:])
        curves = [self._measure(episode, shape, task).progress for episode in episodes]
        return np.stack(curves).reshape(steps.shape[:-1])

    def assess(self, episode: ArrayLike, *, task: str = "") -> EpisodeProgress:
        """All that is measured of one episode, which is steps by values."""
        steps, shape = self._read(episode, "the steps")
        if steps.ndim != 2 or steps.size == 0:
            raise _core.Error(f"the episode has shape {steps.shape}, not steps by values")
        return self._measure(steps, shape, task)

    def monitor(self, *, task: str = "") -> Monitor:
        """Scores a rollout while it runs. Each rollout at a time needs its own."""
        return Monitor(_core.ProgressMonitor(self._native, task), self._sight, self._features)

    def _measure(
        self, steps: NDArray[Any], shape: tuple[int, int, int], task: str
    ) -> EpisodeProgress:
        if task not in self._meters:
            self._meters[task] = _core.meter_for_task(self._native, task)
        curves, *verdict = self._meters[task].measure(steps.tobytes(), shape)
        return EpisodeProgress._make(
            [*(np.frombuffer(curve, np.float32).copy() for curve in curves), *verdict]
        )

    def _features(self, given: ArrayLike, what: str) -> NDArray[np.float32]:
        """Rows as the model's files had them, or less the values that it does not read."""
        array = finite_numbers(self._sight.rows(given), what)
        reading = self.info["data"].get("reading", {"left_out": [], "origin": []})
        width = self.info["architecture"]["cols"]
        if reading["left_out"] and array.shape[-1:] == (width + len(reading["left_out"]),):
            array = np.delete(array, reading["left_out"], axis=-1)
        if reading["origin"] and array.shape[-1:] == (width,):
            array = array - np.array(reading["origin"])
        return array.astype(np.float32, copy=False)

    def _engine(self) -> _core.Estimator:
        if self._estimator is None:
            self._estimator = _core.Estimator(self._native)
        return self._estimator

    def _read(self, given: ArrayLike, what: str) -> tuple[NDArray[Any], tuple[int, int, int]]:
        """The observations with one flat last dimension, and the board that each is."""
        network = self.info["architecture"]
        if network["encoder"] == "moves":
            raise _core.Error("a model that scores moves reads no states; pass it to solve")
        rows, cols, kinds = network["rows"], network["cols"], network["categories"]
        array = (
            whole_numbers(given, kinds, np.uint16, what) if kinds else self._features(given, what)
        )
        any_size = network["encoder"] == "conv" or network["windows"]["background"] >= 0
        if array.shape[-1:] == (rows * cols,):
            return array, (rows, cols, kinds)
        if (
            array.ndim > 1
            and 0 not in array.shape[-2:]
            and (any_size or array.shape[-2:] == (rows, cols))
        ):
            *leading, rows, cols = array.shape
            return array.reshape(*leading, rows * cols), (rows, cols, kinds)
        wanted = f"{cols} values" if rows == 1 else f"{rows} by {cols} cells"
        raise _core.Error(f"{what} have shape {array.shape}, and the model reads {wanted}")


def load(place: str | os.PathLike[str]) -> Model:
    """Opens a model's file, a run's folder, or a shipped model by its name, such as "cube"."""
    return Model(_core.load_model(place))
