"""Kills, full disks and divergence lose nothing that was finished."""

import json
import random
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from command import PROGRAM, TINY, crtr, metrics, objects, refusal, settings
from runs import same_weights, start
from safetensors.numpy import load_file

RUN = ["train", "npuzzle:size=3,walk=20", "--threads", 1, *TINY]


@pytest.mark.parametrize("kills", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_kills_at_random_moments_change_nothing(kills, tmp_path):
    # With a checkpoint after every step, most of the time goes on writing, and so do most kills.
    run = [*RUN, "--steps", 150 * kills, "--resume", *settings(validate_every=20)]
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    began = time.monotonic()
    crtr(*RUN, "--steps", 1, "--out", tmp_path / "start-up")
    start_up = time.monotonic() - began
    crtr(*run, "--out", whole)
    run += settings(checkpoint_seconds=0)
    moments = random.Random(kills)
    for kill in range(kills):
        early = kill % 4 == 1
        process = start(run, killed, wait=not early)
        time.sleep(moments.uniform(0, 1.1 * start_up if early else 0.1))
        process.kill()
        assert process.wait() == -signal.SIGKILL
    crtr(*run, "--out", killed)
    assert same_weights(whole, killed)
    assert same_weights(whole, killed, "best.safetensors")
    losses = [
        [line["step"] for line in metrics(folder) if "loss" in line] for folder in (whole, killed)
    ]
    assert losses[0] == losses[1]
    assert sum("resumed_from_step" in line for line in metrics(killed)) >= kills // 2


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path):
    crtr(*RUN, "--steps", 5, "--out", tmp_path)
    checkpoint = tmp_path / "checkpoint.safetensors"
    saved = checkpoint.read_bytes()
    resume = [*RUN, "--steps", 10, "--out", tmp_path, "--resume"]

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(saved) // 2,) * 2)

    assert f"{checkpoint}: cannot write: File too large" in refusal(*resume, preexec_fn=limit_files)
    assert not list(tmp_path.glob("*.partial"))
    assert checkpoint.read_bytes() == saved
    crtr(*resume)
    assert {"step": 5, "resumed_from_step": 5} in metrics(tmp_path)


def test_divergence_leaves_the_last_checkpoint(tmp_path):
    wild = settings(learning_rate=1e3, weight_decay=10, warmup=0, checkpoint_seconds=0)
    assert "lower learning_rate" in refusal(*RUN, "--steps", 30, "--out", tmp_path, *wild)
    assert not (tmp_path / "model.safetensors").exists()
    state = load_file(tmp_path / "checkpoint.safetensors")
    assert all(np.isfinite(tensor).all() for tensor in state.values())


def test_the_best_model_by_validation_is_kept(tmp_path):
    # There is nothing to learn from noise, so validation goes up and down.
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).normal(size=(10, 8, 3)))
    run = ["train", "--data", tmp_path / "noise.npy", "--out", tmp_path, "--threads", 1, *TINY,
           *settings(schedule="constant", learning_rate=0.05, validate_every=5)]  # fmt: skip
    for steps in (100, 110):
        crtr(*run, "--steps", steps, "--resume")
    lines = [line for line in metrics(tmp_path) if "loss" in line]
    scores = [(line["progress_spearman"], line["step"]) for line in lines]
    [best] = objects("info", tmp_path / "best.safetensors")
    assert (best["validation_score"], best["steps"]) == max(scores)
    assert best["steps"] < objects("info", tmp_path)[0]["steps"] == 110
    crtr(*run, "--steps", 1, "--overwrite")
    assert objects("info", tmp_path / "best.safetensors")[0]["steps"] == 1


@pytest.mark.parametrize(
    "name", ["config.toml", "metrics.jsonl", "best.safetensors", "source.txt", "plans.jsonl"]
)
def test_another_programs_files_are_not_replaced(name, tmp_path):
    (tmp_path / name).write_text("theirs")
    assert "already holds a run" in refusal(*RUN, "--steps", 1, "--out", tmp_path)
    refusal(*RUN, "--steps", 1, "--out", tmp_path, "--resume")
    assert (tmp_path / name).read_text() == "theirs"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_eval_keeps_what_it_finished(stop, tmp_path):
    results = tmp_path / "results.jsonl"
    command = [PROGRAM, "eval", "npuzzle", "--count", "1000000", "--json", "--results", results]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    while not results.exists() or results.read_text().count("\n") < 3:
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(stop)
    printed = process.communicate()[0]
    lines = [json.loads(line) for line in results.read_text().splitlines()]
    assert [line["name"] for line in lines] == [str(number + 1) for number in range(len(lines))]
    if stop == signal.SIGINT:
        figures = json.loads(printed)
        assert (process.returncode, figures["interrupted"]) == (130, True)
        assert figures["instances"] == len(lines)
        assert figures["mean_nodes"] == pytest.approx(np.mean([line["nodes"] for line in lines]))


def test_results_replace_only_results(tmp_path):
    (tmp_path / "notes").write_text("mine")
    error = refusal("eval", "npuzzle", "--count", 1, "--results", tmp_path / "notes")
    assert "not replaced" in error
    assert (tmp_path / "notes").read_text() == "mine"


def test_solve_answers_before_its_input_ends():
    command = [PROGRAM, "solve", "npuzzle", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n" * 1600)
        process.stdin.flush()
        first = json.loads(process.stdout.readline())
        process.kill()
    assert first["moves"] == "R"


def test_damage_late_in_a_file_loses_no_earlier_result(tmp_path):
    (tmp_path / "cubes").write_bytes(b"R\n" * 3 + b"\0\0\0")
    done = crtr("solve", "cube", tmp_path / "cubes", "--json", status=2)
    assert [json.loads(line)["moves"] for line in done.stdout.splitlines()] == ["R'"] * 3
    assert "cubes:4: this is binary" in done.stderr
