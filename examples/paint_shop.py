"""Orders the jobs of a paint shop, so that its customers wait as little as can be. Usage: [MINUTES]

Short and urgent jobs should go first, but each change of colour means cleaning the machine.
"""

from itertools import product

import numpy as np
from compare import train_and_compare
from numpy.typing import NDArray

import crtr

JOBS = 12
# Hours of cleaning, from the row's colour to the column's. Going lighter takes longer.
CLEANING = [[0, 1, 1, 2], [4, 0, 2, 1], [5, 3, 0, 1], [8, 6, 4, 0]]
# Each kind of job: its colour, its hours, and what an hour's wait for it costs.
KINDS = list(product(range(len(CLEANING)), (1, 3, 6), (1, 3, 9)))
URGENCY = np.array([urgency for _, _, urgency in KINDS])

Array = NDArray[np.uint8]


class PaintShop(crtr.Domain):
    """The context has each job's kind.

    A state has 1 for each job that still waits, and then the colour that is in the machine.
    """

    moves = [f"job{job + 1}" for job in range(JOBS)]
    categories = JOBS + 1

    def apply(self, context: Array, state: Array, move: int) -> Array | None:
        if not state[move]:
            return None
        child = state.copy()
        child[move], child[JOBS] = 0, KINDS[context[move]][0]
        return child

    def move_cost(self, context: Array, state: Array, move: int) -> int:
        """Every job that is not done waits for these hours."""
        colour, hours, _ = KINDS[context[move]]
        return int((CLEANING[state[JOBS]][colour] + hours) * (URGENCY[context] @ state[:JOBS]))

    def is_goal(self, context: Array, state: Array) -> bool:
        return 1 not in state.tobytes()[:JOBS]

    def encode(self, context: Array, state: Array) -> Array:
        """How many jobs of each kind wait, since their order in the list does not matter."""
        cells = np.bincount(context, state[:JOBS], len(KINDS) + 1).astype(np.uint8)
        cells[-1] = state[JOBS]
        return cells

    def generate(self, rng: np.random.Generator) -> crtr.Problem:
        jobs = rng.integers(len(KINDS), size=JOBS)
        return crtr.Problem(np.r_[np.ones(JOBS), rng.integers(len(CLEANING))], jobs)


if __name__ == "__main__":
    train_and_compare(PaintShop())
