"""The cost of a plan for each example, from the problem's statement alone.

Each function raises AssertionError for a plan that breaks a rule.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

SEPARATION = [[96, 157, 196], [60, 69, 131], [60, 69, 82]]


def landing_cost(start: Any, context: Any, plan: Sequence[int]) -> int:
    due, kind, price = (column.tolist() for column in context)
    assert sorted(plan) == list(range(len(due))), "each plane must land once"
    landed, cost = [(int(start[-2]), int(start[-1]))], 0
    for plane in plan:
        time = max(due[plane], *(when + SEPARATION[its][kind[plane]] for its, when in landed))
        landed.append((kind[plane], time))
        cost += price[plane] * (time - due[plane])
    return cost


def restacking_cost(start: Any, tiers: int, plan: Sequence[tuple[int, int]]) -> int:
    stacks = [[container for container in row if container] for row in start.tolist()]
    for source, target in plan:
        assert source != target and stacks[source], "a lift must move a container"
        stacks[target].append(stacks[source].pop())
        assert len(stacks[target]) <= tiers, "a stack is too high"
    assert all(stack == sorted(stack, reverse=True) for stack in stacks), "a container is covered"
    return len(plan)


def tour_cost(_start: Any, stops: Any, plan: Sequence[int]) -> int:
    travel = stops.travel.tolist()
    assert sorted(plan) == list(range(len(travel))), "each stop must be served once"
    assert plan[-1] == 0, "the tour must end at the depot"
    time = length = 0
    for here, there in pairwise([0, *plan]):
        length += travel[here][there]
        time = max(time + travel[here][there], stops.opens[there])
        assert time <= stops.closes[there], "a stop is served too late"
    return length
