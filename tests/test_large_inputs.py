"""Memory does not grow with the input, and what is streamed is what was written."""

import json
import os
import subprocess

import h5py
import numpy as np
import pytest
from command import PROGRAM, TINY, crtr, objects, refusal
from safetensors.numpy import load_file


def peak_megabytes(*arguments, output):
    # Linux counts a child's peak from before its exec, so a shell stands between it and pytest.
    script = '"$@" >"$0" & while grep VmHWM /proc/$!/status; do sleep 0.01; done; wait $!'
    done = subprocess.run(
        ["sh", "-c", script, output, PROGRAM, *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return int(done.stdout.split()[-2]) / 1024


@pytest.mark.parametrize(
    ("domain", "instance"),
    [
        ("npuzzle", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n"),
        ("sokoban", "; a title\n#####\n#@$.#\n#####\nComment: none\n\n"),
        ("cube", "R\n"),
    ],
)
def test_solving_takes_no_more_memory_for_more_instances(domain, instance, tmp_path):
    peaks = []
    for count in (3000, 30000):
        (tmp_path / "in").write_text(instance * count)
        command = ["solve", domain, tmp_path / "in", "--json", "--search", "greedy"]
        peaks.append(peak_megabytes(*command, "--threads", 1, output=tmp_path / "out"))
        lines = (tmp_path / "out").read_text().splitlines()
        assert [json.loads(line)["length"] for line in lines] == [1] * count
    assert peaks[1] < peaks[0] + 2


@pytest.fixture(scope="module")
def steps():
    """300 MB: several times what is held in memory."""
    return np.random.default_rng(0).random((250, 300, 1000), np.float32)


def save_npy(path, steps):
    with path.open("wb") as file:
        np.save(file, steps)


def save_npz(path, steps):
    with path.open("wb") as file:
        np.savez(file, observations=steps, lens=np.full(len(steps), steps.shape[1]))


def save_hdf5(path, steps):
    flat = steps.reshape(-1, steps.shape[2])
    with h5py.File(path, "w") as file:
        file.create_dataset("observations", data=flat, chunks=(700, 130))
        file["timeouts"] = (np.arange(len(flat)) + 1) % steps.shape[1] == 0


@pytest.mark.parametrize("save", [save_npy, save_npz, save_hdf5])
def test_large_data_is_streamed(save, steps, tmp_path):
    data, run, out = tmp_path / "data", tmp_path / "run", tmp_path / "out.npz"
    save(data, steps)
    crtr("train", "--data", data, "--out", run, "--steps", 3, *TINY, "--set", "holdout=0")
    means = load_file(run / "model.safetensors")["input.mean"]
    np.testing.assert_allclose(means, steps.mean((0, 1), np.float64), atol=1e-6)
    embed = ["embed", "--model", run, "--data", data, "--out", out]
    assert peak_megabytes(*embed, output=tmp_path / "said") < 200
    streamed = np.load(out)["embedding"].reshape(*steps.shape[:2], -1)
    save_npy(data, steps[::50])
    crtr(*embed)
    assert np.array_equal(np.load(out)["embedding"], streamed[::50].reshape(-1, streamed.shape[2]))


def test_a_scratch_folder_that_cannot_be_used_is_named(steps, tmp_path):
    save_npy(tmp_path / "data", steps[:60])
    command = ["train", "--data", tmp_path / "data", "--out", tmp_path / "run"]
    error = refusal(*command, env=os.environ | {"TMPDIR": str(tmp_path / "absent")})
    assert "absent: No such file or directory; set TMPDIR" in error


def test_a_long_episode_is_measured_whole(tmp_path):
    line = np.linspace(0, 1, 20000, dtype=np.float32)
    save_npy(tmp_path / "data", np.stack([line, line**2], 1)[None])
    crtr("train", "--data", tmp_path / "data", "--out", tmp_path, "--steps", 2, *TINY)
    crtr("embed", "--model", tmp_path, "--data", tmp_path / "data", "--out", tmp_path / "out.csv")
    rows = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    assert np.array_equal(rows[:, 1], np.arange(20000))
    ranks = rows[:, 2].argsort().argsort()
    [figures] = objects("eval", "--model", tmp_path, "--data", tmp_path / "data", "--all-episodes")
    assert figures["spearman"] == pytest.approx(np.corrcoef(ranks, -rows[:, 1])[0, 1], abs=1e-3)
