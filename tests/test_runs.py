"""A run's folder holds one run, and a run says what came of it."""

import re
import shutil

import numpy as np
import pytest
from command import ROOT, TINY, crtr, metrics, objects, refusal, settings
from runs import start

RELEASED_NAMES = ["lightsout-crl-61e5476a"]
PUZZLE = ["train", "npuzzle:size=3", "--threads", 1, *TINY]


@pytest.mark.parametrize("left", ["model.safetensors", "best.safetensors"])
def test_resuming_with_no_checkpoint_replaces_no_model(left, puzzle_run, tmp_path):
    shutil.copy(puzzle_run / left, tmp_path)
    error = refusal("train", "cube", "--steps", 1, *TINY, "--out", tmp_path, "--resume")
    assert "holds a model but no checkpoint" in error
    assert (tmp_path / left).read_bytes() == (puzzle_run / left).read_bytes()


def test_a_killed_overwrite_leaves_nothing_of_the_old_run(puzzle_run, tmp_path):
    folder = shutil.copytree(puzzle_run, tmp_path / "run")
    process = start(
        ["train", "cube", "--recipe", "small", "--steps", 10**8, *TINY, "--overwrite"], folder
    )
    process.kill()
    process.wait()
    assert not (folder / "model.safetensors").exists()
    assert objects("info", folder / "best.safetensors")[0]["domain"].startswith("cube")


def test_an_overwrite_that_cannot_start_keeps_the_old_run(puzzle_run, tmp_path):
    folder = shutil.copytree(puzzle_run, tmp_path / "run")
    refusal(*PUZZLE, "--steps", 1, "--out", folder, "--overwrite", "--device", "cuda",
            env={"CUDA_VISIBLE_DEVICES": ""})  # fmt: skip
    for file in puzzle_run.iterdir():
        assert (folder / file.name).read_bytes() == file.read_bytes()


def test_a_learner_gets_its_table_however_it_is_named(tmp_path):
    for name, options in {"flag": ["--learner", "crl"], "set": settings(learner="crl")}.items():
        crtr(*PUZZLE, "--steps", 1, "--out", tmp_path / name, *options)
    config = (tmp_path / "set/config.toml").read_text()
    assert config == (tmp_path / "flag/config.toml").read_text()
    assert "ranking = 0\n" in config


def test_a_run_from_before_its_recipe_changed_resumes_under_that_name(tmp_path):
    earlier = settings(domain_parameters="walk=80", validation_count=1, validation_budget=9)
    run = ["train", "npuzzle:size=3", "--recipe", "best", "--out", tmp_path, *settings(width=8)]
    crtr(*run, "--steps", 1, *earlier)
    crtr(*run, "--steps", 2, "--resume")
    assert "walk=80" in objects("info", tmp_path)[0]["domain"]


def test_reproduce_finds_the_runs_that_were_named_after_a_recipe_of_version_1(tmp_path):
    def runs_after(*options):
        experiment = ROOT / "tests/formats/run-1/experiment.toml"
        done = crtr("reproduce", experiment, "--steps", 1, "--out", tmp_path, *TINY, *options)
        return sorted((tmp_path / "runs").iterdir()), done.stderr.count("finished earlier")

    small, _ = runs_after("--recipe", "small")
    for folder, name in zip(small, RELEASED_NAMES, strict=True):
        folder.rename(folder.with_name(name))
    assert runs_after() == (small, len(small))
    shutil.rmtree(tmp_path / "runs")
    assert runs_after()[0] == runs_after("--recipe", "compact")[0] != small


@pytest.mark.parametrize("learner", ["crtr", "policy", "supervised", "deepcubea"])
def test_a_wild_learning_rate_is_named(learner, tmp_path):
    run = [*PUZZLE, "--learner", learner, "--steps", 120, "--out", tmp_path, "--overwrite"]
    assert "warning" not in crtr(*run).stderr
    warning = crtr(*run, *settings(learning_rate=1000)).stderr
    assert re.search("nothing was learnt: .*learning_rate of 1000 is probably too high", warning)


def test_data_in_which_nothing_varies_is_named(tmp_path):
    np.save(tmp_path / "still.npy", np.ones((5, 9, 3)))
    done = crtr("train", "--data", tmp_path / "still.npy", "--steps", 3, "--out", tmp_path / "run")
    assert "nothing was learnt: no value in the data varies" in done.stderr
    assert (tmp_path / "run/source.txt").read_text() == "still.npy\n"


def test_validation_has_room_for_the_plans_of_a_larger_puzzle(tmp_path):
    crtr("train", "npuzzle:size=5", "--steps", 1500, "--out", tmp_path,
         *settings(validation_count=2, batch=128, width=128))  # fmt: skip
    first, *_, last = metrics(tmp_path)
    assert (first["solve_rate"], last["solve_rate"]) == (0, 1)
    assert last["mean_cost"] > 100


def test_a_puzzle_may_have_as_many_moves_as_the_manual_says(tmp_path):
    places = 142
    swaps = [(a, b) for a in range(places) for b in range(a)][:10_000]
    (tmp_path / "swaps.gap").write_text(
        "".join(f"s{a}_{b}:=({a + 1},{b + 1});\n" for a, b in swaps)
    )
    crtr("train", f"perm:{tmp_path}/swaps.gap", "--steps", 1, "--out", tmp_path / "run", *TINY,
         *settings(repetition=2))  # fmt: skip
    assert objects("info", tmp_path / "run")[0]["architecture"]["outputs"] == 10_000
