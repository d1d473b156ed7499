"""Problems of one's own that have costs to lower, in plain Python."""

import enum
import json
import threading

import numpy as np
import pytest
from jobs import OPTIMUM, PROBLEM, Both, Bounded, Described, Jobs, cost_of, variant

import crtr

SHOP = PROBLEM.context
Name = enum.Enum("Name", list("abcdef"), start=0)


def solve(domain, problem=PROBLEM, **options):
    [result] = crtr.solve(domain, problem, threads=1, **options)
    return result


@pytest.mark.parametrize("domain", [Bounded(), Described(), Both()])
def test_the_cheapest_plan_is_found_and_proved(domain):
    result = solve(domain)
    assert result.optimal
    assert result.cost == pytest.approx(OPTIMUM) == cost_of(SHOP, result.plan)
    assert not solve(domain, width=1).optimal


def test_resources_prune_states_and_keep_the_optimum():
    problem = Jobs().generate(np.random.default_rng(2), 8)
    plain, pruned = (solve(variant(Bounded, resource_values=n), problem) for n in (0, 1))
    assert plain.optimal and pruned.optimal
    assert pruned.cost == plain.cost
    assert pruned.expanded < plain.expanded


@pytest.mark.parametrize(
    ("dtype", "form"),
    [
        (np.int16, np.ndarray.tolist),
        (int, tuple),
        ("uint32", lambda child: child.reshape(2, 4).astype(np.int64)),
        (float, lambda child: child.reshape(4, 2).tolist()),
        (np.float32, lambda child: np.asfortranarray(child.reshape(2, 4), float)),
        (np.uint64, lambda child: child.astype(object)),
    ],
)
def test_states_may_come_in_any_form(dtype, form):
    def expand(self, shop, state):
        assert state.dtype == dtype and state.ndim == 1 and not state.flags.writeable
        return {job: form(child) for job, child in Jobs.expand(self, shop, state.astype(int))}

    def end(self, shop, state, job):
        return Jobs.end(self, shop, state.astype(int), job)

    domain = variant(Both, dtype=dtype, expand=expand, end=end)
    assert solve(domain).cost == pytest.approx(OPTIMUM)


def labelled(label):
    def job_of(move):
        return next(job for job in range(6) if np.all(label(job) == move))

    class Labelled(Bounded):
        def expand(self, shop, state):
            scratch = np.empty_like(state)
            for job, scratch[:] in super().expand(shop, state):  # noqa: B020
                yield label(job), scratch

        def move_cost(self, shop, state, move):
            return super().move_cost(shop, state, job_of(move))

    return Labelled(), job_of


@pytest.mark.parametrize(
    "label",
    [
        np.int64,
        lambda job: -job * 2**16,
        lambda job: 10**30 + job,
        lambda job: "job" + " x" * job,
        lambda job: ("run", np.int8(job)),
        lambda job: [job, 0.5],
        lambda job: np.array([job, 1]),
        Name,
    ],
)
def test_plans_come_back_in_the_domains_own_labels(label):
    domain, job_of = labelled(label)
    result = solve(domain)
    assert cost_of(SHOP, map(job_of, result.plan)) == pytest.approx(OPTIMUM)
    assert "np." not in result.moves
    assert crtr.verify(domain, PROBLEM, result.plan) == crtr.Verdict(True, 6, result.cost)
    assert "move 2 is illegal" in crtr.verify(domain, PROBLEM, result.plan[:1] * 2).error
    assert not crtr.verify(domain, PROBLEM, result.plan[:-1]).valid


def test_apply_and_named_moves_optimise_too():
    def apply(self, shop, state, job):
        return self.after(shop, state, job) if state[job] else None

    domain = variant(Both, moves=list("abcdef"), apply=apply, expand=crtr.Domain.expand)
    result = solve(domain)
    assert result.cost == pytest.approx(OPTIMUM)
    assert result.moves == " ".join("abcdef"[job] for job in json.loads(json.dumps(result.plan)))
    assert crtr.verify(domain, PROBLEM, result.moves) == crtr.verify(domain, PROBLEM, result.plan)


def test_each_problem_gets_its_own_context_even_if_nothing_tells_them_apart():
    def context(price):
        return {"lock": threading.Lock(), "price": lambda: price}

    class Step(crtr.Domain):
        def expand(self, context, state):
            yield "go", [1]

        def is_goal(self, context, state):
            return state[0] == 1

        def move_cost(self, context, state, move):
            return context["price"]()

        def features(self, context, state, move):
            return 1.0

    problems = (crtr.Problem([0], context(price)) for price in (3, 0.5, 7))
    assert [result.cost for result in crtr.solve(Step(), problems)] == [3, 0.5, 7]


def test_dead_ends_are_avoided_and_a_problem_with_no_plan_says_so():
    def by(deadline):
        return lambda self, shop, state: np.inf if state[0] and state[-1] >= deadline else 0

    assert solve(variant(Both, bound=by(1))).plan[0] == 0
    assert solve(variant(Both, bound=by(0), is_goal=lambda *_: False)).status == "unsolvable"
    assert solve(variant(Both, expand=lambda *_: ())).status == "unsolvable"


def test_a_goal_is_never_expanded():
    def expand(self, shop, state):
        assert not self.is_goal(shop, state)
        return Jobs.expand(self, shop, state)

    domain = variant(Both, expand=expand)
    plan = solve(domain, shorten=100).plan
    assert "move 7 is illegal" in crtr.verify(domain, PROBLEM, [*plan, 0]).error


def giving(*pairs):
    return {"expand": lambda *_: pairs}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"dtype": None} | giving((0, [300] * 8)), "from 0 to 255, not 300; .* dtype"),
        ({"dtype": bool} | giving((0, np.full(8, 2, np.uint8))), "from 0 to 1, not 2"),
        (giving((0, np.full(8, 2**31))), "not 2147483648"),
        (giving((0, [0.5] * 8)), "whole numbers .* not 0.5"),
        ({"dtype": float} | giving((0, [2**53 + 1] * 8)), "float64, cannot hold"),
        ({"dtype": np.float32} | giving((0, [1e40] * 8)), "float32, cannot hold"),
        ({"dtype": str}, "dtype must be"),
        (giving((0, [0] * 9)), "expand returned 9 values, not 8"),
        (giving((0, [[0] * 3, [0] * 5])), "rows of one length"),
        (giving((0, [0] * 8, 5)), "pairs of a move and a state"),
        (giving((0, [0] * 8), (0, [1] * 8)), "the move 0 twice"),
        ({"expand": lambda *_: None}, "must return or yield pairs"),
        ({"moves": ["a", "b"]}, "moves from 0 to 1, not 2"),
        ({"features": lambda _, shop, state, job: [1] * (job + 1)}, "returned 2 values, not 1"),
        ({"features": lambda _, shop, state, job: [1, np.nan]}, "not nan at index 1"),
        ({"features": lambda *_: {"a": 1}}, "a row of numbers"),
        ({"bound": lambda *_: None}, "what bound returns must be a number"),
        ({"bound": lambda *_: np.nan}, "what bound returns must be a number"),
        ({"resource_values": 9}, "resource_values"),
    ],
)
def test_a_fault_is_named(members, cause):
    with pytest.raises(crtr.Error, match=cause):
        crtr.train(variant(Both, **members), instances=PROBLEM, steps=2, round_nodes=100, threads=1)


def test_a_bound_that_is_too_high_is_an_error():
    domain = variant(Both, bound=lambda *both: 2 * Bounded.bound(*both))
    result = solve(domain)
    assert (result.status, result.optimal) == ("invalid", False)
    assert "bound is too high" in result.error
    with pytest.raises(crtr.Error, match="bound must never exceed"):
        solve(domain, search="astar")


def test_single_precision_warns_when_it_rounds():
    with pytest.warns(RuntimeWarning, match="rounded to float32"):
        solve(variant(Both, dtype=np.float32), crtr.Problem([0, 0, 0.1], SHOP))


def test_a_misspelt_or_misshapen_method_is_refused():
    with pytest.raises(crtr.Error, match="did you mean features"):
        solve(variant(Jobs, feature=Described.features))
    with pytest.raises(TypeError, match=r"features must take \(self, context, state, move\)"):
        solve(variant(Jobs, features=lambda self, shop, state: [1]))


def test_generate_returns_the_contexts_that_the_class_made():
    for problem in crtr.generate(Both(), 3):
        assert len(problem.start) == len(problem.context.hours) + 2
        assert problem.start.dtype == np.int32
