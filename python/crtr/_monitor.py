"""Progress of a rollout that is still running."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._sight import Sight


class Monitor:
    """Comes from `Model.monitor`. Each step takes the same time, however long the rollout is."""

    def __init__(
        self,
        native: _core.ProgressMonitor,
        sight: Sight,
        features_of: Callable[[Any, str], NDArray[np.float32]],
    ) -> None:
        self._native, self._sight, self._features_of = native, sight, features_of
        self.reset()

    def reset(self) -> None:
        """The next step is the first of another rollout."""
        self._native.reset()
        self._steps = 0
        self._features = b""
        self.steps_left: float | None = None
        """Of the latest step, like `unlike`."""
        self.unlike: float | None = None

    def step(self, observation: Any) -> float:
        """The progress at the rollout's next step, from 0 to 1.

        The observation is a row of values, a camera's image, or a dictionary with the names that
        the model's files had, as LeRobot gives it.
        """
        features = self._features
        if self._steps % self._sight.look_every == 0:
            row = self._features_of(self._sight.one_row(observation), "the observation")
            features = row.tobytes()
        progress, self.steps_left, self.unlike = self._native.step(features)
        self._features = features
        self._steps += 1
        return progress
