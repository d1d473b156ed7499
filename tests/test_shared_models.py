"""A model and its run's folder give no step away, and still know which episodes were held out."""

import csv
import json
import shutil

import h5py
import numpy as np
import pytest
from command import ROOT, crtr, metrics, objects, refusal, settings
from numpy.lib.stride_tricks import sliding_window_view
from reaching import reach, save
from safetensors import safe_open
from safetensors.numpy import load_file

RNG = np.random.default_rng(0)
EPISODES = [reach(RNG) for _ in range(24)]
QUICK = ["--steps", 2, "--threads", 1, *settings(width=8, outputs=8, bf16="off")]
STORED = ROOT / "tests/formats/progress-run-2"


def steps_held(file, episodes, within=1e-3):
    """How many rows of a file's tensors, raw or standardised, are steps."""
    steps, tensors = np.concatenate(episodes), load_file(file)
    scale = tensors["input.scale"]
    deviation = np.divide(1, scale, out=np.zeros_like(scale), where=scale > 0)
    found = 0
    for values in (each.ravel() for each in tensors.values() if each.size >= steps.shape[1]):
        rows = sliding_window_view(values, steps.shape[1])
        for guess in (rows, rows * deviation + tensors["input.mean"]):
            found += (np.abs(guess[:, None] - steps).max(2) < within).any(1).sum()
    return found


def trained(folder, episodes, *options):
    crtr("train", "--data", save(folder / "x.npz", episodes), "--out", folder / "run", *options)
    return folder / "run"


def evaluated(model, episodes, folder, *options):
    data = save(folder / "other.npz", episodes)
    return objects("eval", "--model", model, "--data", data, *options)[0]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("shared"), EPISODES[:20], *QUICK)


WALKS = list(RNG.normal(size=(10, 40, 5)).cumsum(1) + 3)
AWKWARD = {
    "ordinary": WALKS,
    "one episode": WALKS[:1],
    "three steps": [WALKS[0][:3]],
    "few steps": [x[::10] for x in WALKS[:3]],
    "one start": [x - x[0] + 0.7 for x in WALKS],
    "one resting end": [np.r_[x, np.tile(x[-1], (9, 1))] - x[-1] + 0.7 for x in WALKS],
    "a step at the mean": [np.r_[x, x[:1] * 0, -x] + 0.7 for x in WALKS],
    "nothing varies": [np.tile(WALKS[0][0], (40, 1))] * 3,
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_no_step_is_in_a_model_or_a_checkpoint(kind, tmp_path):
    episodes = AWKWARD[kind]
    run = trained(tmp_path, episodes, *QUICK, "--assume", "no-resets,no-padding")
    assert not list(run.glob("*.np*"))
    for name in ("model", "checkpoint"):
        assert steps_held(run / f"{name}.safetensors", episodes) == 0


def test_a_model_holds_no_path_id_or_task(tmp_path):
    with (tmp_path / "secret-file.csv").open("w", newline="") as file:
        rows = [[f"secret-{e}", f"secret {e % 2}", *x] for e in range(8) for x in EPISODES[e]]
        csv.writer(file).writerows([["episode", "task", *"abcde"], *rows])
    crtr("train", "--data", tmp_path / "secret-file.csv", "--out", tmp_path / "run", *QUICK)
    for file in (tmp_path / "run").glob("*.safetensors"):
        assert b"secret" not in file.read_bytes()
        assert tmp_path.name.encode() not in file.read_bytes()


def test_eval_finds_the_held_out_episodes_in_data_that_has_changed(run, tmp_path):
    unseen = objects("info", run)[0]["data"]["held_out"]
    seen = [i for i in range(20) if i not in unseen]
    right = evaluated(run, [EPISODES[i] for i in unseen], tmp_path, "--all-episodes")["spearman"]
    changed = [23, *seen[:2:-1], seen[5], 22, *unseen[::-1], 21]
    figures = evaluated(run, [EPISODES[i] for i in changed], tmp_path)
    assert (figures["split"], figures["episodes"]) == ("held_out", 4)
    assert (figures["trained_on_episodes"], figures["new_episodes"]) == (14, 3)
    assert figures["spearman"] == pytest.approx(right)

    figures = evaluated(run, [EPISODES[i] for i in (*seen, 22, 23)], tmp_path)
    assert (figures["split"], figures["episodes"]) == ("unseen", 2)
    only_seen = save(tmp_path / "seen.npz", [EPISODES[i] for i in seen])
    assert "--all-episodes" in refusal("eval", "--model", run, "--data", only_seen)


def test_no_copy_of_a_training_episode_is_held_out(tmp_path):
    unseen = objects("info", trained(tmp_path, EPISODES[:10] * 2, *QUICK))[0]["data"]["held_out"]
    assert len(unseen) == 4 and [i + 10 for i in unseen[:2]] == unseen[2:]


def test_what_the_model_to_start_from_has_learnt_is_not_held_out(run, tmp_path):
    later = trained(tmp_path, EPISODES, *QUICK, "--from", run, "--seed", 1)
    before, after = (set(objects("info", each)[0]["data"]["held_out"]) for each in (run, later))
    assert len(after) == 5 and after <= before | {20, 21, 22, 23}


def test_a_files_own_split_is_the_split(run, tmp_path):
    rng = np.random.default_rng(1)
    with h5py.File(tmp_path / "x.hdf5", "w") as file:
        for number in range(10):
            file[f"data/demo_{number}/obs/state"] = reach(rng)
        file["mask/valid"] = [b"demo_1", b"demo_2", b"demo_7"]
        file["mask/train"] = [f"demo_{i}".encode() for i in (0, 3, 4, 5, 6, 8, 9)]
    data = ["--data", tmp_path / "x.hdf5"]
    crtr("train", *data, "--out", tmp_path / "run", *QUICK)
    assert objects("info", tmp_path / "run")[0]["data"]["held_out"] == [1, 2, 7]
    for model, split in ((tmp_path / "run", "held_out"), (run, "valid")):
        [figures] = objects("eval", "--model", model, *data)
        assert (figures["split"], figures["episodes"]) == (split, 3)


@pytest.mark.parametrize("stored", [False, True])
def test_the_report_has_the_held_out_figures(stored, run, tmp_path):
    folder = STORED if stored else run
    crtr("report", folder, "--out", tmp_path / "report.html")
    [table] = (tmp_path / "report-csv").glob("*-training.csv")
    [row] = csv.DictReader(table.read_text().splitlines())
    assert float(row["Spearman"]) == pytest.approx(metrics(folder)[-1]["spearman"], abs=1e-4)
    [places] = (tmp_path / "report-csv").glob("*-t-sne-*.csv")
    assert len(places.read_text().splitlines()) == 1 + 20 * (2 if stored else 4)


def stored_episodes():
    with np.load(STORED / "demos.npz") as file:
        return np.split(file["obs"], np.cumsum(file["lens"])[:-1])


def test_a_stored_run_resumes_with_its_split_and_loses_its_steps(tmp_path):
    episodes, run = stored_episodes(), shutil.copytree(STORED, tmp_path / "run")
    assert steps_held(run / "model.safetensors", episodes) > 100
    before = objects("progress", "--model", run, "--data", run / "demos.npz")
    crtr("train", "--data", run / "demos.npz", "--out", run, "--resume")
    assert not (run / "held-out.npz").exists()
    for file in run.glob("*.safetensors"):
        assert steps_held(file, episodes) == 0
    assert safe_open(run / "model.safetensors", "np").metadata()["version"] == "4"
    splits = [objects("info", each)[0]["data"]["held_out"] for each in (STORED, run)]
    assert splits[0] == splits[1]
    assert evaluated(run, episodes[::-1], tmp_path)["episodes"] == 2
    after = objects("progress", "--model", run, "--data", run / "demos.npz")
    for old, new in zip(before, after, strict=True):
        assert new["last_progress"] == pytest.approx(old["last_progress"], abs=0.1)


def test_a_stored_model_that_is_saved_again_loses_its_steps(tmp_path):
    run = trained(tmp_path, EPISODES, "--steps", 1, "--from", STORED)
    assert steps_held(run / "start.safetensors", stored_episodes()) == 0
    before, after = (
        objects("progress", "--model", model, "--data", tmp_path / "x.npz")
        for model in (STORED, run / "start.safetensors")
    )
    for old, new in zip(before, after, strict=True):
        assert new["last_progress"] == pytest.approx(old["last_progress"], abs=0.05)


def test_a_stored_model_finds_its_episodes_among_new_ones_or_says_that_it_cannot(tmp_path):
    episodes = stored_episodes()
    for place in (0, 4, len(episodes)):
        figures = evaluated(STORED, episodes[:place] + EPISODES[:3] + episodes[place:], tmp_path)
        assert (figures["split"], figures["episodes"]) == ("held_out", 2)
        assert figures["spearman"] == pytest.approx(metrics(STORED)[-1]["spearman"], abs=1e-4)
    reordered = save(tmp_path / "x.npz", episodes[::-1])
    assert "too old to tell" in refusal("eval", "--model", STORED, "--data", reordered)
    assert evaluated(STORED, EPISODES, tmp_path)["split"] == "all"


def test_a_model_of_version_3_still_gives_its_figures(tmp_path):
    folder = ROOT / "tests/formats/progress-3"
    then = json.loads((folder / "figures.json").read_text())
    now = evaluated(folder, stored_episodes()[::-1], tmp_path)
    assert {name: now[name] for name in then} == pytest.approx(then, abs=1e-3)
