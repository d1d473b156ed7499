"""A planning problem written as a Python class."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import whole_numbers

Bytes = NDArray[np.uint8]
Children = Iterable[tuple[int, ArrayLike]] | Mapping[int, ArrayLike]

_ONLY_IN_CPP = {
    "lookahead_heuristic",
    "cancel_moves",
    "list_terms",
    "moves_in",
    "simplify",
    "spell_out",
    "track_terms",
    "why_unsolvable",
    "with_moves_of",
}


@dataclass(frozen=True, eq=False)
class Problem:
    """A first state, and the context that no move changes. Both hold numbers from 0 to 255."""

    start: ArrayLike
    context: ArrayLike = ()


class Domain(ABC):
    """The rules of a problem: `moves`, `is_goal`, and `apply` or `expand`. All else is optional.

    Methods get contexts and states as flat, read-only arrays.
    """

    moves: Sequence[str]
    """The moves' names. Methods know a move by its index here."""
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

    def apply(self, context: Bytes, state: Bytes, move: int) -> ArrayLike | None:
        """The next state, of the same size, or None if the move is illegal.

        A class needs this or `expand`.
        """
        return next(
            (child for each, child in _pairs(self.expand(context, state)) if each == move), None
        )

    def expand(self, context: Bytes, state: Bytes) -> Children:
        """Each legal move with the state that it leads to. It pays where few moves are legal."""
        children = ((move, self.apply(context, state, move)) for move in range(len(self.moves)))
        return [(move, child) for move, child in children if child is not None]

    def move_cost(self, context: Bytes, state: Bytes, move: int) -> float:
        """A number, from 0 up, for making a legal move in `state`."""
        return 1

    def plain_heuristic(self, context: Bytes, state: Bytes) -> float:
        """An estimate of the cost that is left, which guides the search with learning off.

        With the setting `corrects`, a model learns what to add to it.
        """
        return 0

    @abstractmethod
    def is_goal(self, context: Bytes, state: Bytes) -> bool: ...

    def encode(self, context: Bytes, state: Bytes) -> ArrayLike:
        """What the network reads: a row or a grid of cells. By default, context and state."""
        return np.concatenate([context, state])

    def encode_goal(self, context: Bytes) -> ArrayLike:
        """The goal, in the shape that `encode` gives. Without it, the goal is only a test."""
        raise NotImplementedError

    def goal_state(self, context: Bytes) -> ArrayLike | None:
        """A state that is a goal. Training walks out from it to make easier problems."""
        return None

    def demonstrate(self, rng: np.random.Generator) -> tuple[Problem, Sequence[int]]:
        """A problem, and at least one move that solves it. Take all randomness from `rng`.

        Without it, training teaches itself.
        """
        raise NotImplementedError

    def generate(self, rng: np.random.Generator) -> Problem:
        """A solvable problem to test on."""
        return self.demonstrate(rng)[0]


def _view(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8)


def _pairs(children: Children) -> Iterable[tuple[int, ArrayLike]]:
    return children.items() if isinstance(children, Mapping) else children


def _own(domain: Domain, name: str) -> object:
    """The method, unless it is the one that every Domain has."""
    method = getattr(domain, name)
    return None if getattr(method, "__func__", None) is getattr(Domain, name) else method


def _refuse_what_would_be_ignored(domain: Domain) -> None:
    if getattr(domain, "corrects", False):
        raise _core.Error(f"{domain.name}: corrects is a setting; pass corrects=True to train")
    kind = type(domain)
    names = set(dir(kind)) - set(dir(Domain))
    others = [name for name in names if name[0] != "_" and callable(getattr(kind, name))]
    if hooks := _ONLY_IN_CPP.intersection(others):
        raise _core.Error(
            f"{domain.name}: crtr calls {min(hooks)} only on a domain in C++; rename or remove it"
        )
    for known in ("move_cost", "encode_goal", "goal_state", "plain_heuristic"):
        if not _own(domain, known) and (near := get_close_matches(known, others, 1, 0.9)):
            raise _core.Error(
                f"{domain.name}: crtr would not call {near[0]}; did you mean {known}?"
            )


class Adapter:
    """Stands between the bytes of the C++ side and a Domain's arrays."""

    def __init__(self, domain: Domain) -> None:
        _refuse_what_would_be_ignored(domain)
        self.domain = domain
        self.name = domain.name
        self.move_count = len(domain.moves)
        self.categories = domain.categories
        self.anchors = list(domain.anchors)
        self.padding = domain.padding
        self.own_apply = _own(domain, "apply")
        self.own_expand = _own(domain, "expand")
        self.own_move_cost = _own(domain, "move_cost")
        self.own_plain_heuristic = _own(domain, "plain_heuristic")
        self.own_encode = _own(domain, "encode")
        self.move_names = [str(move) for move in domain.moves]
        self.encodes_goal = bool(_own(domain, "encode_goal"))
        self.demonstrates = bool(_own(domain, "demonstrate"))
        self.generates = self.demonstrates or bool(_own(domain, "generate"))
        if not self.own_expand and not self.own_apply:
            raise TypeError(f"{self.name} needs a method apply or expand")
        if not 0 < self.move_count <= 65536 or not 0 < self.categories <= 65536:
            raise _core.Error("a domain needs 1 to 65,536 moves, and as many categories")

    def _cells(self, cells: ArrayLike, method: str) -> NDArray[Any]:
        return whole_numbers(cells, self.categories, np.uint16, f"what {method} returns")

    def native(self, problem: Problem) -> _core.Problem:
        context = whole_numbers(problem.context, 256, np.uint8, "a context").tobytes()
        start = self.state(problem.start)
        method = "encode_goal" if self.encodes_goal else "encode"
        arguments = [context] if self.encodes_goal else [context, start]
        cells = np.atleast_2d(getattr(self.domain, method)(*map(_view, arguments)))
        if not start or cells.ndim > 2 or cells.size == 0:
            raise _core.Error(f"a state needs a value, and {method} a row or a grid of cells")
        return _core.Problem(cells.shape[0], cells.shape[1], context, start)

    def goal_state(self, context: Bytes) -> bytes | None:
        goal = self.domain.goal_state(context)
        if goal is None and self.encodes_goal and not self.own_encode:
            cells = np.ravel(self.domain.encode_goal(context))[len(context) :]
            goal = cells if cells.max(initial=0) < 256 else None
        return None if goal is None else self.state(goal)

    def state(self, state: ArrayLike) -> bytes:
        return whole_numbers(state, 256, np.uint8, "a state").tobytes()

    def listed(self, children: Children) -> list[tuple[int, ArrayLike]]:
        """What `expand` returned, in the order of the moves."""
        pairs = sorted(_pairs(children), key=itemgetter(0))
        if pairs and not 0 <= pairs[0][0] <= pairs[-1][0] < self.move_count:
            raise _core.Error(f"expand must return moves from 0 to {self.move_count - 1}")
        return pairs

    def cost(self, cost: ArrayLike) -> float:
        number = np.asarray(cost)
        if number.size != 1 or number.dtype.kind not in "biuf" or not 0 <= number.item() < np.inf:
            raise _core.Error(f"what move_cost returns must be a number from 0 up, not {cost!r}")
        return float(number.item())

    def estimate(self, estimate: ArrayLike) -> float:
        number = np.asarray(estimate)
        if number.size != 1 or number.dtype.kind not in "biuf" or np.isnan(number):
            raise _core.Error(f"what plain_heuristic returns must be a number, not {estimate!r}")
        return float(number.item())

    def encode(self, context: Bytes, state: Bytes) -> bytes:
        return self._cells(self.domain.encode(context, state), "encode").tobytes()

    def encode_goal(self, context: Bytes) -> bytes:
        return self._cells(self.domain.encode_goal(context), "encode_goal").tobytes()

    def demonstrate(self, seed: int) -> tuple[_core.Problem, list[int]]:
        problem, plan = self.domain.demonstrate(np.random.default_rng(seed))
        moves = whole_numbers(plan, self.move_count, np.int64, "a demonstration's moves")
        return self.native(problem), moves.tolist()

    def generate(self, seed: int) -> _core.Problem:
        return self.native(self.domain.generate(np.random.default_rng(seed)))


def whole_if_it_is(cost: float) -> float:
    return int(cost) if cost.is_integer() else cost


def spec_of(domain: str) -> str:
    """With the prefix that the name of a PDDL domain's file may go without."""
    return _core.full_spec(os.fspath(domain))


def native_domain(domain: str | Domain) -> _core.Domain:
    if isinstance(domain, Domain):
        return _core.adapt_domain(Adapter(domain))
    return _core.make_domain(spec_of(domain), "")
