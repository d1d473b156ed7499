"""Puzzles that are solved by a method which is worked out from their moves."""

import json
import random
import subprocess
import sys

import pytest
from command import DATA, ROOT, crtr, objects, refusal, settings

QUICK = ["--threads", 1, *settings(validation_count=1, validation_budget=1000)]


def written(name, folder):
    script = ROOT / "benchmarks/twisty_puzzles.py"
    text = subprocess.check_output([sys.executable, script, name], text=True)
    (folder / "puzzle.json").write_text(text)
    return f"perm:{folder}/puzzle.json", json.loads(text)


def after(puzzle, labels, names):
    for name in names:
        labels = [labels[place] for place in puzzle["actions"][puzzle["names"].index(name)]]
    return labels


def scrambles(puzzle, count):
    rng = random.Random(0)
    return [
        after(puzzle, puzzle["goal"], rng.choices(puzzle["names"], k=999 + i)) for i in range(count)
    ]


def lines(states):
    return "\n".join(" ".join(map(str, state)) for state in states)


@pytest.mark.parametrize("name", ["cube-4", "globe-4", "rings-15"])
def test_a_large_puzzle_is_solved_with_no_model(name, tmp_path):
    domain, puzzle = written(name, tmp_path)
    states = scrambles(puzzle, 6)
    results = objects("solve", domain, "--width", 64, stdin=lines(states))
    for state, result in zip(states, results, strict=True):
        assert after(puzzle, state, result["moves"].split()) == puzzle["goal"]


def test_another_goal_is_reached_where_it_is_a_renaming(tmp_path):
    domain, puzzle = written("globe-4", tmp_path)
    start, goal = scrambles(puzzle, 2)
    [result] = objects("solve", domain, "--width", 8, "--goal", lines([goal]), stdin=lines([start]))
    assert after(puzzle, start, result["moves"].split()) == goal


def test_the_megaminx_is_solved_by_the_turns_that_its_file_lists():
    if not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    domain = f"perm:{DATA}/permutation/megaminx.gap"
    states = crtr("generate", domain, "--count", 4).stdout
    plans = [each["moves"] for each in objects("solve", domain, "--width", 64, stdin=states)]
    crtr("verify", domain, "--moves", "\n".join(plans), stdin=states)


@pytest.fixture(scope="module")
def cube(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cube")
    domain, puzzle = written("cube-3", folder)
    crtr("train", domain, "--steps", 600, "--out", folder / "run", *QUICK)
    return domain, puzzle, folder / "run"


def test_a_large_puzzle_learns_from_its_rules_which_states_lead_to_short_plans(cube, tmp_path):
    domain, puzzle, run = cube
    [info] = objects("info", run)
    assert (info["teacher"], info["search"]["algorithm"]) == ("rules", "stages")
    crtr("train", domain, "--steps", 1, "--out", tmp_path, *QUICK)
    states = lines(scrambles(puzzle, 400))

    def mean_length(model, width):
        options = ["--model", model, "--width", width, "--shorten", 0]
        return (
            sum(each["length"] for each in objects("solve", domain, *options, stdin=states)) / 400
        )

    # With a model, half of the width goes on.
    assert mean_length(run, 32) < min(mean_length("none", 16), mean_length(tmp_path, 32)) - 0.4


def test_a_model_of_stages_keeps_to_its_limits(cube, tmp_path):
    domain, puzzle, run = cube
    start, goal = scrambles(puzzle, 2)
    solve = ["solve", domain, "--model", run, "--instance", lines([start])]
    [narrow] = objects(*solve, "--width", 16)
    [improved] = objects(*solve, "--width", 16, "--improve", "--seconds", 1)
    assert improved["length"] < narrow["length"]
    [limited] = objects(*solve, "--budget", 1000)
    assert limited["nodes"] <= 1000
    [starved] = objects(*solve, "--budget", 5, status=1)
    assert "budget" in starved["reason"]
    assert "a renaming" in crtr(*solve, "--goal", lines([goal]), status=2).stderr
    assert max(objects("eval", "--model", run, "--count", 2, "--width", 8)[0]["solved"].values())
    crtr("report", run, "--count", 1, "--out", tmp_path / "report.html")


def test_a_state_that_no_moves_solve_is_given_up_at_once(cube):
    domain, puzzle, _ = cube
    flipped = list(puzzle["goal"])
    shifted_by = [
        {name for name, move in enumerate(puzzle["actions"]) if move[place] != place}
        for place in range(54)
    ]
    one, other = (place for place in range(54) if shifted_by[place] == shifted_by[1])
    flipped[one], flipped[other] = flipped[other], flipped[one]
    [result] = objects("solve", domain, "--instance", lines([flipped]), status=1)
    assert result["status"] == "gave_up"
    assert "no moves seem to lead to the goal" in result["reason"]


def test_other_domains_and_learners_are_told_what_stages_need(tmp_path):
    board = ["npuzzle", "--instance", "1 2 3 4 5 6 7 0 8", "--search", "stages"]
    assert "moves are permutations" in crtr("solve", *board, status=2).stderr
    turn = ["cube", "--instance", "R", "--search", "stages"]
    assert "not a policy" in crtr("solve", *turn, status=2).stderr
    assert objects("solve", *turn, "--model", "none", "--width", 8)[0]["moves"] == "R'"
    train = ["train", "npuzzle", "--teacher", "rules", "--out", tmp_path]
    assert "moves are permutations" in refusal(*train)


@pytest.mark.parametrize("domain", ["cube", "lightsout:size=5"])
def test_the_built_in_puzzles_are_taught_by_their_rules(domain, tmp_path):
    crtr("train", domain, "--teacher", "rules", "--steps", 2, "--out", tmp_path, *QUICK)
    [info] = objects("info", tmp_path)
    assert (info["teacher"], info["learner"]) == ("rules", "crtr")


@pytest.mark.parametrize("domain", ["cube:plans=macros", "lightsout:plans=chase"])
def test_a_run_with_a_teachers_former_name_resumes_and_is_evaluated(domain, tmp_path):
    train = ["train", domain, "--learner", "crtr", "--out", tmp_path, *QUICK]
    crtr(*train, "--steps", 2)
    crtr(*train, "--steps", 4, "--resume")
    [figures] = objects("eval", "--model", tmp_path, "--count", 1, "--budget", 9, status=1)
    assert figures["spearman"] != 0
