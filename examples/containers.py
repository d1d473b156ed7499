"""Restacks containers with one crane, so that they can be loaded in order. Usage: [MINUTES]"""

import statistics
import sys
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

    def encode_goal(self, context: Array) -> Array:
        return GOAL.ravel()

    def demonstrate(self, rng: np.random.Generator) -> tuple[crtr.Problem, list[int]]:
        """Lifts at random from the goal, never one container twice running, and goes back."""
        state, plan, last_target = GOAL, [], -1
        for move in rng.integers(len(LIFTS), size=80).tolist():
            source, target = LIFTS[move]
            child = None if source == last_target else self.apply(state, state, move)
            if child is not None:
                state, last_target = child, target
                plan.append(LIFTS.index((target, source)))
        return crtr.Problem(state), plan[::-1]


def main(minutes: float) -> None:
    yard = Yard()
    model = crtr.train(yard, minutes=minutes, threads=1, batch=64, siblings=0, ranking=3)
    problems = crtr.generate(yard, 20)
    learned = crtr.solve(yard, problems, model, threads=1)
    blind = crtr.breadth_first(yard, problems)
    print(np.reshape(problems[0].start, GOAL.shape), learned[0].moves, sep="\n")
    for name, results in [("learned", learned), ("breadth-first", blind)]:
        solved = sum(result.status == "solved" for result in results)
        nodes = statistics.fmean(result.nodes for result in results)
        length = statistics.fmean(result.length for result in results)
        print(f"{name}: solved {solved} of {len(results)}, {nodes:.0f} nodes, {length:.1f} moves")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 0.5)
