"""Training on problems of one's own, whose contexts are objects that a run cannot store."""

import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from jobs import PROBLEM, Both, Bounded, Described, Jobs, variant

import crtr
from crtr import _contexts

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples"))
import containers  # noqa: E402
import landing  # noqa: E402
import own_problems_checks as checks  # noqa: E402
import time_windows  # noqa: E402

QUICK = {"round_steps": 20, "round_nodes": 2000, "validation_count": 2, "threads": 1, "quiet": True}


def shops(count, size, seed=0):
    problems = [Jobs().generate(np.random.default_rng([seed, n]), size) for n in range(count)]
    for problem in problems:
        problem.context.lock = threading.Lock()
    return problems


def costs(domain, problems, model):
    return [each.cost for each in crtr.solve(domain, problems, model, width=1, threads=1)]


def test_what_is_learnt_on_small_problems_carries_to_larger_ones(tmp_path):
    larger = shops(5, 20)
    trained = crtr.train(Described(), steps=200, **QUICK)
    untrained = crtr.train(Described(), steps=1, learning_rate=1e-12, **QUICK)
    trained.save(tmp_path / "jobs.safetensors")
    learned = costs(Described(), larger, tmp_path / "jobs.safetensors")
    assert learned == costs(Described(), larger, trained)
    for other in (untrained, None):
        assert sum(learned) < 0.9 * sum(costs(Described(), larger, other))
    assert crtr.evaluate(trained, Described(), count=2, budget=500)["mean_cost"] > 0
    with pytest.raises(crtr.Error, match="reads no states"):
        trained.distance([0] * 5, [0] * 5)
    assert trained.comparison.instances > 0
    [done] = crtr.solve(variant(Described, expand=lambda *_: ()), PROBLEM, trained)
    assert done.status == "unsolvable"
    with pytest.raises(crtr.Error):
        crtr.solve(variant(Described, features=lambda *_: [1]), PROBLEM, trained)


def test_a_bound_alone_is_enough_to_train():
    model = crtr.train(Bounded(), steps=5, **QUICK)
    assert crtr.solve(Bounded(), PROBLEM, model)[0].optimal


@pytest.mark.parametrize("given", [False, True])
def test_a_run_resumes_exactly(given, tmp_path, monkeypatch):
    # With room for few contexts, the others are made again from their seeds.
    monkeypatch.setattr(_contexts, "_MOST_REMAKABLE", 3)

    def run(folder, steps, **options):
        options = QUICK | {"instances": shops(4, 7) if given else None} | options
        model = crtr.train(
            Both(), out=tmp_path / folder, steps=steps, schedule="constant", **options
        )
        return costs(Both(), shops(3, 15, seed=1), model), model.info["steps"]

    run("cut", 20)
    assert run("cut", 40, resume=True) == run("whole", 40)
    if given:
        with pytest.raises(crtr.Error, match="give the same instances again"):
            run("cut", 60, resume=True, instances=None)
        with pytest.raises(crtr.Error, match="other instances"):
            run("cut", 60, resume=True, instances=shops(4, 7, seed=2))


def test_a_generator_with_randomness_of_its_own_trains_but_cannot_resume(tmp_path, monkeypatch):
    monkeypatch.setattr(_contexts, "_MOST_REMAKABLE", 3)
    own = np.random.default_rng(0)
    domain = variant(Both, generate=lambda self, rng: Both.generate(self, own))
    crtr.train(domain, out=tmp_path, steps=30, **QUICK)
    with pytest.raises(crtr.Error, match="cannot resume"):
        crtr.train(domain, out=tmp_path, steps=60, resume=True, **QUICK)


@pytest.mark.parametrize(
    ("example", "domain", "size", "cost_of"),
    [
        (landing, landing.Landing(), 9, checks.landing_cost),
        (containers, containers.Bay(), 10, checks.restacking_cost),
        (time_windows, time_windows.Tour(), 9, checks.tour_cost),
    ],
)
def test_each_example_prices_plans_as_its_statement_does(example, domain, size, cost_of):
    problem = domain.generate(np.random.default_rng(0), size)
    plan = example.greedy(problem)
    assert crtr.verify(domain, problem, plan).cost == cost_of(problem.start, problem.context, plan)
    small = domain.generate(np.random.default_rng(0), 6)
    [result] = crtr.solve(domain, small, width=4, threads=1)
    assert result.cost == cost_of(small.start, small.context, result.plan)
    assert np.isfinite(domain.features(small.context, np.ravel(small.start), result.plan[0])).all()
