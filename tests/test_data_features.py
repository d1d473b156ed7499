"""Values are told by their names, and labels and clocks are kept out of them."""

import json
import shutil

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zarr
from command import ROOT, crtr, metrics, objects, refusal
from episodes import (
    EPISODES,
    FLAT,
    LAST,
    LENGTHS,
    NUMBER,
    STEP,
    Reader,
    info,
    padded,
    refused,
    table,
)
from lerobot_sets import save_lerobot

JOINTS = ["shoulder.pos", "elbow.pos", "gripper.pos"]
RNG = np.random.default_rng(4)


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    """A model that knows its joints' names and its rate."""
    folder = tmp_path_factory.mktemp("arm")
    return Reader(folder / "run", save_lerobot(folder / "set", names=JOINTS))


def save_takes(folder, arrays):
    for number, episode in enumerate(EPISODES):
        with h5py.File(folder / f"take{number}.h5", "w") as file:
            file.update(arrays(episode))
    return folder


def with_column(folder, column):
    np.savez(folder / "x.npz", obs=np.c_[FLAT, column], dones=LAST)
    return folder / "x.npz"


def test_labels_and_times_among_the_observations(reader, tmp_path):
    def arrays(x):
        late = np.arange(len(x)) > 20
        return {
            "observation/arm": x,
            "observation/camera/intrinsics": np.eye(3),
            "observation/operator/success": late,
            "observation/operator/failure": ~late,
            "observation/is_terminal": late[:, None],
            "observation/timestamp/read_end": RNG.integers(0, 1000, len(x)),
        }

    found = reader.check(save_takes(tmp_path, arrays))
    assert (found["successes"], found["failures"]) == (3, 1)
    assert info(tmp_path, "--keys", "observation")["values"] == 3
    assert info(tmp_path, "--keys", "arm,success")["values"] == 4


def test_a_label_among_padded_observations(reader, tmp_path):
    arrays = {"obs/arm": padded(), "obs/failure": padded()[..., 0] > 3}
    np.savez(tmp_path / "x.npz", lens=LENGTHS, **arrays)
    reader.check(tmp_path / "x.npz")


def test_a_cameras_matrices_are_not_the_state(reader, tmp_path):
    def arrays(name):
        return lambda x: {name: np.tile(np.eye(4), (len(x), 1, 1)), "robot/joints": x}

    reader.check(save_takes(tmp_path, arrays("observation/camera/pose")))
    save_takes(tmp_path, arrays("observation/mount"))
    assert "name the state with --keys, from among robot/joints" in refused(tmp_path)
    save_takes(
        tmp_path,
        lambda x: {"observation/limits": np.tile(np.eye(2, 6), (len(x), 1, 1)), "joints": x},
    )
    assert "from among joints" in refused(tmp_path)


@pytest.mark.parametrize(
    "clock",
    [
        1_800_000_000 + np.arange(97) // 10,
        (np.arange(97) * 10**8 + RNG.integers(0, 10**6, 97)) % 10**9,
        (np.arange(97) * 33 + 900) % 1000,
        np.concatenate([np.r_[0, RNG.uniform(0.7, 1.3, n - 1).cumsum()] for n in LENGTHS]),
    ],
    ids=["seconds", "nanoseconds", "milliseconds", "uneven"],
)
def test_clocks_with_no_name(reader, tmp_path, clock):
    assert reader.check(with_column(tmp_path, clock))["left_out"] == {"obs[3]": "only counts time"}


def test_what_may_be_a_clock_is_asked_about(tmp_path):
    path = with_column(
        tmp_path, np.concatenate([RNG.uniform(0.7, 1.3, n).cumsum() for n in LENGTHS])
    )
    assert "--ignore 'obs[3]'" in refused(path) and "--keys 'obs,obs[3]'" in refused(path)
    assert info(path, "--ignore", "obs[3]")["values"] == 3
    assert info(path, "--keys", "obs,obs[3]")["values"] == 4
    np.savez(path, obs=np.c_[STEP, 2 * STEP, NUMBER * 0], dones=LAST)
    assert "only counts time" in refused(path) and "--keys 'obs,obs[:]'" in refused(path)
    assert info(path, "--keys", "obs,obs[:]")["values"] == 3


@pytest.mark.parametrize("wrap", [list, lambda names: [names], lambda names: {"motors": names}])
def test_joints_in_another_order(arm, tmp_path, wrap):
    wider = [np.c_[x[:, 2], x[:, 0] * 9, x[:, :2]] for x in EPISODES]
    names = wrap(["gripper.pos", "lift.pos", *JOINTS[:2]])
    assert arm.embedded(save_lerobot(tmp_path, wider, names)) == arm.expected


def test_joints_by_name_in_other_formats(arm, tmp_path):
    path = tmp_path / "x.csv"
    path.write_text(table("episode,gripper.pos,shoulder.pos,elbow.pos", "{e},{z},{x},{y}"))
    np.savez(tmp_path / "x.npz", obs=FLAT[:, ::-1], dones=LAST, joint_names=JOINTS[::-1])
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file["observations"], file["terminals"] = FLAT[:, ::-1], LAST
        file["observations"].attrs["names"] = JOINTS[::-1]
    root = zarr.open_group(tmp_path / "x.zarr", mode="w")
    root.create_array("state", data=FLAT[:, ::-1], attributes={"columns": JOINTS[::-1]})
    root.create_array("dones", data=LAST)
    for ending in ("csv", "npz", "h5", "zarr"):
        assert arm.embedded(tmp_path / f"x.{ending}") == arm.expected, ending
    of_table = Reader(tmp_path / "run", path)
    assert of_table.embedded(save_lerobot(tmp_path / "set", names=JOINTS)) == of_table.expected


def test_joints_of_other_names(arm, tmp_path):
    other = save_lerobot(tmp_path / "other", names=["a", "b", "c"])
    said = refusal("info", arm.folder, "--data", other)
    assert "are a, b, c, but the model reads shoulder.pos" in said and "same-order" in said
    assert arm.embedded(other, "--assume", "same-order") == arm.expected


def test_two_sets_in_different_orders(reader, tmp_path):
    first = save_lerobot(tmp_path / "a", EPISODES[:2], JOINTS)
    second = save_lerobot(tmp_path / "b", [x[:, ::-1] for x in EPISODES[2:]], JOINTS[::-1])
    reader.check(first, "--data", second)


def test_keys_and_ignore_take_the_values_names(reader, tmp_path):
    wider = [np.c_[x[:, :1], -x[:, :1], x[:, 1:]] for x in EPISODES]
    path = save_lerobot(tmp_path / "set", wider, ["shoulder.pos", "tool", *JOINTS[1:]])
    assert (
        reader.check(path, "--ignore", "tool")["left_out"]["observation.state[tool]"] == "ignored"
    )
    reader.check(path, "--keys", ",".join(JOINTS))
    reader.check(path, "--ignore", "observation.state[to*]")
    assert info(path, "--keys", "action[tool]")["features"] == ["action"]
    for option in ("--ignore", "--keys"):
        assert "'griper.pos' (did you mean 'gripper.pos'?)" in refused(path, option, "griper.pos")
    # What the model does not read, later data may lack.
    model = Reader(tmp_path / "run", path, "--ignore", "tool")
    assert model.embedded(save_lerobot(tmp_path / "less", names=JOINTS)) == model.expected


def test_ignore_must_name_something_in_some_file(tmp_path):
    np.savez(tmp_path / "a.npz", obs=EPISODES[0])
    np.savez(tmp_path / "b.npz", obs=EPISODES[1], extra=EPISODES[1])
    assert info(tmp_path, "--ignore", "extra")["episodes"] == 2
    assert "--ignore: unknown array 'exrta' (did you mean 'extra'?)" in refused(
        tmp_path, "--ignore", "exrta"
    )
    assert "unknown --assume 'reset'" in refused(tmp_path, "--assume", "reset")


def test_another_rate(arm, tmp_path):
    def thrice(x):
        return np.stack(
            [np.interp(np.arange(3 * len(x) - 2) / 3, range(len(x)), v) for v in x.T], 1
        )

    fast = [thrice(x).astype(np.float32) for x in EPISODES]
    path = save_lerobot(tmp_path / "fast", fast, JOINTS, fps=90)
    said = refusal("progress", "--model", arm.folder, "--data", path)
    assert "90 steps a second, but the model learnt at 30" in said and "--fps 30" in said
    assert arm.embedded(path, "--fps", 30) == arm.expected
    assert len(arm.embedded(path, "--assume", "same-rate")[0]) == 58
    slow = save_lerobot(tmp_path / "slow", names=JOINTS, fps=10)
    for found, right in zip(arm.embedded(slow, "--fps", 30), arm.sees(fast), strict=True):
        np.testing.assert_allclose(found, right, atol=1e-4)
    assert "--fps" in refused(path, "--data", slow)
    assert info(path, "--data", slow, "--fps", 10)["rate"] == 10


@pytest.mark.parametrize(
    ("name", "time", "rate"),
    [
        ("time", "{t}e-2", 100),
        ("time (ms)", "{t}00", 10),
        ("stamp", "18000000{i:02}000", 1),
        ("time", "{t}", None),
    ],
)
def test_a_clock_gives_the_rate(arm, tmp_path, name, time, rate):
    path = tmp_path / "x.csv"
    path.write_text(table(f"episode,{name},x,y,z", "{e}," + time + ",{x},{y},{z}"))
    assert info(path)["rate"] == pytest.approx(rate)
    crtr("info", arm.folder, "--data", path, status=2 if rate else 0)


def test_tasks_and_splits(tmp_path):
    def found(path):
        seen = info(path)
        return seen["tasks"], seen["held_out"]

    words = ["pour", "wipe", "wipe", "wipe"]
    right = ({"pour": 1, "wipe": 3}, 1)
    assert (
        found(save_lerobot(tmp_path / "set", tasks=words, splits={"train": "0:3", "val": "3:4"}))
        == right
    )
    assert found(save_lerobot(tmp_path / "all", splits={"train": "0:4"})) == ({"lift": 4}, 0)
    split = np.array(["train", "train", "train", "test"])
    np.savez(tmp_path / "x.npz", obs=FLAT, dones=LAST, task=words, split=split)
    assert found(tmp_path / "x.npz") == right
    columns = {"episode": NUMBER, "x": FLAT[:, 0], "task_id": NUMBER // 3, "split": split[NUMBER]}
    pq.write_table(pa.table(columns), tmp_path / "x.parquet")
    assert found(tmp_path / "x.parquet") == ({"0": 3, "1": 1}, 1)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        for number, episode in enumerate(EPISODES):
            file[f"data/demo_{number}/obs/arm"] = episode
            file[f"data/demo_{number}"].attrs["task"] = words[number]
        file["mask/train"] = np.array(["demo_0", "demo_1", "demo_3"], "S")
        file["mask/valid"] = file["mask/20_percent"] = np.array(["demo_2"], "S")
    assert found(tmp_path / "x.h5") == right
    for name, episode in zip(split, EPISODES, strict=True):
        (tmp_path / "takes" / name).mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / "takes" / name / f"{len(episode)}.npy", episode)
    assert found(tmp_path / "takes") == ({}, 1)
    assert found(tmp_path / "takes/test") == ({}, 0)


def test_the_origin_is_no_step(tmp_path):
    values = FLAT.astype(float).round() * 3 + 900_000_001
    np.savez(tmp_path / "x.npz", obs=values, dones=LAST)
    origin = np.array(info(tmp_path / "x.npz")["origin"])
    assert (origin % 32 == 0).all() and (np.abs(origin - values.mean(0)) <= 64).all()


def test_decimals_in_parquet(reader, tmp_path):
    columns = {
        name: pa.array([f"{v:.3f}" for v in own]).cast(pa.decimal128(9, 3))
        for name, own in zip("xyz", FLAT.T, strict=True)
    }
    pq.write_table(pa.table(columns | {"episode": NUMBER}), tmp_path / "x.parquet")
    reader.check(tmp_path / "x.parquet")


def test_users_names_stay_on_their_line(tmp_path):
    path = tmp_path / "a\nb.parquet"
    long = "e" * 3000
    pq.write_table(
        pa.table({"episode": [long] * 97, "x\x1b[2J\ny": FLAT[:, 0], long: FLAT[:, 1]}), path
    )
    lines = crtr("info", "--data", path, "--assume", "no-resets").stdout.splitlines()
    assert "a\\nb.parquet" in lines[0] and "x\\u001b[2J\\ny" in lines[4]
    assert len(lines) == 5 and max(map(len, lines)) < 300
    pq.write_table(pa.table({"episode": [long + "\n"] * 2, "x": [1, None]}), path)
    said = crtr("info", "--data", path, status=2).stderr
    assert said.count("\n") == 1 and "a\\nb.parquet: episode eee" in said and len(said) < 500


STORED = ROOT / "tests/formats/data-runs-2"
THEN = json.loads((STORED / "figures.json").read_text())


@pytest.mark.parametrize("name", THEN)
def test_a_stored_run_keeps_the_rules_that_it_began_with(name, tmp_path):
    then = THEN[name]
    run = shutil.copytree(STORED / "runs" / name, tmp_path / "run")
    data = ["--data", STORED / name]
    now = crtr("info", *data, *then["options"], "--json", status=(0, 2))
    assert now.returncode == 2 or [json.loads(now.stdout)[key] for key in then["read"]] != [
        *then["read"].values()
    ]

    for steps, again in ((6, then["options"]), (8, [])):
        [seen] = objects("info", run, *data)
        assert {key: seen[key] for key in then["read"]} == then["read"]
        [figures] = objects("eval", "--model", run, *data)
        assert (figures["split"], figures["episodes"]) == ("held_out", then["held_out"])
        if steps == 6:
            assert figures["spearman"] == pytest.approx(then["spearman"], abs=1e-4)
        crtr("train", *data, *again, "--out", run, "--resume", "--steps", steps)
        assert {"step": steps - 2, "resumed_from_step": steps - 2} in metrics(run)


def test_a_stored_model_reads_other_data_with_its_own_columns(tmp_path):
    for name, values in (("labelled", 3), ("commented.txt", 2)):
        path = tmp_path / name
        if name == "labelled":
            path.mkdir()
            save_takes(path, lambda x: {"obs/arm": x[:, :2], "obs/success": x[:, 2] > 0})
        else:
            np.savetxt(path, np.c_[NUMBER, FLAT[:, :2]], header="episode x y")
        [seen] = objects("info", STORED / "runs" / name, "--data", path)
        assert (seen["episodes"], seen["values"]) == (4, values)
