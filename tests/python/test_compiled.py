"""Compiled methods do what the plain ones do."""

import resource
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
from jobs import OPTIMUM, PROBLEM, Both, Jobs, variant

import crtr

SCALES = [1, 2]


def doubled(value):
    return SCALES[1] * value


class Keyed(crtr.Domain):
    """It uses most of what has to be translated: a dict, lists, attributes and a function."""

    dtype = float
    compiled = True

    def __init__(self, toll=0.0):
        self.toll = toll

    def expand(self, roads, state):
        for step in range(1, 3):
            if state[0] + step < len(roads["price"]) + roads["beyond"]:
                yield ("hop", step), (state[0] + step, int(state[1]) + 1)

    def is_goal(self, roads, state):
        return state[0] == len(roads["price"]) - 1

    def move_cost(self, roads, state, move):
        return doubled(roads["price"][int(state[0]) + move[1]]) + self.toll

    def bound(self, roads, state):
        return 0


def road(price, beyond=0):
    return crtr.Problem([0, 0], {"price": price, "beyond": beyond, "note": object()})


def test_the_search_is_the_same_on_any_number_of_threads():
    problems = [PROBLEM, *crtr.generate(Both(), 3)]
    plain = [replace(each, seconds=0) for each in crtr.solve(Both(), problems, threads=1)]
    assert plain[0].cost == pytest.approx(OPTIMUM)
    for threads in (1, 2):
        found = crtr.solve(variant(Both, compiled=True), problems, threads=threads)
        assert [replace(each, seconds=0) for each in found] == plain


def test_contexts_labels_and_attributes_are_translated():
    [result] = crtr.solve(Keyed(), road([0.0, 1, 9, 1, 1]))
    assert (result.plan, result.cost) == ([("hop", 1), ("hop", 2), ("hop", 1)], 6)
    [result] = crtr.solve(Keyed(toll=50.0), road([0.0, 1, 9, 1, 1]))
    assert (result.plan, result.cost) == ([("hop", 2), ("hop", 2)], 120)


def test_a_fault_in_compiled_code_is_raised_as_python_raises_it():
    with pytest.raises(IndexError):
        crtr.solve(Keyed(), road([0.0, 0, 1], beyond=2))
    with pytest.raises(crtr.Error, match="a number from 0 up"):
        crtr.solve(Keyed(), road([0.0, -1, 1]))


def test_apply_is_compiled_and_its_states_are_checked():
    class Count(crtr.Domain):
        moves, compiled = ["up", "leap"], True

        def apply(self, context, state, move):
            if move == 1 and state[0] % 2:
                return None
            return state.astype(np.int64) + 1 + move * 9

        def is_goal(self, context, state):
            return state[0] == 21

        def bound(self, context, state):
            return np.inf if 21 < state[0] < 200 else 0

    assert crtr.solve(Count(), crtr.Problem([0]), "none")[0].moves == "leap leap up"
    with pytest.raises(crtr.Error, match="from 0 to 255, not 260"):
        crtr.solve(Count(), crtr.Problem([250]), "none")


def test_a_long_search_leaks_no_arrays():
    domain, problem = variant(Both, compiled=True), Jobs().generate(np.random.default_rng(0), 200)

    def megabytes_after(searches):
        for _ in range(searches):
            crtr.solve(domain, problem, width=4, budget=80_000, threads=1)
        with open("/proc/self/statm") as pages:
            return int(pages.read().split()[1]) * resource.getpagesize() / 2**20

    # Each search makes 60 MB of states.
    assert -megabytes_after(1) + megabytes_after(3) < 40


def test_what_cannot_be_compiled_is_named(monkeypatch):
    with pytest.raises(crtr.Error, match="(?s)Numba cannot compile Both.*asdict"):
        crtr.solve(
            variant(Both, compiled=True, move_cost=lambda _, shop, *rest: len(asdict(shop))),
            PROBLEM,
        )
    with pytest.raises(crtr.Error, match="contexts must hold numbers and arrays, not a str"):
        crtr.solve(Keyed(), crtr.Problem([0, 0], "roads"))
    monkeypatch.setitem(sys.modules, "crtr._compiler", None)
    with pytest.raises(crtr.Error, match=r"crtr\[compiled\]"):
        crtr.solve(Keyed(), road([0.0, 1]))
