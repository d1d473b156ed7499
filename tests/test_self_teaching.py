"""Training from the rules and a user's instances alone."""

import json
import resource
import signal

import pytest
from command import TINY, crtr, metrics, objects, refusal, settings
from runs import same_weights, start

QUICK = ["--threads", 1, *TINY, *settings(round_steps=20, round_nodes=3000, practice_budget=100)]


@pytest.fixture
def boards(tmp_path):
    crtr("generate", "npuzzle:size=3", "--count", 12, "--seed", 7, "--out", tmp_path / "boards.txt")
    return tmp_path / "boards.txt"


def plans_of(folder, name="plans.jsonl"):
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


def test_it_learns_to_solve_what_it_could_not_and_keeps_the_plans(tmp_path):
    # This puzzle has no heuristic of its own, so the first round's search is blind.
    places = list(range(9))
    moves = [places[1:] + places[:1], places[-1:] + places[:-1], [1, 0, *places[2:]]]
    (tmp_path / "lrx.json").write_text(json.dumps({"actions": moves}))
    puzzle, rows, run = f"perm:{tmp_path}/lrx.json", tmp_path / "rows.txt", tmp_path / "run"
    crtr("generate", puzzle, "--count", 12, "--seed", 7, "--out", rows)
    rounds = settings(round_steps=100, round_nodes=20000, practice_budget=300, validation_count=3)
    done = crtr("train", puzzle, "--instances", rows, "--steps", 1500, "--out", run,
                "--threads", 1, *rounds)  # fmt: skip
    assert "solved 12 of 12" in done.stderr
    assert metrics(run)[0]["solved"] < 3
    crtr("verify", puzzle, rows, run / "plans.jsonl")
    assert objects("info", run)[0]["teacher"] == "self"

    def share_solved(model):
        options = ["--model", model, "--count", 30, "--budget", 2000]
        return objects("eval", puzzle, *options, status=[0, 1])[0]["solved"]["2000"]

    assert share_solved(run) > 0.9
    assert share_solved("none") < 0.2


def test_the_network_takes_the_size_of_the_instances(boards, tmp_path):
    crtr(
        "train", "npuzzle", "--instances", boards, "--steps", 20, "--out", tmp_path / "run", *QUICK
    )
    assert objects("info", tmp_path / "run")[0]["architecture"]["rows"] == 3


def test_a_run_that_failed_before_its_first_checkpoint_goes_on_from_its_folder(
    boards, puzzle_run, tmp_path
):
    first = ["train", "npuzzle", "--instances", boards, "--from", puzzle_run, "--steps", 30,
             "--threads", 1, *settings(batch=32, round_nodes=3000, validation_count=2)]  # fmt: skip
    crtr(*first, "--out", tmp_path / "whole")
    room = (tmp_path / "whole/start.safetensors").stat().st_size

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = tmp_path / "run"
    assert "checkpoint.safetensors: cannot write" in refusal(
        *first, "--out", run, preexec_fn=limit_files
    )
    assert "already holds a run" in refusal(*first, "--out", run)
    crtr("generate", "npuzzle:size=3", "--count", 12, "--out", tmp_path / "others.txt")
    resume = ["train", "npuzzle", "--out", run, "--resume", "--threads", 1]
    assert "other instances" in refusal(*resume, "--instances", tmp_path / "others.txt")
    crtr(*resume)
    assert same_weights(tmp_path / "whole", run)
    assert plans_of(run) == plans_of(tmp_path / "whole")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_it_resumes_to_the_same_weights_without_its_instances(stop, boards, tmp_path):
    run = ["train", "npuzzle", "--instances", boards, "--steps", 600, *QUICK]
    crtr(*run, "--out", tmp_path / "whole")
    process = start(run, tmp_path / "cut")
    process.send_signal(stop)
    process.wait()
    boards.unlink()
    crtr("train", "npuzzle", "--threads", 1, "--resume", "--out", tmp_path / "cut")
    assert same_weights(tmp_path / "whole", tmp_path / "cut")
    assert plans_of(tmp_path / "whole") == plans_of(tmp_path / "cut")


def test_a_kill_in_mid_round_loses_no_plan(tmp_path):
    (tmp_path / "cubes").write_text("R U\nR U F D L B R U F D L B\nF\n")
    run = tmp_path / "run"
    endless = ["--steps", 5, *QUICK, *settings(round_nodes=4e9, practice_budget=1000)]
    process = start(["train", "cube", "--instances", tmp_path / "cubes", *endless], run, wait=False)
    assert any("solved 2 of 3" in line for line in iter(process.stderr.readline, ""))
    process.kill()
    process.wait()
    found = {line["name"]: line["moves"] for line in plans_of(run, "plans.new.jsonl")}
    assert found == {"1": "U' R'", "3": "F'"}
    # With no time left, this run searches for nothing.
    crtr("train", "cube", "--resume", "--minutes", 0, "--out", run)
    assert [line["moves"] for line in plans_of(run)] == ["U' R'", "", "F'"]


def test_a_folder_of_levels_of_several_sizes_with_a_bad_one(tmp_path):
    levels = tmp_path / "levels"
    levels.mkdir()
    (levels / "a.txt").write_text("#####\n#@$.#\n#####\n\n#####\n#@$ #\n#####\n")
    (levels / "b.txt").write_text("#######\n#     #\n#@$  .#\n#######\n")
    done = crtr(
        "train", "sokoban", "--instances", levels, "--steps", 2, *QUICK, "--out", tmp_path / "run"
    )
    assert f"left out: {levels}/a.txt:5" in done.stderr
    assert [
        (line["name"], line["status"], line["moves"]) for line in plans_of(tmp_path / "run")
    ] == [("a.txt: 1", "solved", "R"), ("a.txt: 2", "invalid", ""), ("b.txt: 1", "solved", "RRR")]


def test_a_kept_plans_length_counts_the_steps_that_it_shows(tmp_path):
    (tmp_path / "level").write_text("#######\n#.    #\n# $$# #\n#. @  #\n#######\n")
    run = ["--instances", tmp_path / "level", "--steps", 1, *QUICK, "--out", tmp_path / "run"]
    crtr("train", "sokoban", *run)
    [line] = plans_of(tmp_path / "run")
    assert line["length"] == line["cost"] == len(line["moves"])
    assert len(line["plan"]) == sum(map(str.isupper, line["moves"])) == 5


def test_instances_that_cannot_be_learnt_from_are_refused(boards, tmp_path):
    run = ["train", "npuzzle", "--steps", 1, "--out", tmp_path / "run", "--instances"]
    (tmp_path / "other").write_text("2 1 3 4 5 6 7 8 0\n")
    assert "nothing to learn from" in refusal(*run, tmp_path / "other")
    (tmp_path / "other").write_text("1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n")
    assert "takes one size" in refusal(*run, boards, "--instances", tmp_path / "other")
    assert "teacher self" in refusal(*run, boards, "--teacher", "domain")


def test_a_run_that_solved_none_says_what_to_try(tmp_path):
    crtr("generate", "cube", "--count", 2, "--out", tmp_path / "cubes")
    done = crtr(
        "train",
        "cube",
        "--instances",
        tmp_path / "cubes",
        "--steps",
        2,
        *QUICK,
        "--out",
        tmp_path / "run",
    )
    assert "none of the instances was solved" in done.stderr
    assert "Solved 0 of 2 instances" in done.stdout


def test_it_goes_on_from_a_model_and_counts_its_time(tmp_path):
    crtr("generate", "npuzzle", "--count", 2, "--out", tmp_path / "boards")
    run = ["train", "npuzzle", "--out", tmp_path / "run", "--threads", 1]
    crtr(*run, "--instances", tmp_path / "boards", "--from", "npuzzle", "--steps", 1,
         *settings(practice_budget=30000, round_nodes=1, validation_count=1))  # fmt: skip
    assert [line["status"] for line in plans_of(tmp_path / "run")] == ["solved"] * 2
    crtr(*run, "--resume", "--steps", 2)
    [shipped], [own] = objects("info", "npuzzle"), objects("info", tmp_path / "run")
    assert own["architecture"] == shipped["architecture"]
    assert own["train_seconds"] > shipped["train_seconds"]


@pytest.mark.parametrize(
    ("model", "teacher"),
    [
        ("npuzzle", "walks"),
        ("cube", "walks"),
        ("cube-crtr", "rules"),
        ("sokoban-crtr", "method"),
        ("digitjumper", "method"),
    ],
)
def test_a_model_names_its_teacher(model, teacher):
    assert objects("info", model)[0]["teacher"] == teacher
