"""The one function of machine code that the C++ side calls, around a class's compiled methods.

`compiled_domain.cpp` has the other side of its arguments.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from ._packing import unpack, view

IS_GOAL, PLAIN_HEURISTIC, MOVES, BRANCHES = range(4)
FACTS = NUMBER, COST, REACHES_GOAL, BOUND = range(4)
FACT_COUNT = len(FACTS)
FAULT = -1
BASE, MASK = 251, 65535

_POINTER, _COUNT = types.voidptr, types.int64
_SIGNATURE = _COUNT(_COUNT, _POINTER, _POINTER, _COUNT, _COUNT, *[_POINTER] * 3, _COUNT)


def number_of(label: Any, place: int) -> int:
    """As in `listing.cpp`."""
    raise NotImplementedError


@overload(number_of, strict=False)
def _number_of(label: Any, place: Any) -> Callable[..., Any]:
    def of_text(label: Any, place: Any) -> int:
        number = 0
        for letter in label:
            number = (number * BASE + ord(letter)) & MASK
        return number

    if isinstance(label, types.Integer):
        return lambda label, place: np.int64(label) & MASK
    if isinstance(label, types.UnicodeType | types.StringLiteral):
        return of_text
    if not isinstance(label, types.BaseTuple):
        return lambda label, place: place
    if len(label) == 0:
        return lambda label, place: 0
    return lambda label, place: (
        (number_of(label[:-1], place) * BASE + number_of(label[-1], place)) & MASK
    )


@intrinsic
def _as_reals(_typing: Any, values: Any) -> Any:
    """A tuple of several types cannot be looped over."""
    reals = types.UniTuple(types.float64, len(values))
    return reals(values), lambda codegen, builder, _, given: codegen.cast(
        builder, given[0], values, reals
    )


def copy_values(values: Any, out: Any) -> bool:
    """False if they are of another number, or `out` cannot hold them."""
    raise NotImplementedError


@overload(copy_values, strict=False)
def _copy_values(values: Any, out: Any) -> Callable[..., bool]:
    rounds = isinstance(out.dtype, types.Float)

    def of_row(values: Any, out: Any) -> bool:
        if len(values) != len(out):
            return False
        held = True
        for i in range(len(out)):
            out[i] = values[i]
            held &= (rounds and abs(out[i]) < np.inf) or out[i] == values[i]
        return held

    if isinstance(values, types.Optional):
        return lambda values, out: copy_values(np.asarray(values), out)
    if isinstance(values, types.Number | types.Boolean):
        return lambda values, out: copy_values((values,), out)
    if isinstance(values, types.Array) and values.ndim != 1:
        return lambda values, out: copy_values(values.ravel(), out)
    if isinstance(values, types.Tuple | types.NamedTuple):
        return lambda values, out: copy_values(_as_reals(values), out)
    return of_row


def expand_by(apply: Any, count: int) -> Any:
    def expand(this: Any, context: Any, state: Any) -> Any:
        for move in range(count):
            child = apply(this, context, state, move)
            if child is not None:
                yield move, child

    return expand


def make_rules(
    methods: dict[str, Any], this: Any, context_type: Any, dtype: np.dtype[Any], named_moves: int
) -> Any:
    """`methods` take `this` as their first argument."""
    expand, is_goal, move_cost = methods["expand"], methods["is_goal"], methods["move_cost"]
    bound, guess, features = methods["bound"], methods["plain_heuristic"], methods["features"]
    state_type = types.Array(numba.from_dtype(dtype), 1, "C", readonly=True)
    value_type, value_bytes = dtype.type, dtype.itemsize

    @numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)
    def answer(question, packed, values, size, room, all_facts, all_children, all_rows, row_size):  # type: ignore[no-untyped-def]
        context, state = unpack(packed, context_type), view(values, 0, size, state_type)
        if question == IS_GOAL:
            return 1 if is_goal(this, context, state) else 0
        if question == PLAIN_HEURISTIC:
            estimate = numba.carray(all_rows, 1, np.float32)
            estimate[0] = guess(this, context, state)
            return FAULT if np.isnan(estimate[0]) else 0
        facts = numba.carray(all_facts, (room, FACT_COUNT), np.float64)
        children = numba.carray(all_children, (room, size), value_type)
        rows = numba.carray(all_rows, (room, row_size), np.float32)
        count, sound = 0, True
        for move, given in expand(this, context, state):
            place = count
            count += 1
            if place >= room or not sound:
                continue
            facts[place, NUMBER] = number_of(move, place)
            sound = copy_values(given, children[place])
            if not sound or 0 < named_moves <= facts[place, NUMBER]:
                sound = False
                continue
            if question == BRANCHES:
                child = view(all_children, place * size * value_bytes, size, state_type)
                ends = bool(is_goal(this, context, child))
                facts[place, REACHES_GOAL] = ends
                facts[place, BOUND] = 0 if ends else bound(this, context, child)
                if facts[place, BOUND] == np.inf:
                    continue
                sound = not np.isnan(facts[place, BOUND])
                if row_size > 0:
                    sound &= copy_values(features(this, context, state, move), rows[place])
                    for value in rows[place]:
                        sound &= abs(value) < np.inf
            facts[place, COST] = move_cost(this, context, state, move)
            sound &= 0 <= facts[place, COST] < np.inf
        return count if sound else FAULT

    def rules(question, packed, values, size, room, facts, children, rows, row_size):  # type: ignore[no-untyped-def]
        try:
            return answer(question, packed, values, size, room, facts, children, rows, row_size)
        except Exception:
            return FAULT

    return numba.cfunc(_SIGNATURE)(rules)
