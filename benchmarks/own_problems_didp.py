"""The examples as DIDP models, with at least the bounds and the pruning that the examples have."""

from collections.abc import Callable
from functools import reduce
from itertools import permutations
from typing import Any

import didppy as dp
import numpy as np
from own_problems_checks import SEPARATION

Moves = dict[str, Any]
"""The example's label for each transition's name."""


def _add(model: Any, moves: Moves, label: Any, cost: Any, effects: Any, conditions: Any) -> None:
    moves[str(label)] = label
    total = cost + dp.IntExpr.state_cost()
    model.add_transition(dp.Transition(str(label), total, conditions, effects))


def landing_model(start: Any, context: Any) -> tuple[Any, Moves]:
    due, kind, price = (column.tolist() for column in context)
    model, moves = dp.Model(), Moves()
    planes, kinds = model.add_object_type(len(due)), model.add_object_type(len(SEPARATION))
    waiting = model.add_set_var(planes, list(range(len(due))))
    last = model.add_element_var(kinds, int(start[-2]))
    now = model.add_int_resource_var(int(start[-1]), less_is_better=True)
    gap = model.add_int_table(SEPARATION)
    times = [dp.max(now + gap[last, kind[plane]], due[plane]) for plane in range(len(due))]
    # No plane lands so late that another could have landed first without delaying it.
    dues = model.add_int_table(due)
    soonest = []
    for each in range(len(SEPARATION)):
        alike = waiting & model.create_set_const(
            planes, np.flatnonzero(context[1] == each).tolist()
        )
        time = alike.is_empty().if_then_else(10**8, dp.max(now + gap[last, each], dues.min(alike)))
        soonest.append(model.add_int_state_fun(time))
    limits = [
        model.add_int_state_fun(
            reduce(dp.min, map(lambda t, row: t + row[each], soonest, SEPARATION))
        )
        for each in range(len(SEPARATION))
    ]
    for plane, time in enumerate(times):
        effects = [(waiting, waiting.remove(plane)), (last, kind[plane]), (now, time)]
        conditions = [waiting.contains(plane), time < limits[kind[plane]]]
        _add(model, moves, plane, price[plane] * (time - due[plane]), effects, conditions)
    model.add_base_case([waiting.is_empty()])
    model.add_dual_bound(
        sum(
            waiting.contains(plane).if_then_else(price[plane] * (time - due[plane]), 0)
            for plane, time in enumerate(times)
        )
    )
    return model, moves


def restacking_model(start: Any, tiers: int) -> tuple[Any, Moves]:
    """A stack is listed from its top, so that a lift needs no index."""
    ground, model, moves = 1000, dp.Model(), Moves()
    stacks, misplaced = [], []
    for row in start.tolist():
        held = [container for container in row if container]
        sound = max(n for n in range(len(held) + 1) if held[:n] == sorted(held[:n], reverse=True))
        stacks.append([model.add_int_var(each) for each in (held[::-1] + [ground] * tiers)[:tiers]])
        misplaced.append(model.add_int_var(len(held) - sound))
    for source, target in permutations(range(len(stacks)), 2):
        taken, given = stacks[source], stacks[target]
        covers = (misplaced[target] > 0) | (given[0] < taken[0])
        effects = [
            *zip(taken, [*taken[1:], ground], strict=True),
            *zip(given, [taken[0], *given[:-1]], strict=True),
            (misplaced[source], dp.max(misplaced[source] - 1, 0)),
            (misplaced[target], covers.if_then_else(misplaced[target] + 1, 0)),
        ]
        _add(model, moves, (source, target), 1, effects, [taken[0] < ground, given[-1] == ground])
    model.add_base_case([each == 0 for each in misplaced])
    model.add_dual_bound(sum(misplaced) + reduce(dp.min, misplaced))
    return model, moves


def tour_model(_start: Any, stops: Any) -> tuple[Any, Moves]:
    """The model of DIDP's tutorial, with its two bounds tightened by the windows."""
    size, opens, closes = len(stops.travel), stops.opens.tolist(), stops.closes.tolist()
    model, moves = dp.Model(), Moves()
    places = model.add_object_type(size)
    left = model.add_set_var(places, list(range(1, size)))
    here = model.add_element_var(places, 0)
    now = model.add_int_resource_var(0, less_is_better=True)
    travel, deadlines = model.add_int_table(stops.travel.tolist()), model.add_int_table(closes)
    earliest_close = model.add_int_state_fun(deadlines.min(left))
    for stop in range(1, size):
        time = dp.max(now + travel[here, stop], opens[stop])
        effects = [(left, left.remove(stop)), (here, stop), (now, time)]
        conditions = [left.contains(stop), time <= earliest_close]
        _add(model, moves, stop, travel[here, stop], effects, conditions)
        model.add_state_constr(~left.contains(stop) | (now + travel[here, stop] <= closes[stop]))
    _add(model, moves, 0, travel[here, 0], [(here, 0)], [left.is_empty(), here != 0])
    model.add_base_case([left.is_empty(), here == 0])
    allowed = (stops.opens[:, None] + stops.travel <= stops.closes) & ~np.eye(size, dtype=bool)
    ways = np.where(allowed, stops.travel, stops.travel.max())
    way_in, way_out = (model.add_int_table(ways.min(axis).tolist()) for axis in (0, 1))
    model.add_dual_bound(way_in[left] + (here != 0).if_then_else(way_in[0], 0))
    model.add_dual_bound(way_out[left] + (here != 0).if_then_else(way_out[here], 0))
    return model, moves


def cabs(
    make: Callable[[Any, Any], tuple[Any, Moves]], start: Any, context: Any, seconds: float
) -> tuple[list[Any] | None, bool]:
    """A plan if it finds one, and whether that is proved optimal. Making the model is not timed."""
    model, moves = make(start, context)
    found = dp.CABS(model, time_limit=seconds, quiet=True, threads=1).search()
    if found.cost is None:
        return None, False
    return [moves[transition.name] for transition in found.transitions], found.is_optimal
