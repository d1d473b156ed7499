"""A planning problem written as a Python class."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

State = NDArray[Any]
Children = Iterable[tuple[Any, ArrayLike]] | Mapping[Any, ArrayLike]


@dataclass(frozen=True, eq=False)
class Problem:
    """A first state, and the context that no move changes.

    The state holds numbers of the domain's `dtype`. The context may be any object if the domain has
    `features`, `bound` or another `dtype`, and otherwise holds numbers from 0 to 255.
    """

    start: ArrayLike
    context: Any = ()


class Domain(ABC):
    """The rules of a problem: `is_goal`, and `expand` or else `moves` and `apply`.

    All else is optional. Methods get a state as a flat, read-only array, and may return one as a
    list, a tuple or an array of any shape. All states of one problem have the same size.
    """

    moves: Sequence[Any]
    """The moves' names. Methods know a move by its index here, or else by `expand`'s label."""
    dtype: DTypeLike = np.uint8
    """The NumPy type of a state's values, which by default are bytes."""
    resource_values: int = 0
    """So many values at the end of a state are never worse for being lower, as a time is not."""
    compiled: bool = False
    """Whether Numba compiles the methods that search calls."""
    categories: int = 256
    """One more than the largest cell that `encode` returns."""
    anchors: Sequence[int] = ()
    """For the window encoder: the kinds of cell that get a window."""
    padding: int | None = None
    """The kind of cell that can surround a board without changing the problem."""

    @property
    def name(self) -> str:
        """Stored in models, which then refuse other domains."""
        return type(self).__name__

    def apply(self, context: Any, state: State, move: Any) -> ArrayLike | None:
        """The next state, or None if the move is illegal. A class needs this or `expand`."""
        children = pairs_of(self.expand(context, state))
        return next((child for each, child in children if each == move), None)

    def expand(self, context: Any, state: State) -> Children:
        """Each legal move with the state that it leads to. It may be a generator.

        In a class without `moves`, a move is any label, such as a number, a tuple or a string.
        """
        children = ((move, self.apply(context, state, move)) for move in range(len(self.moves)))
        return [(move, child) for move, child in children if child is not None]

    def move_cost(self, context: Any, state: State, move: Any) -> float:
        """A number, from 0 up, for making a legal move in `state`."""
        return 1

    def features(self, context: Any, state: State, move: Any) -> ArrayLike:
        """Describes a legal move by a row of finite numbers in any units, always as many.

        With it, a model scores moves and takes problems of any size, and a solve spends its time
        on a cheaper plan.
        """
        return ()

    def bound(self, context: Any, state: State) -> float:
        """Never exceeds the cost that is left, and may be infinite where there is no plan.

        With it, a solve spends its time on a cheaper plan. It is not asked about a goal.
        """
        return 0

    def plain_heuristic(self, context: Any, state: State) -> float:
        """An estimate of the cost that is left, which guides the search with learning off.

        With the setting `corrects`, a model learns what to add to it.
        """
        return 0

    @abstractmethod
    def is_goal(self, context: Any, state: State) -> bool: ...

    def encode(self, context: Any, state: State) -> ArrayLike:
        """What the network reads: a row or a grid of cells. By default, context and state."""
        return np.concatenate([context, state])

    def encode_goal(self, context: Any) -> ArrayLike:
        """The goal, in the shape that `encode` gives. Without it, the goal is only a test."""
        raise NotImplementedError

    def goal_state(self, context: Any) -> ArrayLike | None:
        """A state that is a goal. Training walks out from it to make easier problems."""
        return None

    def demonstrate(self, rng: np.random.Generator) -> tuple[Problem, Sequence[Any]]:
        """A problem, and at least one move that solves it. Take all randomness from `rng`.

        Without it, training teaches itself.
        """
        raise NotImplementedError

    def generate(self, rng: np.random.Generator) -> Problem:
        """A solvable problem. Take all randomness from `rng`."""
        return self.demonstrate(rng)[0]


def pairs_of(children: Children) -> Iterable[tuple[Any, ArrayLike]]:
    return children.items() if isinstance(children, Mapping) else children
