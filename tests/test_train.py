import json
import shutil
import signal
import tomllib

import numpy as np
import pytest
from command import ROOT, TINY, crtr, metrics, objects, refusal, settings
from runs import same_weights, start
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SMALL_SOKOBAN = "sokoban:size=6,boxes=1"


@pytest.mark.parametrize(
    ("domain", "options", "stop"),
    [
        ("npuzzle:size=3", settings(optimizer="adam"), signal.SIGINT),
        (SMALL_SOKOBAN, settings(optimizer="soap"), signal.SIGTERM),
        ("cube", ["--learner", "deepcubea", "--recipe", "small"], signal.SIGINT),
    ],
)
def test_an_interrupted_run_resumes_to_the_same_weights(domain, options, stop, tmp_path):
    run = ["train", domain, "--steps", 400, "--threads", 2, "--seed", 3, *TINY, *options]
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    crtr(*run, "--out", whole)
    assert abs(load_file(whole / "model.safetensors")["stem.weight"]).max() < 10
    process = start(run, parts)
    process.send_signal(stop)
    assert process.wait() == 128 + stop
    stopped_at = objects("info", parts)[0]["steps"]
    assert not same_weights(whole, parts)

    crtr("train", domain, "--threads", 2, "--out", parts, "--resume")
    assert same_weights(whole, parts)
    assert {"step": stopped_at, "resumed_from_step": stopped_at} in metrics(parts)


def test_the_seed_and_the_saved_settings_decide_the_weights(tmp_path):
    first, again, other = (tmp_path / name for name in "abc")
    crtr("train", "npuzzle:size=3", "--steps", 5, *TINY, "--out", first, "--resume")
    crtr("train", "npuzzle", "--recipe", first / "config.toml", "--out", again)
    crtr("train", "npuzzle", "--recipe", first / "config.toml", "--out", other, "--seed", 1)
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_a_runs_files_open_in_their_own_readers(puzzle_run):
    assert tomllib.loads((puzzle_run / "config.toml").read_text())["width"] == 64
    assert load_file(puzzle_run / "checkpoint.safetensors")["stem.weight"].shape == (81, 64)
    events = EventAccumulator(str(puzzle_run)).Reload()
    for name in ("loss", "accuracy", "spearman", "solve_rate"):
        logged = [(line["step"], pytest.approx(line[name])) for line in metrics(puzzle_run)]
        assert [(event.step, event.value) for event in events.Scalars(name)] == logged
    [info] = objects("info", puzzle_run / "model.safetensors")
    assert (info["learner"], info["steps"]) == ("crtr", 400)
    assert info["domain"].startswith("npuzzle:size=3")
    assert info["train_seconds"] > 0


@pytest.mark.parametrize(
    "options",
    [
        ["--learner", "supervised"],
        ["--learner", "deepcubea"],
        settings(bf16="on", width=64, ranking=3),
    ],
)
def test_other_learners_learn(options, tmp_path):
    run = ["train", "cube:walk=3,scramble=3", "--steps", 500, "--threads", 1, "--out", tmp_path]
    run += [
        "--recipe",
        "small",
        *TINY,
        *settings(width=64, validation_count=30, validation_budget=40, validation_parameters=""),
        *options,
    ]
    crtr(*run, *settings(learning_rate=1e-12))
    untrained = metrics(tmp_path)[-1]
    crtr(*run, "--overwrite")
    trained = metrics(tmp_path)[-1]
    assert trained["spearman"] > 0.9
    assert trained["solve_rate"] > untrained["solve_rate"] + 0.3


def test_no_run_is_lost(tmp_path):
    run = ["train", "cube", "--recipe", "small", "--steps", 100000, "--threads", 1, *TINY]
    process = start(run, tmp_path)
    assert "another run is using" in refusal(*run, "--out", tmp_path, "--resume")
    process.terminate()
    process.wait()
    checkpoint = (tmp_path / "checkpoint.safetensors").read_bytes()
    resume = ["--out", tmp_path, "--resume"]
    assert "already holds a run" in refusal(*run, "--out", tmp_path)
    assert "width = 16, not width = 32" in refusal(*run, *resume, "--set", "width=32")
    assert "the run is on cube" in refusal("train", "cube:walk=5", *resume)
    assert (tmp_path / "checkpoint.safetensors").read_bytes() == checkpoint


def check_embeddings(folder):
    """A kept run's model must embed its data as it did when it was written."""
    crtr("embed", "--model", folder, "--data", folder / "data.npz", "--out", folder / "now.csv")
    then, now = (
        np.loadtxt(path, delimiter=",", skiprows=1)
        for path in (folder / "embeddings.csv", folder / "now.csv")
    )
    np.testing.assert_allclose(now, then, atol=1e-4)


def test_files_of_format_version_1_still_work(tmp_path):
    folder = shutil.copytree(ROOT / "tests/formats/run-1", tmp_path / "run")
    check_embeddings(folder)
    crtr("train", "lightsout", "--out", folder, "--resume", "--steps", 6)
    assert {"step": 4, "resumed_from_step": 4} in metrics(folder)
    crtr("reproduce", folder / "experiment.toml", "--steps", 1, "--out", tmp_path, *TINY)
    assert "discount=0.5" in (tmp_path / "experiment.html").read_text()


@pytest.mark.parametrize("kind", ["window", "pairs", "policy", "real-values"])
def test_each_kind_of_model_of_version_1_still_gives_its_figures(kind):
    folder = ROOT / "tests/formats/models-1"
    then = json.loads((folder / "figures.json").read_text())[kind]
    options = [word.replace("FOLDER", str(folder)) for word in then.pop("options")]
    [now] = objects("eval", "--model", folder / f"{kind}.safetensors", *options, status=[0, 1])
    assert {key: now[key] for key in then} == pytest.approx(then, abs=1e-3)


def test_a_self_taught_run_with_a_model_of_version_2_still_works(tmp_path):
    folder = shutil.copytree(ROOT / "tests/formats/run-2", tmp_path / "run")
    check_embeddings(folder)
    assert objects("info", folder)[0]["corrects"]
    done = crtr("train", "sokoban", "--out", folder, "--resume", "--steps", 6, "--threads", 1)
    assert "Solved 2 of 2 instances" in done.stdout
    assert metrics(folder)[-1]["rounds"] == metrics(folder)[0]["rounds"] + 1
    crtr("verify", "sokoban", folder / "levels.txt", folder / "plans.jsonl")


def test_windows_can_look_round_the_lights(tmp_path):
    windows = settings(encoder="window", radius=1, pooled_depth=0)
    crtr("train", "lightsout:size=3,group=1", "--steps", 2, "--out", tmp_path, *TINY, *windows)
    [result] = objects("solve", "lightsout", "--model", tmp_path, stdin="110\n100\n000\n")
    assert result["moves"] == "1,1"


def test_a_finished_run_can_store_another_search(tmp_path):
    run = ["train", "npuzzle:size=3", "--out", tmp_path]
    crtr(*run, "--steps", 3, *TINY)
    weights = load_file(tmp_path / "model.safetensors")["head.weight"]
    crtr(*run, "--resume", *settings(search="astar", weight=1.5))
    assert (
        objects("info", tmp_path)[0]["search"].items()
        >= {"algorithm": "astar", "weight": 1.5}.items()
    )
    assert np.array_equal(load_file(tmp_path / "model.safetensors")["head.weight"], weights)


def test_a_recipe_file_extends_a_built_in_one(tmp_path):
    recipe = tmp_path / "mine.toml"
    run = ["train", "cube", "--recipe", recipe, "--steps", 1, "--out", tmp_path / "run"]
    recipe.write_text('width = 8\nextends = "bset"\n')
    assert f"{recipe}:2: unknown recipe to extend 'bset'" in refusal(*run)
    recipe.write_text('extends = "best"\nlearner = "crtr"\nwidth = 8\nvalidation_count = 1\n')
    crtr(*run)
    [info] = objects("info", tmp_path / "run")
    assert (info["architecture"]["width"], info["learner"]) == (8, "crtr")
    assert "plans=rules" in info["domain"]
