"""A small domain of cells: containers that one crane must stack in order."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

import crtr

CONTAINERS, STACKS = 6, 3
LIFTS = list(permutations(range(STACKS), 2))
GOAL = np.zeros((STACKS, CONTAINERS), np.uint8)
GOAL[0] = range(CONTAINERS, 0, -1)

Array = NDArray[np.uint8]


class Yard(crtr.Domain):
    """A state lists each stack from the ground up, with 0 for an empty place."""

    moves = [f"{source + 1}>{target + 1}" for source, target in LIFTS]
    categories = CONTAINERS + 1

    def apply(self, context: Array, state: Array, move: int) -> Array | None:
        source, target = LIFTS[move]
        stacks = state.reshape(STACKS, CONTAINERS).copy()
        top = np.count_nonzero(stacks[source]) - 1
        if top < 0:
            return None
        stacks[target, np.count_nonzero(stacks[target])] = stacks[source, top]
        stacks[source, top] = 0
        return stacks

    def is_goal(self, context: Array, state: Array) -> bool:
        return state.tobytes() == GOAL.tobytes()

    def generate(self, rng: np.random.Generator) -> crtr.Problem:
        stacks = np.zeros_like(GOAL)
        for container in rng.permutation(CONTAINERS) + 1:
            stack = stacks[rng.integers(STACKS)]
            stack[np.count_nonzero(stack)] = container
        return crtr.Problem(stacks)
