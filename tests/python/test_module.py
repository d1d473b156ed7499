"""Runs in the PyTorch environment, with torch imported first, as many callers have it."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from yard import GOAL, Yard

import crtr

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "benchmarks"))
from torch_model import TorchModel  # noqa: E402

TINY = {
    "width": 16,
    "depth": 2,
    "batch": 32,
    "validation_count": 2,
    "validation_budget": 20,
    "threads": 1,
}


def manhattan(states, goal):
    tiles = states.reshape(len(states), -1).argsort(1)[:, 1:]
    homes = goal.ravel().argsort()[1:]
    return (abs(tiles // 3 - homes // 3) + abs(tiles % 3 - homes % 3)).sum(1)


def test_the_shipped_model_solves_text_files_and_arrays(tmp_path):
    board = np.array([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 0, 14, 15]])
    (tmp_path / "boards.txt").write_text(f"{board.ravel()}\n1 1 3 4 5 6 7 8 0\n")
    results = crtr.solve("npuzzle", [board, tmp_path / "boards.txt", "2 1 3 4 5 6 7 8 0"])
    assert [(each.status, each.moves) for each in results] == [
        ("solved", "RR"),
        ("solved", "RR"),
        ("invalid", ""),
        ("unsolvable", ""),
    ]
    assert results[2].error == f"{tmp_path}/boards.txt:2: tile 1 appears twice"
    with pytest.raises(crtr.Error, match="pass a pathlib.Path"):
        crtr.solve("npuzzle", str(tmp_path / "boards.txt"))


def test_a_callable_guides_a_star_to_shortest_plans():
    boards = crtr.generate("npuzzle:size=3", 3)
    guided = crtr.solve("npuzzle", boards, manhattan, search="astar", weight=1, width=1, shorten=0)
    for found, blind in zip(guided, crtr.breadth_first("npuzzle", boards), strict=True):
        assert found.length == blind.length > 0
        assert found.nodes < blind.nodes / 5
    with pytest.raises(ZeroDivisionError):
        crtr.solve("npuzzle", boards, lambda states, goal: 1 / 0, threads=2)
    with pytest.raises(crtr.Error, match="the heuristic returned 1 values"):
        crtr.solve("npuzzle", boards, lambda states, goal: [0])
    with pytest.raises(TypeError, match="unknown option 'buget'"):
        crtr.solve("npuzzle", boards, manhattan, buget=3)


def test_training_shares_libtorch_and_its_model_matches_pytorch(tmp_path):
    torch.set_num_threads(2)
    seen = []
    model = crtr.train("npuzzle:size=3", recipe="small", steps=40, on_progress=seen.append, **TINY)
    assert (torch.get_num_threads(), seen[-1].step, model.info["steps"]) == (2, 40, 40)
    model.save(tmp_path / "model.safetensors")
    states, goals = crtr.encode("npuzzle", crtr.generate("npuzzle:size=3", 5))
    network = TorchModel(tmp_path / "model.safetensors")
    ours, ends = (
        network.forward(network.encode(torch.tensor(each.astype(int)))).numpy()
        for each in (states, goals)
    )
    np.testing.assert_allclose(model.embed(states), ours, atol=1e-4)
    expected = (ends * ends).sum(1) - (ours * ends).sum(1)
    for goal in (goals, goals[0], goals.reshape(5, 9)):
        np.testing.assert_allclose(crtr.load(tmp_path).distance(states, goal), expected, atol=1e-3)
    for wrong, cause in [
        (states + 1, "from 0 to 8"),
        (states[:, :2], "reads 3 by 3"),
        (states / 2, "whole"),
    ]:
        with pytest.raises(crtr.Error, match=cause):
            model.embed(wrong)
    boards = crtr.generate("npuzzle:size=3", 4)
    results = crtr.solve("npuzzle", boards, model, budget=200_000)
    figures = crtr.evaluate(model, count=4, budget=200_000)
    assert figures["mean_nodes"] == np.mean([result.nodes for result in results])
    # Breadth-first search takes over 50,000 nodes on each, and an untrained network nearly as many.
    assert figures["solved"][10_000] == 1
    assert figures.keys() >= {"mean_length", "spearman"}
    assert figures["precision"] == "fp32"


def test_arrays_of_episodes_teach_progress():
    rng = np.random.default_rng(0)
    episodes = [np.c_[np.linspace(0, 1, n), rng.normal(size=n)] for n in range(20, 40)]
    model = crtr.train(data=episodes, steps=400, discount=0.8, noise=0, **TINY)
    figures = crtr.evaluate(model, data=episodes)
    assert (figures["split"], figures["episodes"]) == ("held_out", 4)
    assert figures["spearman"] > 0.9
    with pytest.raises(TypeError, match="'device' is an option of search"):
        crtr.evaluate(model, data=episodes, device="cuda")
    episodes[3][5, 1] = np.nan
    with pytest.raises(crtr.Error, match=r"episode 3 has nan at index \[5, 1\]"):
        crtr.train(data=episodes)


def test_a_python_domain_trains_and_solves():
    yard = Yard()
    model = crtr.train(yard, steps=20, round_nodes=2000, practice_budget=100, **TINY)
    start = yard.apply((), yard.apply((), GOAL, 0), 1)
    [result] = crtr.solve(yard, crtr.Problem(start), model, search="astar", weight=0)
    assert result.moves == "3>1 2>1"
    assert crtr.evaluate(model, yard, count=2, budget=10)["domain"] == "Yard"
    with pytest.raises(crtr.Error, match="for Yard, not cube"):
        crtr.solve("cube", "R", model)


@pytest.mark.parametrize(
    ("method", "result", "cause"),
    [
        ("apply", np.zeros(3, np.uint8), "apply returned 3 values, not 18"),
        ("encode", np.full(18, 7), "what encode returns must be from 0 to 6"),
        ("encode", np.zeros(4), "encode returned 4 values, not 18"),
        ("demonstrate", (crtr.Problem(GOAL), []), "at least one move"),
        ("demonstrate", (crtr.Problem(GOAL), [2]), "illegal"),
    ],
)
def test_a_faulty_python_domain_is_told_its_fault(method, result, cause):
    methods = {
        "demonstrate": lambda *_: (crtr.Problem(GOAL), [0]),
        "encode_goal": lambda *_: GOAL.ravel(),
        method: lambda *_: result,
    }
    with pytest.raises(crtr.Error, match=cause):
        crtr.train(type("Faulty", (Yard,), methods)(), steps=2, **TINY)


def test_the_sampler_repeats_episodes_and_draws_geometric_gaps():
    episodes = [np.zeros((1, 2))] + [np.c_[np.full(900, e), np.arange(900)] for e in range(1, 50)]
    sampler = crtr.PairSampler(episodes, batch=4000, repetition=4, discount=0.75)
    states, futures = next(iter(sampler))
    owners = states[:, 0].reshape(-1, 4)
    assert (owners == owners[:, :1]).all()
    assert set(owners.ravel()) == set(range(1, 50))
    assert (futures[:, 0] == states[:, 0]).all()
    assert (futures[:, 1] - states[:, 1]).mean() == pytest.approx(4, rel=0.05)
    assert (sampler.sample(0)[0] == states).all()
    assert (sampler.sample(1)[0] != states).any()


def interrupt_once(ready):
    """The signal comes from a Python thread, which can run only if the GIL is released."""

    def wait_and_send():
        while not ready():
            time.sleep(0.05)
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)

    # A background job inherits SIGINT as ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=wait_and_send, daemon=True).start()


def test_ctrl_c_stops_a_search():
    cubes = crtr.generate("cube", 1000)
    interrupt_once(lambda: True)
    with pytest.raises(KeyboardInterrupt):
        crtr.solve("cube", cubes, width=100_000)


def test_ctrl_c_stops_the_making_of_trajectories():
    interrupt_once(lambda: True)
    with pytest.raises(KeyboardInterrupt):
        crtr.trajectories("sokoban", 10**7)


def test_libtorch_scores_beside_pytorch():
    threads = torch.get_num_threads()
    [result] = crtr.solve("cube", "R U F2", device="torch-cpu")
    assert result.moves == "F2 U' R'"
    assert torch.get_num_threads() == threads


def test_ctrl_c_leaves_a_run_that_resumes(tmp_path):
    seen = []
    interrupt_once(lambda: seen)
    with pytest.raises(KeyboardInterrupt):
        crtr.train("npuzzle:size=3", minutes=5, out=tmp_path, on_progress=seen.append, **TINY)
    steps = crtr.load(tmp_path).info["steps"]
    model = crtr.train("npuzzle:size=3", out=tmp_path, resume=True, steps=steps + 3, threads=1)
    assert (model.info["steps"], model.info["architecture"]["width"]) == (steps + 3, 16)
