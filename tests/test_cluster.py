"""Several ranks on this machine, against one process."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from command import LAUNCH, MPIRUN, PROGRAM, ROOT, TINY, crtr, metrics, objects, settings
from runs import same_weights
from safetensors.numpy import load_file

LOOPBACK = ["--mca", "pml", "ob1", "--mca", "btl", "tcp,self", "--mca", "btl_tcp_if_include", "lo"]
SMALL = ["--threads", 1, *TINY, *settings(bf16="off", warmup=0, optimizer="adam")]

pytestmark = pytest.mark.skipif(not MPIRUN.exists(), reason="the pinned environment is absent")


def launch(ranks, *arguments):
    return list(map(str, [*LAUNCH, *LOOPBACK, "-n", ranks, PROGRAM, *arguments]))


def on_ranks(ranks, *arguments, status=0, stdin=""):
    command = launch(ranks, *arguments)
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture
def demos(tmp_path):
    np.save(tmp_path / "demos.npy", np.random.default_rng(0).normal(size=(9, 20, 5)).cumsum(1))
    return tmp_path / "demos.npy"


@pytest.mark.parametrize(
    ("ranks", "subject"),
    [
        (2, ["cube", "--recipe", "small", *settings(encoder="dense")]),
        (4, ["npuzzle:size=3", *settings(ranking=1, siblings=1, extra_negative="random")]),
        (2, ["npuzzle:size=3", *settings(direction="symmetric", negatives="context")]),
        (2, ["sokoban:size=6,boxes=1"]),
        (2, ["cube", "--recipe", "small", "--learner", "deepcubea"]),
        (2, ["cube", "--learner", "policy", *settings(repetition=4)]),
        (2, ["--data", "DEMOS"]),
        (2, ["--data", "DEMOS", *settings(noise=0.5, ranking=1)]),
        (2, ["--data", "DEMOS", "--learner", "supervised", *settings(noise=0.5)]),
    ],
)
def test_ranks_learn_what_one_process_does(ranks, subject, demos, tmp_path):
    run = ["train", *[demos if word == "DEMOS" else word for word in subject], "--steps", 5, *SMALL]
    one, many = tmp_path / "one", tmp_path / "many"
    crtr(*run, "--out", one)
    assert on_ranks(ranks, *run, "--out", many).stdout.count("Wrote") == 1
    assert metrics(many)[-1]["loss"] == pytest.approx(metrics(one)[-1]["loss"], rel=1e-4)
    assert metrics(many)[-1]["communication_seconds"] > 0
    alone, shared = (load_file(folder / "checkpoint.safetensors") for folder in (one, many))
    # Adam's mean shows a wrong scale of the gradients, to which its steps are blind. It also makes
    # whole steps of rounding error, where a gradient is 0 in theory; those are left out.
    for name in alone:
        if name.startswith("adam.mean.") and name.endswith("weight"):
            size = abs(alone[name]).max()
            np.testing.assert_allclose(shared[name], alone[name], atol=1e-3 * size, err_msg=name)
    assert abs(shared["stem.weight"] - alone["stem.weight"]).mean() < 1e-6


def test_batch_norm_is_each_ranks_own_and_the_weights_stay_equal(tmp_path):
    conv = settings(encoder="conv", validate_every=2, optimizer="soap")
    on_ranks(2, "train", "lightsout:size=4", "--recipe", "small", "--steps", 8, *SMALL, *conv,
             "--out", tmp_path)  # fmt: skip
    assert abs(load_file(tmp_path / "model.safetensors")["stem.norm.running_mean"]).max() > 0


def ranks_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    by_rank = {}
    for child in children:
        variables = Path(f"/proc/{child}/environ").read_text()
        by_rank[int(re.search(r"OMPI_COMM_WORLD_RANK=(\d+)", variables)[1])] = int(child)
    return by_rank


@pytest.mark.parametrize(
    ("rank", "stop"), [(1, signal.SIGKILL), (0, signal.SIGKILL), (1, signal.SIGTERM)]
)
def test_a_dead_rank_ends_the_job_and_leaves_a_checkpoint(rank, stop, tmp_path):
    run = ["train", "npuzzle:size=3", "--steps", 300, *SMALL, "--resume", "--out"]
    with subprocess.Popen(launch(2, *run, tmp_path / "cut"), stderr=subprocess.PIPE) as job:
        next(line for line in job.stderr if b"solved" in line)
        os.kill(ranks_of(job)[rank], stop)
        job.communicate(timeout=60)
    # After a kill, the status is that of whichever rank the launcher hears from first.
    assert job.returncode == 128 + stop if stop == signal.SIGTERM else job.returncode != 0
    on_ranks(2, *run, tmp_path / "cut")
    assert any(0 < line.get("resumed_from_step", 0) < 300 for line in metrics(tmp_path / "cut"))
    if stop == signal.SIGTERM:
        on_ranks(2, *run, tmp_path / "whole")
        assert same_weights(tmp_path / "whole", tmp_path / "cut")


def test_a_checkpoint_resumes_on_another_number_of_ranks(tmp_path):
    run = ["train", "npuzzle:size=3", *SMALL, "--set", "schedule=constant", "--resume", "--out"]
    one, mixed = tmp_path / "one", tmp_path / "mixed"
    for folder in (one, mixed):
        crtr(*run, folder, "--steps", 3)
    crtr(*run, one, "--steps", 6)
    on_ranks(2, *run, mixed, "--steps", 6)
    assert metrics(mixed)[-1]["loss"] == pytest.approx(metrics(one)[-1]["loss"], rel=1e-4)


def test_a_run_resumes_where_only_the_leader_sees_its_folder(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    crtr("train", "npuzzle:size=3", "--steps", 2, *SMALL, "--out", tmp_path / "a/run")
    resume = [PROGRAM, "train", "npuzzle", "--steps", 4, "--threads", 1, "--resume", "--out", "run"]
    job = [*LAUNCH, *LOOPBACK, "-n", 1, "--wdir", tmp_path / "a", *resume,
           ":", "-n", 1, "--wdir", tmp_path / "b", *resume]  # fmt: skip
    subprocess.run(list(map(str, job)), check=True, timeout=300)
    assert objects("info", tmp_path / "a/run")[0]["steps"] == 4
    assert not (tmp_path / "b/run").exists()


def test_ranks_share_the_searches_of_a_run_that_teaches_itself(tmp_path):
    crtr("generate", "lightsout:size=3", "--count", 9, "--out", tmp_path / "boards")
    run = ["train", "lightsout:size=3", "--instances", tmp_path / "boards", "--steps", 3, *SMALL,
           *settings(round_nodes=20000), "--out"]  # fmt: skip
    crtr(*run, tmp_path / "one")
    on_ranks(2, *run, tmp_path / "two")
    for name in ("plans.jsonl", "practice.bin"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()
    on_ranks(2, *run, tmp_path / "two", "--resume")


def test_ranks_share_the_searches_of_a_run_that_lowers_costs(tmp_path):
    run = ["train", "jobshop:jobs=5,machines=4", "--steps", 3, "--threads", 1,
           *settings(round_nodes=20000, validation_count=2), "--out"]  # fmt: skip
    crtr(*run, tmp_path / "one")
    on_ranks(2, *run, tmp_path / "two")
    for name in ("plans.jsonl", "practice.bin"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()
    crtr("generate", "jobshop:jobs=5,machines=4", "--count", 3, "--out", tmp_path / "shops")
    solve = ["solve", "jobshop", tmp_path / "shops", "--model", tmp_path / "two", "--json"]
    assert without_seconds(on_ranks(2, *solve).stdout) == without_seconds(crtr(*solve).stdout)


def test_no_result_is_cut_by_the_errors_between_them(tmp_path):
    (tmp_path / "cubes").write_text("R R'\nR U 2'\n" * 3000)
    done = on_ranks(2, "solve", "cube", tmp_path / "cubes", "--json", status=2)
    statuses = [json.loads(line)["status"] for line in done.stdout.splitlines()]
    assert statuses == ["solved", "invalid"] * 3000
    assert sum(line.startswith("crtr: ") for line in done.stderr.splitlines()) == 3000


def test_a_timed_run_goes_by_one_clock(tmp_path):
    on_ranks(2, "train", "npuzzle:size=3", "--minutes", 0.1, *SMALL, "--out", tmp_path)
    assert objects("info", tmp_path)[0]["train_seconds"] > 1


def test_faults_are_said_once(tmp_path):
    run = ["train", "cube", "--recipe", "small", "--out", tmp_path, "--steps", 1, *SMALL]
    errors = on_ranks(3, *run, status=2).stderr
    assert errors.count("crtr: ") == 1
    assert "try --set batch=36" in errors
    other = [":", "-n", 1, PROGRAM, *run, "--seed", 1]
    assert "rank 1 has other data or settings" in on_ranks(1, *run, *other, status=2).stderr


def without_seconds(text):
    return [json.loads(line) | {"seconds": 0} for line in text.splitlines()]


def test_ranks_solve_what_one_process_does():
    hard = crtr("generate", "npuzzle", "--count", 9).stdout
    easy = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n"
    text = hard + "1 1 2 3 4 5 6 7 8\n2 1 3 4 5 6 7 8 0\n" + easy * 3100 + hard
    command = ["solve", "npuzzle", "-", "--json", "--budget", 300, "--search", "bestfs"]
    alone = without_seconds(crtr(*command, stdin=text, status=2).stdout)
    assert len({line["status"] for line in alone}) == 4
    assert without_seconds(on_ranks(3, *command, stdin=text, status=2).stdout) == alone


def test_ranks_evaluate_what_one_process_does(puzzle_run, demos, tmp_path):
    command = ["eval", "--model", puzzle_run, "--count", 11, "--json", "--budget", 200000]
    assert without_seconds(on_ranks(2, *command).stdout) == without_seconds(crtr(*command).stdout)
    crtr("train", "--data", demos, "--out", tmp_path / "run", "--steps", 1, *TINY)
    command = ["eval", "--model", tmp_path / "run", "--data", demos, "--all-episodes", "--json"]
    assert json.loads(on_ranks(2, *command).stdout) == pytest.approx(objects(*command[:-1])[0])


def test_ranks_share_an_experiments_runs(tmp_path):
    experiment = ROOT / "tests/formats/run-1/experiment.toml"
    command = ["reproduce", experiment, "--steps", 2, "--seeds", 2, *SMALL, "--out"]
    done = on_ranks(2, *command, tmp_path / "many")
    runs = len(list((tmp_path / "many/runs").iterdir()))
    assert done.stderr.count("rank 0: ") == done.stderr.count("rank 1: ") == runs // 2 > 0
    crtr(*command, tmp_path / "one")
    for run in (tmp_path / "one/runs").iterdir():
        assert same_weights(run, tmp_path / "many/runs" / run.name)
    assert (tmp_path / "many/experiment.html").exists()


def test_the_launcher_keeps_a_line_that_it_reads_in_two_parts_whole():
    parts = "printf begun; sleep 0.3; echo error >&2; sleep 0.3; echo ' and ended'"
    command = [ROOT / "run", "mpirun", "--allow-run-as-root", "-n", "1", "sh", "-c", parts]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "begun and ended\n"


def test_other_commands_run_once():
    assert on_ranks(2, "generate", "cube").stdout == crtr("generate", "cube").stdout


def test_without_a_launcher_mpi_is_not_even_loaded():
    traced = os.environ | {"LD_DEBUG": "files"}
    loaded = crtr("solve", "cube", "--instance", "R", env=traced).stderr
    assert "libcrtr.so" in loaded
    assert "libmpi" not in loaded
