"""Orders the landings on one runway, so that delays cost as little as can be. Usage: [MINUTES]

A context has each plane's time of arrival, its kind, and the price of a second's delay.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from compare import Array, train_and_optimise

import crtr

Planes = tuple[Array, Array, Array]

# Seconds between two landings, from the row's kind to the column's: heavy, large and small.
GAP = np.array([[96, 157, 196], [60, 69, 131], [60, 69, 82]])


class Landing(crtr.Domain):
    """A state has 1 for each plane in the air, and then the last landing's kind and time."""

    dtype, resource_values = np.int32, 1

    def expand(self, planes: Planes, state: Array) -> Iterator[tuple[Any, Array]]:
        due, kind, _ = planes
        waiting = np.flatnonzero(state[:-2])
        times = np.maximum(due[waiting], state[-1] + GAP[state[-2]][kind[waiting]])
        first = times.argmin()
        # No plane need land so late that the first could have gone ahead without delaying it.
        for plane, time in zip(waiting, times):  # noqa: B905
            if time < times[first] + GAP[kind[waiting[first]], kind[plane]]:
                child = state.copy()
                child[plane], child[-2], child[-1] = 0, kind[plane], time
                yield plane, child

    def is_goal(self, planes: Planes, state: Array) -> bool:
        return not state[:-2].any()

    def move_cost(self, planes: Planes, state: Array, plane: int) -> Any:
        due, kind, price = planes
        return price[plane] * max(state[-1] + GAP[state[-2], kind[plane]] - due[plane], 0)

    def features(self, planes: Planes, state: Array, plane: int) -> tuple[Any, ...]:
        due, kind, price = planes
        gap = GAP[state[-2], kind[plane]]
        time = max(state[-1] + gap, due[plane])
        queue = state[:-2] * (due < time + 100) * price
        alike = (queue * (kind == kind[plane])).sum()
        return time - state[-1], gap, kind[plane], price[plane], queue.sum(), alike

    def generate(self, rng: np.random.Generator, size: int = 0) -> crtr.Problem:
        size = size or int(rng.integers(20, 51))
        due = rng.exponential(90, size).cumsum().astype(int)
        kind = rng.choice(3, size, p=[0.4, 0.4, 0.2])
        return crtr.Problem([1] * size + [2, 0], (due, kind, rng.integers(1, 11, size)))


def greedy(problem: crtr.Problem) -> list[int]:
    """Lands the plane with the highest price for each second that it takes of the runway."""
    rules, state, plan = Landing(), np.array(problem.start), []
    while not rules.is_goal(problem.context, state):
        plane, state = max(
            rules.expand(problem.context, state),
            key=lambda pair: problem.context[2][pair[0]] / (pair[1][-1] - state[-1]),
        )
        plan.append(plane)
    return plan


if __name__ == "__main__":
    train_and_optimise(Landing(), greedy, size=100)
