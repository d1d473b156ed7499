"""Finds a short tour that reaches each stop within its window of time. Usage: [MINUTES]

A van that comes early waits. Stop 0 is the depot, where the tour begins and ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from compare import Array, train_and_optimise

import crtr


@dataclass
class Stops:
    travel: Array
    opens: Array
    closes: Array
    least_way_in: Array
    """From any stop that the windows allow just before this one."""


class Tour(crtr.Domain):
    """A state has 1 for each stop that is left, and then the van's place and the time."""

    dtype, resource_values = np.int16, 1

    def expand(self, stops: Stops, state: Array) -> Iterator[tuple[Any, Array]]:
        """A move must leave time for the stop that closes first, and so is never late itself."""
        left = np.flatnonzero(state[1:-2]) + 1 if state[1:-2].any() else np.zeros(1, np.int64)
        urgent = left[stops.closes[left].argmin()]
        for stop in left:
            time = max(state[-1] + stops.travel[state[-2], stop], stops.opens[stop])
            if time + stops.travel[stop, urgent] <= stops.closes[urgent]:
                child = state.copy()
                child[stop], child[-2], child[-1] = 0, stop, time
                yield stop, child

    def is_goal(self, stops: Stops, state: Array) -> Any:
        return state[0] == 0

    def move_cost(self, stops: Stops, state: Array, stop: int) -> Any:
        return stops.travel[state[-2], stop]

    def bound(self, stops: Stops, state: Array) -> Any:
        left = state[:-2]
        if (left * (state[-1] + stops.travel[state[-2]] > stops.closes)).any():
            return np.inf
        return (left * stops.least_way_in).sum()

    def features(self, stops: Stops, state: Array, stop: int) -> tuple[Any, ...]:
        arrival = state[-1] + stops.travel[state[-2], stop]
        time = max(arrival, stops.opens[stop])
        closes = stops.closes[stop]
        # Of the other stops that open soon: how many close sooner, and the ways to them.
        sooner, farthest_sooner, nearest, nearest_shut, slack = 0, 0, 100, 100, 200
        for other in range(1, len(state) - 2):
            if state[other] and other != stop and stops.opens[other] < closes + 50:
                way = stops.travel[stop, other]
                if stops.closes[other] < closes:
                    sooner, farthest_sooner = sooner + 1, max(farthest_sooner, way)
                if stops.opens[other] > time + way:
                    nearest_shut = min(nearest_shut, way)
                nearest = min(nearest, max(way, stops.opens[other] - time))
                slack = min(slack, stops.closes[other] - time - way)
        return time - arrival, closes - time, sooner, farthest_sooner, nearest, nearest_shut, slack

    def generate(self, rng: np.random.Generator, size: int = 0) -> crtr.Problem:
        """The windows lie around the times of a tour that always takes the second nearest stop."""
        size = size or int(rng.integers(20, 101))
        points = rng.uniform(0, 50, (size, 2))
        travel = np.ceil(np.linalg.norm(points[:, None] - points, axis=2)).astype(int)
        times, here, left = np.zeros(size, int), 0, list(range(1, size))
        while left:
            stop = sorted(left, key=travel[here].__getitem__)[:2][-1]
            times[stop], here = times[here] + travel[here, stop], stop
            left.remove(stop)
        half = rng.integers(40, 101)
        opens, closes = np.maximum(times - half, 0), times + half
        opens[0], closes[0] = 0, closes.max() + travel.max()
        allowed = (opens[:, None] + travel <= closes) & ~np.eye(size, dtype=bool)
        least_way_in = np.where(allowed, travel, travel.max()).min(axis=0)
        return crtr.Problem([1] * size + [0, 0], Stops(travel, opens, closes, least_way_in))


def greedy(problem: crtr.Problem) -> list[int]:
    """Takes the stop that can be served first, if the rest then fit in order of closing."""
    stops: Stops = problem.context

    def end_of(here: int, time: float, route: list[int]) -> float:
        for stop in route:
            here, time = stop, max(time + stops.travel[here, stop], stops.opens[stop])
            if time > stops.closes[stop]:
                return np.inf
        return time

    plan, time = [0], 0.0
    left = sorted(range(1, len(stops.travel)), key=stops.closes.__getitem__)
    while left:
        for stop in sorted(left, key=lambda stop: end_of(plan[-1], time, [stop])):
            rest = [other for other in left if other != stop]
            if end_of(plan[-1], time, [stop, *rest, 0]) < np.inf:
                break
        plan, time, left = [*plan, stop], end_of(plan[-1], time, [stop]), rest
    return [*plan[1:], 0]


if __name__ == "__main__":
    train_and_optimise(Tour(), greedy, size=200)
