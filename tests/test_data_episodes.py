"""Episodes come out whole and apart, whatever was done to them on the way into their files."""

import shutil
import zipfile

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zarr
from episodes import (
    ENDS,
    EPISODES,
    FLAT,
    LAST,
    LENGTHS,
    NUMBER,
    REACHES,
    STEP,
    info,
    npz,
    padded,
    refused,
    table,
)
from lerobot_sets import save_lerobot

RNG = np.random.default_rng(2)


def walks(*shape):
    return np.random.default_rng(3).normal(size=shape).cumsum(1)


@pytest.mark.parametrize("fill", [0, -1, -999, np.nan])
def test_padding_with_no_lengths(reader, tmp_path, fill):
    np.save(tmp_path / "x.npy", padded(fill))
    reader.check(tmp_path / "x.npy")
    if not np.isnan(fill):
        assert info(tmp_path / "x.npy", "--assume", "no-padding,no-resets")["steps"] == 120


def test_padding_in_other_forms(reader, tmp_path):
    in_front = np.stack([np.pad(each, ((32 - len(each), 0), (0, 0))) for each in EPISODES])
    reader.check(npz(tmp_path, obs=in_front))
    reader.check(npz(tmp_path, obs=padded().reshape(-1, 3), episode=np.arange(120) // 30))
    held = [np.pad(each, ((0, 32 - len(each)), (0, 0)), "edge") for each in REACHES]
    assert reader.embedded(npz(tmp_path, obs=held)) == reader.sees(REACHES)
    # A replay buffer that was saved before it was full.
    buffer = npz(tmp_path, obs=np.pad(FLAT, ((0, 50), (0, 0))), dones=np.pad(LAST, (0, 50)))
    reader.check(buffer, warns="1 episode with nothing but padding")
    gap = padded(np.nan)
    gap[1, 4] = np.nan
    assert "episode 1, step 4, column 0 is NaN" in refused(npz(tmp_path, obs=gap))


def test_rest_is_no_padding(tmp_path):
    away = np.maximum(0, RNG.integers(8, 16, (6, 1, 2)) - np.arange(20)[:, None])
    assert info(npz(tmp_path, obs=away))["steps"] == 120
    moving = np.sin(np.arange(60) / 6 + RNG.uniform(0, 6, (12, 1))) > 0
    waits = (RNG.normal(size=(12, 60, 3)) * moving[..., None]).cumsum(1)
    assert info(npz(tmp_path, obs=waits))["steps"] == 720
    arrives = np.minimum(np.arange(40)[:, None] / RNG.integers(15, 35, (8, 1, 1)), 1)
    assert info(npz(tmp_path, obs=arrives * RNG.normal(size=(8, 1, 3))))["steps"] == 320


def test_a_flag_that_stays_set(reader, tmp_path):
    reader.check(npz(tmp_path, obs=FLAT, dones=LAST | (STEP > 18)))


def test_resets_that_the_flags_miss(reader, tmp_path):
    for flags in (LAST & (NUMBER != 1), LAST & False):
        path = npz(tmp_path, obs=np.concatenate(REACHES), terminals=flags)
        assert reader.embedded(path) == reader.sees(REACHES)
        assert info(path)["warnings"] == []
    assert reader.ids(path) == ["0", "0#2", "0#3", "0#4"]
    assert info(path, "--assume", "no-resets")["episodes"] == 1
    # Each episode may also start anywhere.
    far_apart = FLAT + 30 * (NUMBER[:, None] % 2)
    assert info(npz(tmp_path, obs=far_apart, dones=LAST & (NUMBER != 1)))["episodes"] == 4


def test_resets_inside_an_episode_with_an_id(reader, tmp_path):
    path = npz(tmp_path, obs=np.concatenate(REACHES), episode=NUMBER // 2)
    assert "step 20 of episode 0" in refused(path) and "--assume resets" in refused(path)
    assert reader.embedded(path, "--assume", "resets") == reader.sees(REACHES)
    assert info(path, "--assume", "no-resets")["episodes"] == 2
    # One that is only judged may have failed in just that way.
    assert reader.ids(path) == ["0", "1"]


def test_a_last_step_that_is_the_next_start(reader, tmp_path):
    stray = [np.r_[each, REACHES[0][:1]] for each in REACHES]
    path = npz(tmp_path, obs=np.concatenate(stray), lens=np.add(LENGTHS, 1))
    assert reader.embedded(path) == reader.sees(REACHES)


def test_other_jumps_cut_nothing(tmp_path):
    def found(values):
        seen = info(npz(tmp_path, obs=np.concatenate(values), dones=np.arange(360) % 60 == 59))
        return seen["episodes"], len(seen["warnings"])

    turn = np.linspace(0, 1.2, 60)[:, None] + walks(6, 60, 1) / 50
    quaternion = np.concatenate([np.cos(turn), np.sin(turn) * [0.6, 0.64, 0.48]], axis=2)
    quaternion[:, 20:40] *= -1
    assert found(quaternion) == (6, 0)
    assert found((turn + walks(6, 60, 3) / 20 + 2.5 + np.pi) % (2 * np.pi) - np.pi) == (6, 0)
    assert found(np.eye(40)[np.abs(walks(6, 60, 1)[..., 0] / 2).astype(int)])[0] == 6
    lost = walks(6, 60, 3) + 100
    lost[2, 20:35] = 0
    assert found(lost) == (6, 1)


@pytest.mark.parametrize("shape", [(30, 50, 4), (200, 12, 2), (8, 300, 1), (12, 10, 40)])
@pytest.mark.parametrize("drift", [0, 0.5])
def test_random_walks_are_left_alone(tmp_path, shape, drift):
    steps = walks(*shape) + drift * np.arange(shape[1])[:, None]
    ends = np.arange(shape[0] * shape[1]) % shape[1] == shape[1] - 1
    for arrays in ({"obs": steps}, {"obs": np.concatenate(steps), "dones": ends}):
        found = info(npz(tmp_path, **arrays))
        assert (found["episodes"], found["shortest"], found["values"]) == shape
        assert found["warnings"] == []


def test_time_along_another_axis(reader, tmp_path):
    block = walks(6, 40, 3).astype(np.float32)
    for axes, order in (("steps,envs", (1, 0, 2)), ("episodes,values,steps", (0, 2, 1))):
        moved = block + (30 * np.arange(3, dtype=np.float32) if order[0] == 0 else 0)
        path = npz(tmp_path, obs=moved.transpose(order))
        assert f"--axes {axes}" in refused(path)
        assert reader.embedded(path, "--axes", axes) == reader.sees(moved)
    # Episodes that hardly differ are still episodes.
    alike = np.sin(np.arange(40)[:, None] / [5, 7, 9]) + RNG.normal(0, 0.001, (20, 40, 3))
    assert info(npz(tmp_path, obs=alike))["episodes"] == 20


@pytest.mark.parametrize(
    "marks",
    [
        {"episode": NUMBER, "time": STEP / 10},
        {"episode": NUMBER, "sim_time": np.arange(97) / 10},
        {"episode": NUMBER},
        {"step": STEP},
        {"time": STEP / 10},
        {"done": LAST},
    ],
    ids="+".join,
)
def test_an_episode_goes_on_in_the_next_file(reader, tmp_path, marks):
    rows = pa.table(marks | dict(zip("xyz", FLAT.T, strict=True)))
    for first, end in [(0, 33), (33, 40), (40, 60), (60, 97)]:
        pq.write_table(rows[first:end], tmp_path / f"part-{first}.parquet")
    reader.check(tmp_path)


def test_rows_dealt_out_to_files(reader, tmp_path):
    for number, rows in enumerate(np.array_split(RNG.permutation(len(FLAT)), 3)):
        text = table("episode,time,x,y,z", "{e},{t}.5,{x},{y},{z}", rows)
        (tmp_path / f"part-{number}.csv").write_text(text)
    reader.check(tmp_path, any_order=True)


@pytest.mark.parametrize("time", ["{t}", "{i}", "0"])
def test_files_that_each_call_their_episode_0(reader, tmp_path, time):
    for number in range(4):
        text = table("episode,time,x,y,z", "0," + time + ",{x},{y},{z}", number == NUMBER)
        (tmp_path / f"take{number}.csv").write_text(text)
    reader.check(tmp_path)
    assert reader.ids(tmp_path) == [f"take{number}/0" for number in range(4)]


def test_ids_stay_when_files_are_added(reader, tmp_path):
    for name in "bd":
        np.savez(tmp_path / name, obs=FLAT + ord(name), dones=LAST)
    before = reader.ids(tmp_path)
    np.savez(tmp_path / "a", obs=FLAT, dones=LAST)
    assert reader.ids(tmp_path)[4:] == before == [f"{name}/{i}" for name in "bd" for i in range(4)]
    sets = [save_lerobot(tmp_path / name) for name in ("first", "second")]
    assert reader.ids(sets[0], "--data", sets[1])[3:5] == ["first/3", "second/0"]


def test_a_copy_in_the_folder_counts_once(reader, tmp_path):
    for name in ("x.csv", "x (1).csv"):
        (tmp_path / name).write_text(table("episode,x,y,z", "{e},{x},{y},{z}"))
    reader.check(tmp_path, warns="4 episodes that the folder holds twice")


def test_what_lerobot_leaves_over(reader, tmp_path):
    data = save_lerobot(tmp_path) / "data/chunk-000"
    old = pq.read_table(data / "file-000.parquet")[5:30]
    pq.write_table(old, data / "episode_000000.parquet")
    reader.check(tmp_path, warns="1 left-over file")
    pq.write_table(old, data / "file-001.parquet")
    assert "files may be left over" in refused(tmp_path)
    (tmp_path / "meta/episodes").mkdir()
    listing = {"length": LENGTHS, "data/chunk_index": [0] * 4, "data/file_index": [0] * 4}
    pq.write_table(pa.table(listing), tmp_path / "meta/episodes/file-000.parquet")
    reader.check(tmp_path, warns="2 left-over files")


@pytest.mark.parametrize("number", [0, 5, 20])
def test_an_episode_that_was_stopped_at_once(reader, tmp_path, number):
    with h5py.File(tmp_path / "x.hdf5", "w") as file:
        for own, episode in zip([1, 2, 10, 11], EPISODES, strict=True):
            file[f"data/demo_{own}/obs/arm"] = episode
            file[f"data/demo_{own}/obs/unplugged"] = np.zeros(0)
        file[f"data/demo_{number}/initial_state/arm"] = FLAT[:1]
    reader.check(tmp_path / "x.hdf5", warns=f"demo_{number} of")
    with h5py.File(tmp_path / "x.hdf5", "a") as file:
        file[f"data/demo_{number}/actions"] = FLAT
    assert f"x.hdf5: demo_{number}: " in refused(tmp_path / "x.hdf5")
    with h5py.File(tmp_path / "x.hdf5", "a") as file:
        file[f"data/demo_{number}/obs/arm"] = FLAT[:0]
    assert f"x.hdf5: demo_{number}: obs/arm: empty" in refused(tmp_path / "x.hdf5")


def test_files_with_no_steps(reader, tmp_path):
    for number, episode in enumerate(EPISODES):
        np.savetxt(tmp_path / f"{number}.csv", episode, delimiter=",", header="x,y,z")
    for text in ("", "x,y,z\n"):
        (tmp_path / "2a.csv").write_text(text)
        reader.check(tmp_path, warns="2a.csv, which holds no steps")


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_what_was_appended_counts(reader, tmp_path):
    with zarr.storage.ZipStore(tmp_path / "x.zip", mode="w") as store:
        root = zarr.open_group(store, mode="w", zarr_format=2)
        steps = root.create_array("data/state", data=EPISODES[0], chunks=(16, 3))
        ends = root.create_array("meta/episode_ends", data=ENDS[:1], chunks=(9,))
        for episode, end in zip(EPISODES[1:], ENDS[1:], strict=True):
            steps.append(episode)
            ends.append([end])
    reader.check(tmp_path / "x.zip")

    path = npz(tmp_path, obs=FLAT * 2, dones=LAST)
    with zipfile.ZipFile(path, "a") as archive, archive.open("obs.npy", "w") as entry:
        np.save(entry, FLAT)
    reader.check(path)

    with (tmp_path / "x.npy").open("wb") as file:
        for episode in EPISODES:
            np.save(file, episode)
    reader.check(tmp_path / "x.npy")
    with (tmp_path / "x.npy").open("wb") as file:
        np.save(file, padded())
        np.save(file, LENGTHS)
    assert "2 arrays one after another" in refused(tmp_path / "x.npy")
    reader.check(tmp_path / "x.npy", "--assume", "whole")
    np.save(tmp_path / "x.npy", padded()[:3])
    with (tmp_path / "x.npy").open("ab") as file:
        file.write(padded()[3].tobytes())
    assert "360 bytes follow the last array" in refused(tmp_path / "x.npy")


@pytest.mark.parametrize(("version", "fill"), [(2, None), (2, 0), (3, 0)])
def test_chunks_that_are_left_out_or_lost(reader, tmp_path, version, fill):
    root = zarr.open_group(tmp_path / "x.zarr", mode="w", zarr_format=version)
    root.create_array("observations", data=FLAT, chunks=(16, 3), fill_value=fill)
    for name, flags in (("terminals", LAST.astype(np.float32)), ("timeouts", LAST & False)):
        root.create_array(name, data=flags, chunks=(8,), fill_value=fill)
    reader.check(tmp_path / "x.zarr")
    lost = tmp_path / "x.zarr/observations" / ("2.0" if version == 2 else "c/2")
    shutil.rmtree(lost) if lost.is_dir() else lost.unlink()
    assert "chunk 2.0 of observations: its file is missing" in refused(tmp_path / "x.zarr")
    assert info(tmp_path / "x.zarr", "--assume", "whole,no-padding,no-resets")["steps"] == 97


def test_rows_of_hdf5_that_were_never_written(tmp_path):
    with h5py.File(tmp_path / "x.h5", "w") as file:
        steps = file.create_dataset("observations", FLAT.shape, "f4", chunks=(8, 3))
        steps[:48], steps[56:], file["terminals"] = FLAT[:48], FLAT[56:], LAST
    assert "rows from 48 on were never written" in refused(tmp_path / "x.h5")


def test_parts_of_one_robot_in_turn(reader, tmp_path):
    rows = [
        f"{e},{t / 10 + i / 1000},{joint},{step[i]}"
        for e, t, step in zip(NUMBER, STEP, FLAT, strict=True)
        for i, joint in enumerate(["a", "b", "c"])
    ]
    path = tmp_path / "x.csv"
    path.write_text("\n".join(["episode,time,joint,position", *rows]))
    assert info(path)["features"] == ["position/a", "position/b", "position/c"]
    own = type(reader)(tmp_path / "run", path)
    assert own.expected == own.embedded(npz(tmp_path, obs=FLAT, dones=LAST))

    path.write_text(path.read_text().replace(",b,", ",B,", 1))
    assert "x.csv:3: no other row has the joint 'B'" in refused(path)

    path.write_text("\n".join(["episode,time,who,position", *rows]))
    assert "x.csv:4: the rows come from several sources in turn, as who shows" in refused(path)
    assert own.embedded(path, "--assume", "one-state") == own.expected
    assert info(path, "--episode-column", "episode,who")["episodes"] == 12
    assert info(path, "--time-column", "none")["steps"] == 3 * len(FLAT)


def test_environments_in_turn_with_no_column(tmp_path):
    woven = (walks(4, 100, 3) + RNG.normal(0, 20, (4, 1, 3))).transpose(1, 0, 2).reshape(-1, 3)
    path = npz(tmp_path, obs=woven, dones=np.zeros(400), which=np.arange(400) % 4)
    assert "4 sources in turn" in refused(path)
    assert info(path, "--episode-column", "which")["episodes"] == 4
    circle = np.sin(np.arange(400)[:, None] * np.pi / 8 + [0, 1, 2]) + RNG.normal(0, 0.01, (400, 3))
    assert info(npz(tmp_path, obs=circle, dones=np.zeros(400)))["episodes"] == 1
