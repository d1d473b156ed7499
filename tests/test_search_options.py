"""What each option of search does through the command."""

import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import PROGRAM, TINY, crtr, measured, objects, refusal, settings

SCRAMBLE = "R U F2 D' L B2 R' F U2 L' D B R2 U' F' L2 D2 B' R U"
SOLVED_CUBE = "".join(face * 9 for face in "URFDLB")
SPIRAL = "1 2 3 4 12 13 14 5 11 0 15 6 10 9 8 7"


def solve(*arguments):
    [result] = objects("solve", *arguments, status=[0, 1])
    return result


@pytest.fixture(scope="module")
def board():
    return crtr("generate", "npuzzle", "--count", 1).stdout


def test_top_k_keeps_fewer_children(board):
    run = ["npuzzle", "--instance", board, "--search", "bestfs", "--budget", 20]
    assert solve(*run, "--top-k", 1)["expanded"] == 19 > solve(*run)["expanded"]


def test_the_greedy_rule_stops_at_a_repeat(board):
    run = ["npuzzle", "--instance", board, "--search", "greedy", "--model", "random"]
    stopped = solve(*run, "--greedy-rule", "stop")
    assert stopped["reason"] == "the best move repeats a state"
    assert stopped["nodes"] < solve(*run)["nodes"]


def test_shorten_gives_a_shorter_plan_and_cost_is_its_length(board):
    run = ["npuzzle", "--instance", board, "--search", "greedy"]
    shortened = solve(*run, "--shorten", 20000)
    assert 0 < shortened["cost"] == shortened["length"] < solve(*run)["length"]


def test_seconds_end_a_search_that_has_no_budget():
    result = solve("cube", "--instance", SCRAMBLE, "--model", "random", "--seconds", 0.05)
    assert result["reason"] == "the time is up"
    assert result["seconds"] >= 0.05


@pytest.mark.parametrize(
    ("limit", "command"),
    [
        (50, ["lightsout", "--instance", "1" * 49, "--search", "beam", "--width", 100000]),
        (20, ["cube", "--instance", "R U F2 D", "--shorten", 3000000]),
        (40, ["cube", "--instance", SCRAMBLE, "--width", 10**6]),
        (
            10,
            [
                "cube",
                "--instance",
                SCRAMBLE,
                "--model",
                "cube-crtr",
                "--search",
                "astar",
                "--weight",
                0,
            ],
        ),
    ],
)
def test_memory_holds_beside_the_model(limit, command):
    command = ["solve", *command, "--threads", 1]
    _, model = measured(*command, "--budget", 1)
    result, peak = measured(*command, "--budget", 10**8, "--memory", limit)
    assert result["status"] == "solved" or "memory" in result["reason"]
    assert peak < model + 1.25 * limit


def test_improving_ends_with_a_shortest_plan_once_it_can_prove_one():
    level = "#######|#     #|# $$  #|#@ .. #|#######"
    blind = solve("sokoban", "--instance", level, "--model", "sokoban-crtr", "--weight", 0,
                  "--width", 1)  # fmt: skip
    run = [
        "sokoban",
        "--instance",
        level,
        "--model",
        "random",
        "--search",
        "bestfs",
        "--shorten",
        0,
    ]
    improved = solve(*run, "--improve", "--seconds", 1000)
    assert improved["length"] == blind["length"] < solve(*run)["length"]
    assert "needs --seconds" in refusal("solve", *run, "--improve")


def test_ctrl_c_prints_the_best_plan_so_far(tmp_path):
    (tmp_path / "cubes").write_text(f"{SOLVED_CUBE}\n{SCRAMBLE}\n")
    command = [
        PROGRAM,
        "solve",
        "cube",
        tmp_path / "cubes",
        "--improve",
        "--seconds",
        "1000",
        "--json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        # Its first pass takes a fraction of a second of processor time.
        while sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])) < 300:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        best = json.loads(process.stdout.read())
    assert (process.returncode, best["status"]) == (130, "solved")
    first = solve("cube", "--instance", SCRAMBLE)
    assert best["length"] <= first["length"]
    assert best["nodes"] > first["nodes"]
    crtr("verify", "cube", "--instance", SCRAMBLE, "--moves", best["moves"])


def test_the_printed_curve_stops_where_the_search_did():
    run = ["eval", "digitjumper", "--count", 3, "--seconds", 10]
    [figures] = objects(*run)
    assert "4000000000" in figures["solved"]
    printed = [line for line in crtr(*run).stdout.splitlines() if "within" in line]
    assert ["1.000" in line for line in printed[-2:]] == [False, True]


@pytest.mark.parametrize(
    ("domain", "start", "goal", "length"),
    [
        ("cube", SOLVED_CUBE, "R2 L2 U2 D2 F2 B2", 12),
        ("cube", "R U", "R F", 2),
        ("npuzzle", "1 2 3 4 12 13 14 5 11 9 15 6 10 8 7 0", SPIRAL, 3),
        ("npuzzle", "1 2 3 4 12 13 14 5 0 11 15 6 10 9 8 7", SPIRAL, 1),
        ("lightsout", "0" * 49, "11000001" + "0" * 41, 1),
        ("digitjumper", "1" * 400, "3,4", 5),
        ("sokoban", "#######|#@$ . #|#######", "#######|#   +$#|#######", 3),
    ],
)
def test_another_goal_is_reached(domain, start, goal, length):
    result = solve(domain, "--instance", start, "--goal", goal)
    assert (result["status"], result["length"]) == ("solved", length)
    check = ["verify", domain, "--instance", start, "--moves", result["moves"]]
    crtr(*check, "--goal", goal)
    crtr(*check, status=1)


def test_a_goal_that_cannot_be_reached_says_why(tmp_path):
    odd = solve("npuzzle", "--instance", "1 2 3 4 5 6 7 8 0", "--goal", "2 1 3 4 5 6 7 8 0")
    assert (odd["status"], odd["error"]) == (
        "unsolvable",
        "no sequence of moves leads to this goal",
    )
    small = ["solve", "npuzzle", "--instance", "1 2 3 4 5 6 7 8 0"]
    assert "the goal is 4x4, and the instance is 3x3" in refusal(*small, "--goal", SPIRAL)
    assert "tile 1 appears twice" in refusal(*small, "--goal", "1 1 3 4 5 6 7 8 0")

    (tmp_path / "ring.json").write_text(
        '{"actions": [[1, 2, 3, 0], [1, 0, 2, 3]], "goal": ["A", "A", "B", "B"]}'
    )
    ring = f"perm:{tmp_path}/ring.json"
    for learner in ("policy", "crtr"):
        crtr(
            "train",
            ring,
            "--learner",
            learner,
            "--steps",
            1,
            "--out",
            tmp_path / learner,
            *TINY,
            *settings(repetition=2),
        )
    run = [ring, "--instance", "A B B A", "--model"]
    assert solve(*run, tmp_path / "policy", "--goal", "B B A A")["status"] == "solved"
    assert "a policy model knows only the goal" in refusal(
        "solve", *run, tmp_path / "policy", "--goal", "A B A B"
    )
    assert solve(*run, tmp_path / "crtr", "--goal", "A B A B")["status"] == "solved"


def test_generate_writes_trajectories_under_any_name(tmp_path):
    crtr(
        "generate",
        "npuzzle:size=3,walk=4",
        "--count",
        2,
        "--trajectories",
        "--out",
        tmp_path / "walks",
    )
    assert max(array.size for array in np.load(tmp_path / "walks").values()) == 2 * 5 * 9
