"""Stands between the bytes of the C++ side and a Domain's objects."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import state_values, whole_numbers
from ._contexts import Contexts
from ._core import Error
from ._domain import Children, Domain, Problem, State, pairs_of
from ._methods import dtype_of, move_names_of, own_methods

_GENERATED, _DEMONSTRATED = b"g", b"d"
_COST_COLUMNS = 2


class Adapter:
    """The C++ side calls the user's methods itself, and comes here with what it cannot read."""

    def __init__(self, domain: Domain, searches: bool) -> None:
        self.own = own = own_methods(domain)
        self.domain = domain
        self.name = domain.name
        self.dtype = dtype_of(domain)
        self.move_names = move_names_of(domain)
        self.resource_values = domain.resource_values
        self.categories = domain.categories
        self.anchors = list(domain.anchors)
        self.padding = domain.padding
        self.compiled = searches and bool(domain.compiled)
        self.optimises = "features" in own or "bound" in own
        self.reads_cells = "features" not in own and ("bound" not in own or "encode" in own)
        self.encodes_goal = "encode_goal" in own
        self.demonstrates = "demonstrate" in own
        self.generates = self.demonstrates or "generate" in own
        self.row_size = 0
        self._has_row_size = "features" not in own
        makers = {
            _GENERATED: lambda seed: domain.generate(np.random.default_rng(seed)),
            _DEMONSTRATED: lambda seed: domain.demonstrate(np.random.default_rng(seed))[0],
        }
        takes_objects = self.optimises or self.dtype != np.uint8
        self._contexts = Contexts(makers) if takes_objects else None
        self.cells_are_bytes = not takes_objects and "encode" not in own
        self._compiler: Any = None
        if not 0 < self.categories <= 65536:
            raise Error("a domain needs 1 to 65,536 categories")
        if not isinstance(self.resource_values, int | np.integer) or self.resource_values < 0:
            raise Error(f"{self.name}.resource_values must be a whole number from 0 up")

    def native(self, problem: Problem, made: tuple[bytes, int] | None = None) -> _core.Problem:
        """`made` is the letter of the method that made the problem, and the seed."""
        if not isinstance(problem, Problem):
            raise TypeError(f"a problem must be a crtr.Problem, not {type(problem).__name__}")
        if self._contexts is None:
            key = whole_numbers(problem.context, 256, np.uint8, "a context").tobytes()
        elif made is None:
            key = self._contexts.key_of_given(problem.context)
        else:
            key = self._contexts.key_of_made(problem.context, *made)
        start = self.state(problem.start)
        context, state = self.context(key), np.frombuffer(start, self.dtype)
        if state.size < max(1, self.resource_values):
            raise Error("a state needs a value, and at least as many as resource_values")
        if not self._has_row_size:
            self._measure_row(context, state)
        if self.compiled:
            self.compile(context)
        return _core.Problem(*self._board(context, state), key, start)

    def problem(self, native: _core.Problem) -> Problem:
        return Problem(np.frombuffer(native.start, self.dtype), self.context(native.context))

    def context(self, key: bytes) -> Any:
        return np.frombuffer(key, np.uint8) if self._contexts is None else self._contexts[key]

    def _board(self, context: Any, state: State) -> tuple[int, int]:
        if not self.reads_cells:
            return 1, 0
        if self.encodes_goal:
            cells = np.atleast_2d(self.domain.encode_goal(context))
        elif "encode" in self.own or np.asarray(context, object).ndim == 1:
            cells = np.atleast_2d(self.domain.encode(context, state))
        else:
            return 1, state.size  # It can still be searched with learning off.
        if cells.ndim > 2 or cells.size == 0:
            raise Error("encode and encode_goal must return a row or a grid of cells")
        return cells.shape[0], cells.shape[1]

    def _measure_row(self, context: Any, state: State) -> None:
        """On a move that search would describe too."""
        if self.domain.is_goal(context, state):
            return
        pairs = [
            (move, self.child(child, state.size, "expand" if "expand" in self.own else "apply"))
            for move, child in map(self.pair, self.pairs(self.domain.expand(context, state)))
        ]
        for move, values in pairs:
            child = np.frombuffer(values, self.dtype)
            ends = "bound" not in self.own or self.domain.is_goal(context, child)
            if ends or self.estimate(self.domain.bound(context, child), "bound") < np.inf:
                self.row_size = _row_of(self.domain.features(context, state, move)).size
                self._has_row_size = True
                return

    def expect(self, model: dict[str, Any]) -> None:
        """Where no problem has a move to describe, any model of this domain will do."""
        if not self._has_row_size:
            self.row_size = max(model["architecture"]["cols"] - _COST_COLUMNS, 0)

    def prepare_to_generate(self) -> None:
        """A run that resumes may use stored problems before it makes any."""
        if self.generates and (self.compiled or not self._has_row_size):
            self.generate(0)

    def compile(self, context: Any) -> tuple[int, bytes]:
        """The address of the rules' machine code, and the context as that reads it."""
        if self._compiler is None:
            try:
                from ._compiler import Compiler
            except ImportError as error:
                advice = 'install it with pip install "crtr[compiled]", or set compiled = False'
                raise Error(f"{self.name} needs Numba ({error}); {advice}") from None
            self._compiler = Compiler(self.domain, self.own, self.dtype, len(self.move_names))
        return self._compiler.compile(context)  # type: ignore[no-any-return]

    def state(self, state: ArrayLike) -> bytes:
        return state_values(state, self.dtype, "a state").tobytes()

    def child(self, state: ArrayLike, size: int, method: str) -> bytes:
        values = state_values(state, self.dtype, f"a state from {method}")
        if values.size != size:
            raise Error(
                f"{method} returned {values.size} values, not {size}; "
                "all states of a problem have the size of its start"
            )
        return values.tobytes()

    def pairs(self, children: Children) -> Iterable[Any]:
        if not isinstance(children, Iterable):
            raise Error(f"expand must return or yield pairs, not {reprlib.repr(children)}")
        return pairs_of(children)

    def pair(self, pair: Any) -> tuple[Any, ...]:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise Error(f"expand must give pairs of a move and a state, not {reprlib.repr(pair)}")
        return tuple(pair)

    def check_distinct(self, move: object, other: object) -> None:
        if self.name_of(move) == self.name_of(other):
            raise Error(f"expand gave the move {self.name_of(move)} twice for one state")

    def name_of(self, label: object) -> str:
        plain = label.tolist() if isinstance(label, np.ndarray) else plain_label(label)
        return " ".join(str(plain).split())

    def text_of(self, plan: Iterable[Any]) -> str:
        if not self.move_names:
            return " ".join(map(self.name_of, plan))
        return " ".join(self.move_names[move] for move in plan)

    def indices(self, plan: Sequence[int]) -> Any:
        return whole_numbers(plan, len(self.move_names), np.int64, "a plan's moves").tolist()

    def cost(self, cost: ArrayLike) -> float:
        number = np.asarray(cost)
        if number.size != 1 or number.dtype.kind not in "biuf" or not 0 <= number.item() < np.inf:
            raise Error(f"what move_cost returns must be a number from 0 up, not {cost!r}")
        return float(number.item())

    def estimate(self, estimate: ArrayLike, method: str) -> float:
        number = np.asarray(estimate)
        if number.size != 1 or number.dtype.kind not in "biuf" or np.isnan(number):
            raise Error(f"what {method} returns must be a number, not {estimate!r}")
        return float(number.item())

    def row(self, features: ArrayLike, size: int) -> bytes:
        row = _row_of(features)
        if row.size != size:
            raise Error(
                f"features returned {row.size} values, not {size}; "
                "it must return as many for every move of every problem"
            )
        return row.tobytes()

    def _cells(self, cells: ArrayLike, method: str) -> bytes:
        return whole_numbers(cells, self.categories, np.uint16, f"what {method} returns").tobytes()

    def encode(self, context: Any, state: State) -> bytes:
        if self._contexts is None or "encode" in self.own:
            return self._cells(self.domain.encode(context, state), "encode")
        try:
            return self._cells(self.domain.encode(context, state), "encode")
        except (ValueError, TypeError):
            raise Error(
                f"for a model, {self.name} needs features or encode, unless its contexts and "
                f"states are rows of whole numbers below {self.categories}"
            ) from None

    def encode_goal(self, context: Any) -> bytes:
        return self._cells(self.domain.encode_goal(context), "encode_goal")

    def goal_state(self, context: Any) -> bytes | None:
        goal = self.domain.goal_state(context)
        if goal is None and self.encodes_goal and self.cells_are_bytes:
            cells = np.ravel(self.domain.encode_goal(context))[len(context) :]
            goal = cells if cells.max(initial=0) < 256 else None
        return None if goal is None else self.state(goal)

    def demonstrate(self, seed: int) -> tuple[_core.Problem, Sequence[Any]]:
        problem, plan = self.domain.demonstrate(np.random.default_rng(seed))
        return self.native(problem, (_DEMONSTRATED, seed)), plan

    def generate(self, seed: int) -> _core.Problem:
        return self.native(self.domain.generate(np.random.default_rng(seed)), (_GENERATED, seed))


def plain_label(label: object) -> object:
    """With Python's numbers for NumPy's, which print with their type."""
    if type(label) in (tuple, list):
        return type(label)(map(plain_label, label))  # type: ignore[call-arg, call-overload]
    return label.item() if isinstance(label, np.generic) else label


def _row_of(features: ArrayLike) -> NDArray[np.float32]:
    try:
        with np.errstate(over="ignore"):
            row = np.array([float(each) for each in np.asarray(features, object).flat], np.float32)
    except (TypeError, ValueError, OverflowError):
        raise Error(
            f"features must return a row of numbers, not {reprlib.repr(features)}"
        ) from None
    if not (finite := np.isfinite(row)).all():
        place = finite.argmin()
        raise Error(f"features must return finite numbers, not {row[place]} at index {place}")
    return row


def whole_if_it_is(cost: float) -> float:
    return int(cost) if cost.is_integer() else cost


def spec_of(domain: str) -> str:
    """With the prefix that the name of a PDDL domain's file may go without."""
    return _core.full_spec(os.fspath(domain))


def native_domain(domain: str | Domain, searches: bool = True) -> _core.Domain:
    """Only work that `searches` is worth the wait for a compiler."""
    if isinstance(domain, Domain):
        adapter = Adapter(domain, searches)
        return _core.adapt_domain(adapter, adapter.compiled)
    if isinstance(domain, type):
        raise TypeError(f"pass an object of the class, as in {domain.__name__}()")
    return _core.make_domain(spec_of(domain), "")


def adapter_of(native: _core.Domain) -> Adapter:
    adapter = _core.adapter_of(native)
    assert adapter is not None
    return adapter
