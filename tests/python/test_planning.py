"""PDDL through the module, and as an engine of unified-planning."""

import collections
import random
import shutil
from pathlib import Path

import pytest
from random_pddl import Derivations, Task

import crtr
import crtr.unified_planning

COURIER = Path(__file__).resolve().parents[2] / "examples/courier"
DOMAIN = f"pddl:{COURIER / 'domain.pddl'}"
QUICK = {"round_steps": 50, "round_nodes": 20000, "validation_count": 1, "threads": 1}


def test_random_tasks_mean_what_a_naive_reading_says(tmp_path):
    """This covers the matcher, the compact states, the symmetries and the relaxation's proofs."""
    lengths = collections.Counter()
    for seed in range(400):
        task = Task(seed)
        shortest = task.shortest()
        if shortest is None:
            continue
        lengths[min(shortest, 2)] += 1
        (tmp_path / "domain.pddl").write_text(task.domain_text())
        domain = f"pddl:{tmp_path / 'domain.pddl'}"
        [blind] = crtr.breadth_first(domain, task.task_text())
        [guided] = crtr.solve(domain, task.task_text(), threads=1)
        assert blind.status == guided.status == ("solved" if shortest >= 0 else "unsolvable"), seed
        if shortest < 0:
            continue
        assert blind.length == shortest, seed
        assert task.is_plan(guided.moves.splitlines()), seed
        steps = random.Random(seed).choices(
            sorted(task.children(task.start)) or ["(go o0 o1)"], k=2
        )
        verdict = crtr.verify(domain, task.task_text(), "\n".join(steps))
        assert verdict.valid == task.is_plan(steps), seed
    assert min(lengths[kind] for kind in (-1, 0, 1, 2)) >= 10, lengths


def test_derived_atoms_that_are_updated_are_those_that_a_naive_reading_gives(tmp_path):
    changed = 0
    for seed in range(600):
        task = Derivations(seed)
        state, steps = task.start, []
        for _ in range(task.rng.randint(1, 12)):
            children = {step: new for step, new in task.children(state).items() if new != state}
            steps.append(task.rng.choice(sorted(children)))
            state = children[steps[-1]]
        task.goal = ("and", *task.derived(state))
        changed += task.derived(state) != task.derived(task.start)
        (tmp_path / "domain.pddl").write_text(task.domain_text())
        assert crtr.verify(tmp_path / "domain.pddl", task.task_text(), "\n".join(steps)).valid, seed
    assert changed > 150


def test_it_trains_solves_and_verifies(tmp_path):
    small = shutil.copytree(COURIER / "small", tmp_path / "small")
    results = crtr.solve(DOMAIN, small)
    assert [result.name for result in results] == [f"round-{n}.pddl" for n in range(1, 9)]
    plan = small / "round-1.plan"
    plan.write_text(results[0].moves)
    assert crtr.verify(DOMAIN, small / "round-1.pddl", plan) == crtr.Verdict(True, 5, 5)
    model = crtr.train(DOMAIN, instances=small, steps=2, **QUICK)
    assert crtr.solve(DOMAIN, small / "round-1.pddl", model)[0].cost == 5
    plan.write_text("(drive s1 depot)")
    with pytest.raises(crtr.Error, match="round-1.plan:1: the plan does not end at the goal"):
        crtr.train(DOMAIN, instances=small, steps=2, **QUICK)


def test_inner_folders_are_read_as_the_command_reads_them(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/boards.txt").write_text("1 2 3 4 5 6 7 8 0\n")
    assert [result.name for result in crtr.solve("npuzzle", tmp_path)] == ["inner/boards.txt: 1"]
    for name in ("p10.pddl", "p9.pddl", "inner/p9.pddl"):
        shutil.copy(COURIER / "small/round-1.pddl", tmp_path / name)
    names = [result.name for result in crtr.solve(COURIER / "domain.pddl", tmp_path)]
    assert names == ["inner/p9.pddl", "p9.pddl", "p10.pddl"]
