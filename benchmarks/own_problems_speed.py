"""What a call into Python costs, and what compiling saves, in CPU time."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

import crtr

MOVES, DEPTH, VALUES, FEATURES = 16, 200, 50, 8


class Idle(crtr.Domain):
    """Its methods only hand over what was made beforehand, so nearly all time is crtr's."""

    dtype = np.int32

    def expand(self, layers: Any, state: Any) -> Any:
        return layers[state[0]]

    def is_goal(self, layers: Any, state: Any) -> Any:
        return state[0] == DEPTH

    def move_cost(self, layers: Any, state: Any, move: int) -> int:
        return move + 1

    def bound(self, layers: Any, state: Any) -> int:
        return 0

    def features(self, layers: Any, state: Any, move: int) -> Any:
        return (0.5,) * FEATURES


def _cpu_seconds(work: Callable[[], object]) -> float:
    """The least of three tries."""
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def overhead() -> float:
    """Microseconds a move for a search with a model, less those of the methods' own calls."""
    layers = [
        [(move, np.array([depth + 1] + [move] * (VALUES - 1), np.int32)) for move in range(MOVES)]
        for depth in range(DEPTH)
    ]
    domain, problem = Idle(), crtr.Problem([0] * VALUES, layers)
    last_steps = crtr.Problem([DEPTH - 5] * VALUES, layers)
    model = crtr.train(domain, instances=last_steps, steps=1, threads=1, quiet=True)
    results: list[crtr.Result] = []
    for _ in range(3):
        results += crtr.solve(domain, problem, model, width=MOVES, threads=1)
    fastest = min(results, key=lambda result: result.seconds)

    def call_directly() -> None:
        state = layers[0][0][1]
        for _ in range(fastest.expanded):
            for move, child in domain.expand(layers, state):
                domain.is_goal(layers, child)
                domain.bound(layers, child)
                domain.move_cost(layers, state, move)
                domain.features(layers, state, move)

    return 1e6 * (fastest.seconds - _cpu_seconds(call_directly)) / (fastest.expanded * MOVES)


def plain_and_compiled(kind: Any, problem: crtr.Problem, model: crtr.Model) -> list[float]:
    """States expanded in a second by one beam, which is the same either way."""
    rates = []
    for compiled in (False, True):
        domain = kind()
        domain.compiled = compiled
        began = time.process_time()
        [result] = crtr.solve(domain, problem, model, width=16, threads=1)
        rates.append(result.expanded / min(result.seconds, time.process_time() - began))
    return rates
