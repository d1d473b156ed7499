"""Jumps pegs over one another on the English board, until one is left. Usage: [MINUTES]"""

import numpy as np
from compare import train_and_compare
from numpy.typing import NDArray

import crtr

PEGS = 16
HOLES = [(row, col) for row in range(7) for col in range(7) if 2 <= row <= 4 or 2 <= col <= 4]
LINES = [
    [(row + i * down, col + i * across) for i in range(3)]
    for row, col in HOLES
    for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1))
    if (row + 2 * down, col + 2 * across) in HOLES
]
# For each jump: the hole that it starts from, the one that it passes, and the one that it lands in.
JUMPS = np.array([[HOLES.index(hole) for hole in line] for line in LINES])
FLIPS = np.eye(len(HOLES), dtype=np.uint8)[JUMPS].sum(1, dtype=np.uint8)

Array = NDArray[np.uint8]


def jumps_where(state: Array, pattern: int) -> list[int]:
    """The jumps whose three holes, read as the bits of a number, make `pattern`."""
    return [int(jump) for jump in np.flatnonzero(state[JUMPS] @ (4, 2, 1) == pattern)]


class Pegs(crtr.Domain):
    """A state has 1 for each hole with a peg. Most lead nowhere, and the goal is only a test."""

    moves = ["-".join(f"{'abcdefg'[col]}{row + 1}" for row, col in line[::2]) for line in LINES]
    categories = 2

    def expand(self, context: Array, state: Array) -> list[tuple[int, Array]]:
        return [(jump, state ^ FLIPS[jump]) for jump in jumps_where(state, 0b110)]

    def is_goal(self, context: Array, state: Array) -> bool:
        return state.tobytes().count(1) == 1

    def generate(self, rng: np.random.Generator) -> crtr.Problem:
        """Jumps backward from one peg, so that the board has a solution. That is not passed on."""
        while True:
            state = np.eye(len(HOLES), dtype=np.uint8)[rng.integers(len(HOLES))]
            while jumps := jumps_where(state, 0b001):
                state ^= FLIPS[jumps[rng.integers(len(jumps))]]
                if state.sum() == PEGS:
                    return crtr.Problem(state)


if __name__ == "__main__":
    train_and_compare(Pegs())
