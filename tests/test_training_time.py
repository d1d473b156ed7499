"""`--minutes` covers all of a run, and what it cuts short is not passed off as a result."""

import contextlib
import os
import re
import threading
import time

import numpy as np
from command import TINY, crtr, metrics, objects, refusal, settings


def test_the_wait_for_the_first_demonstration_ends_with_the_time(tmp_path):
    # The generator would try for minutes.
    error = refusal("train", "sokoban:size=64,boxes=16", "--minutes", 0.01, "--out", tmp_path / "r")
    assert re.search("time was up .* first demonstration.* --minutes", error)
    assert not (tmp_path / "r/model.safetensors").exists()


def slow_table(path, seconds):
    """A pipe that gives its last episode `seconds` after it is opened."""
    steps = np.random.default_rng(0).normal(size=(6, 9, 2)).cumsum(1)
    lines = [f"{e},{x},{y}\n" for e, episode in enumerate(steps) for x, y in episode]

    def write():
        with contextlib.suppress(BrokenPipeError), path.open("w") as pipe:
            pipe.write("episode,x,y\n" + "".join(lines[:-9]))
            pipe.flush()
            time.sleep(seconds)
            pipe.write("".join(lines[-9:]))

    os.mkfifo(path)
    threading.Thread(target=write, daemon=True).start()
    return path


def test_reading_is_part_of_the_time(tmp_path):
    run = ["train", "--out", tmp_path / "run", *TINY, "--data"]
    assert "time was up" in refusal(*run, slow_table(tmp_path / "a.csv", 1.1), "--minutes", 0.01)
    crtr(*run, slow_table(tmp_path / "b.csv", 1), "--steps", 1)
    assert objects("info", tmp_path / "run")[0]["train_seconds"] > 1


def test_a_recipes_own_minutes_begin_after_the_reading(tmp_path):
    (tmp_path / "short.toml").write_text('extends = "progress"\nminutes = 0.01\n')
    crtr("train", "--data", slow_table(tmp_path / "x.csv", 1.1), "--out", tmp_path / "run",
         "--recipe", tmp_path / "short.toml", *TINY)  # fmt: skip
    assert objects("info", tmp_path / "run")[0]["train_seconds"] > 1.1


def test_a_validation_that_runs_out_of_time_has_no_score(tmp_path):
    # Each of these searches would take hours, and so would the int8 check.
    done = crtr("train", "lightsout:size=20", "--minutes", 0.05, "--out", tmp_path,
                *settings(validation_budget=10**8, int8_check=100))  # fmt: skip
    assert all(line["instances"] == 0 and "solve_rate" not in line for line in metrics(tmp_path))
    assert not (tmp_path / "best.safetensors").exists()
    assert "best" not in done.stderr


def test_a_model_that_solved_nothing_is_not_left_as_the_best(tmp_path):
    run = ["train", "lightsout:size=20", "--out", tmp_path, "--resume", *TINY]
    crtr(*run, "--steps", 1)
    assert objects("info", tmp_path / "best.safetensors")[0]["validation_score"] == 0
    crtr(*run, "--minutes", 0.05, *settings(validation_budget=10**8))
    assert not (tmp_path / "best.safetensors").exists()
