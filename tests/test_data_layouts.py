"""Files as the libraries of robot learning write them."""

import json
import shutil

import h5py
import hdf5plugin
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zarr
from command import DATA, crtr
from episodes import (
    ENDS,
    EPISODES,
    FLAT,
    LAST,
    LENGTHS,
    NUMBER,
    STEP,
    info,
    refused,
    table,
)
from lerobot_sets import vectors


def lerobot_table():
    picture = pa.array([{"bytes": b"\xff\xd8\xff", "path": "a.png"}] * len(FLAT))
    return pa.table(
        {
            "observation.images.top": picture,
            "action": vectors(FLAT[:, :2] * 2),
            "observation.state": vectors(FLAT[:, :2]),
            "observation.environment_state": FLAT[:, 2],
            "timestamp": (STEP / 30).astype(np.float32),
            "frame_index": STEP,
            "episode_index": NUMBER + 5,
            "index": np.arange(len(FLAT)) + 100,
            "task_index": STEP // 10,
            "next.success": LAST & (NUMBER != 1),
        }
    )


@pytest.mark.parametrize(("version", "cuts"), [("v2.1", ENDS), ("v3.0", ENDS[1::2])])
def test_lerobot(reader, tmp_path, version, cuts):
    (tmp_path / "meta").mkdir()
    (tmp_path / "data/chunk-000").mkdir(parents=True)
    features = {"observation.images.wrist": {"dtype": "video"}}
    about = {"codebase_version": version, "total_frames": len(FLAT), "features": features}
    (tmp_path / "meta/info.json").write_text(json.dumps(about))
    pq.write_table(pa.table({"task": ["lift"]}), tmp_path / "meta/tasks.parquet")
    for first, end in zip([0, *cuts], cuts, strict=False):
        pq.write_table(
            lerobot_table()[first:end], tmp_path / f"data/chunk-000/file-{first}.parquet"
        )
    found = reader.check(tmp_path)
    assert found["formats"] == [f"LeRobot {version}"]
    assert (found["successes"], found["failures"]) == (3, 1)
    assert found["left_out"]["observation.images.wrist"] == "video"
    assert "images" in found["left_out"]["observation.images.top/bytes"]
    assert reader.ids(tmp_path) == ["5", "6", "7", "8"]

    (tmp_path / "data/chunk-000/file-0.parquet").unlink()
    assert f"lists {len(FLAT)}, so files are missing; say --assume whole" in refused(tmp_path)
    out = tmp_path / "sarm_progress.parquet"
    crtr(
        "progress",
        "--model",
        reader.folder,
        "--data",
        tmp_path,
        "--assume",
        "whole",
        "--out",
        out,
        "--lerobot",
    )
    written, names = pq.read_table(out), ["index", "episode_index", "frame_index"]
    assert written.select(names).equals(lerobot_table()[cuts[0] :].select(names))
    assert written["progress_sparse"] == written["progress"]


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd", "gzip"])
def test_parquet_in_any_order_and_of_any_types(reader, tmp_path, compression):
    columns = {
        "Episode": pa.array([f"run {number}" for number in NUMBER]).dictionary_encode(),
        "recorded": pa.array(STEP * 10**6, pa.timestamp("ns")),
        "note": ["ok"] * len(FLAT),
        "pose": [{"x": row[0], "rest": [[row[1]], [row[2]]]} for row in FLAT.tolist()],
    }
    rows = pa.table(columns).take(np.random.default_rng(0).permutation(len(FLAT)))
    pq.write_table(rows, tmp_path / "x", row_group_size=7, compression=compression)
    assert reader.check(tmp_path / "x", any_order=True)["order"] == ["sorted by recorded"]


def test_parquet_split_in_the_middle_of_episodes(reader, tmp_path):
    for first in range(0, len(FLAT), 33):
        pq.write_table(lerobot_table()[first : first + 33], tmp_path / f"train-{first}.parquet")
    reader.check(tmp_path)


def test_faults_in_parquet_are_named(tmp_path):
    def fault(state):
        pq.write_table(pa.table({"episode": [7, 7, 7], "state": state}), tmp_path / "x")
        return refused(tmp_path / "x")

    assert "episode 7, step 1, column 0 is NaN" in fault([1.0, None, 2.0])
    assert "state has 1 values in row 2, and 2 in the first" in fault([[1, 2], [3, 4], [5]])
    (tmp_path / "x").write_bytes((tmp_path / "x").read_bytes()[:-9])
    assert "x: Arrow says" in refused(tmp_path / "x")
    (tmp_path / "x").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
    assert "git lfs pull" in refused(tmp_path / "x")


def test_minari_in_arrow(reader, tmp_path):
    for number, episode in zip([0, 2, 10, 11], EPISODES, strict=True):
        folder = tmp_path / f"data/{number}"
        folder.mkdir(parents=True)
        (folder / "metadata.json").write_text("{}")
        members = [pa.array(["go"] * len(episode)), vectors(episode)]
        observations = pa.StructArray.from_arrays(members, ["mission", "state"])
        # The last observation follows the step that ends the episode.
        ends = np.arange(len(episode)) == len(episode) - 2
        rows = pa.table({"observations": observations, "terminations": ends, "actions": ends * 1})
        with pa.ipc.new_file(folder / "part-0.arrow", rows.schema) as file:
            file.write_table(rows, 8)
    (tmp_path / "data/metadata.json").write_text("{}")
    assert reader.check(tmp_path)["left_out"]["observations/mission"] == "text"
    assert reader.ids(tmp_path) == ["0", "2", "10", "11"]


def grouped(path, name, arrays, **options):
    with h5py.File(path, "w", **options) as file:
        for number, episode in zip([0, 2, 10, 11], EPISODES, strict=True):
            for key, array in arrays(episode).items():
                file[f"{name.format(number)}/{key}"] = array
    return path


def test_robomimic(reader, tmp_path):
    def arrays(x):
        seen = {"obs/a": x[:, :1], "obs/b": x[:, 1:], "obs/image": np.zeros((len(x), 20, 20, 3))}
        return seen | {"next_obs/a": x[:, :1] + 1, "states": -x, "dones": np.arange(len(x)) > 15}

    path = grouped(tmp_path / "x.hdf5", "data/demo_{}", arrays)
    assert "images" in reader.check(path)["left_out"]["obs/image"]
    assert reader.ids(path) == ["demo_0", "demo_2", "demo_10", "demo_11"]
    assert info(path, "--keys", "a,states[1:]")["values"] == 3
    assert "obs/image: images" in refused(path, "--keys", "image")
    assert "unknown array 'c'" in refused(path, "--keys", "c")


def test_maniskill_without_observations(reader, tmp_path):
    def arrays(x):
        success = np.arange(len(x) - 1) > 20
        return {"env_states/actors/cube": x, "actions": x[1:], "success": success}

    found = reader.check(grouped(tmp_path / "x.h5", "traj_{}", arrays))
    assert (found["successes"], found["failures"]) == (2, 2)


def test_robosuites_states_begin_with_the_time(reader, tmp_path):
    def arrays(x):
        return {"states": np.c_[np.arange(len(x)) * 0.05, x]}

    path = grouped(tmp_path / "x", "data/demo_{}", arrays, userblock_size=512)
    assert reader.check(path)["left_out"] == {"states[0]": "only counts time"}
    assert info(path, "--keys", "states,states[0]")["values"] == 4


def test_minari_with_images_and_text(reader, tmp_path):
    def arrays(x):
        jpeg = np.resize(np.array([255, 216, 255], np.uint8), (len(x), 600))
        text = np.array(["go"] * len(x), h5py.string_dtype())
        return {"observations/pixels": jpeg, "observations/mission": text, "observations/state": x}

    reader.check(grouped(tmp_path / "main_data.hdf5", "episode_{}", arrays))


@pytest.mark.parametrize(
    "packing",
    [
        {"compression": "lzf", "shuffle": True},
        hdf5plugin.Blosc(),
        hdf5plugin.Zstd(),
        hdf5plugin.BZip2(),
    ],
    ids=["lzf", "blosc", "zstd", "bzip2"],
)
def test_hdf5_filters(reader, tmp_path, packing, request):
    # A chunk that does not shrink is stored as it is, so zeros follow the data.
    with h5py.File(tmp_path / "x", "w") as file:
        file.create_dataset(
            "observations", data=FLAT, maxshape=(None, 3), chunks=(900, 3), **packing
        )
        file["terminals"] = LAST
    if "bzip2" in request.node.name:
        assert "filter 307 (bzip2" in refused(tmp_path / "x")
    else:
        reader.check(tmp_path / "x")


def test_a_virtual_array_needs_its_source(reader, tmp_path):
    with h5py.File(tmp_path / "source.h5", "w") as file:
        file["steps"] = FLAT
    layout = h5py.VirtualLayout(FLAT.shape, FLAT.dtype)
    layout[:] = h5py.VirtualSource("source.h5", "steps", FLAT.shape)
    with h5py.File(tmp_path / "x.h5", "w") as file:
        file.create_virtual_dataset("observations", layout)
        file["terminals"] = LAST
    reader.check(tmp_path / "x.h5")
    (tmp_path / "source.h5").unlink()
    assert "source.h5 is missing" in refused(tmp_path / "x.h5")


@pytest.mark.parametrize(
    ("version", "options"),
    [
        (2, {}),
        (2, {"compressors": {"id": "blosc"}, "order": "F", "dtype": ">f8"}),
        (
            2,
            {"compressors": {"id": "zlib"}, "chunk_key_encoding": {"name": "v2", "separator": "/"}},
        ),
        (3, {}),
        (3, {"filters": [zarr.codecs.TransposeCodec(order=(1, 0))]}),
        (3, {"filters": [zarr.codecs.TransposeCodec(order=(1, 0))], "shards": (32, 4)}),
        (3, {"compressors": [zarr.codecs.GzipCodec(), zarr.codecs.Crc32cCodec()]}),
        (3, {"shards": (32, 4), "compressors": zarr.codecs.BloscCodec()}),
    ],
)
def test_zarr(reader, tmp_path, version, options):
    store = tmp_path / "x.zarr"
    root = zarr.open_group(store, mode="w", zarr_format=version)
    root.create_array("data/state", shape=FLAT.shape, chunks=(16, 2), **{"dtype": "f4"} | options)
    root["data/state"][:] = FLAT
    root.create_array("data/img", shape=(len(FLAT), 96, 96, 3), dtype="u1")
    root.create_array("meta/episode_ends", data=ENDS)
    reader.check(store)
    reader.check(shutil.make_archive(store, "zip", tmp_path, "x.zarr"))

    chunk = min(path for path in (store / "data/state").rglob("*0") if path.is_file())
    chunk.write_bytes(chunk.read_bytes()[:-5])
    assert "chunk 0.0 of data/state" in refused(store)
    chunk.unlink()
    assert "chunk 0.0 of data/state: its file is missing" in refused(store)


def save_aloha(path, episode):
    with h5py.File(path.with_suffix(".hdf5"), "w") as file:
        file["observations/qpos"], file["action"] = episode, episode
        file["observations/images/top"] = np.zeros((len(episode), 3000), np.uint8)
        file.attrs["success"] = len(episode) > 20


def save_arrays(path, episode):
    path.mkdir()
    np.save(path / "obs.npy", episode)
    np.save(path / "actions.npy", -episode)


@pytest.mark.parametrize(
    "save",
    [
        np.save,
        save_aloha,
        save_arrays,
        lambda path, x: np.savez(path, obs=x, done=np.arange(len(x)) > 17),
        lambda path, x: np.savetxt(path.with_suffix(".csv"), x, delimiter=","),
        lambda path, x: np.savetxt(path.with_suffix(".csv"), x, delimiter=";", header="x;y;z"),
        lambda path, x: np.savetxt(path.with_suffix(".txt"), x, header="by hand today\nx y z"),
        lambda path, x: np.savetxt(path.with_suffix(".dat"), x, delimiter="\t"),
        lambda path, x: np.savetxt(path.with_suffix(".csv" if len(x) > 22 else ".txt"), x),
        lambda path, x: np.savetxt(path.with_suffix(".csv"), x, "left,demo,%.3f,%.3f,%.3f"),
    ],
)
def test_a_file_for_each_episode(reader, tmp_path, save):
    names = ["take_1", "take_2", "take_10", "take_11"]
    for name, episode in zip(names, EPISODES, strict=True):
        save(tmp_path / name, episode)
    (tmp_path / "notes.md").write_text("Recorded on Monday.")
    (tmp_path / "README.txt").write_text("We made 4 takes\nat 30 steps a second\nin 2 days.\n")
    reader.check(tmp_path)
    assert reader.ids(tmp_path) == names


def test_several_paths(reader, tmp_path):
    np.savez(tmp_path / "a.npz", obs=FLAT[: ENDS[1]], lens=LENGTHS[:2])
    (tmp_path / "b.csv").write_text(table("episode,x,y,z", "{e},{x},{y},{z}", slice(ENDS[1], None)))
    reader.check(tmp_path / "a.npz", "--data", tmp_path / "b.csv")
    shutil.copy(tmp_path / "b.csv", tmp_path / "c.csv")
    both = [tmp_path / "b.csv", "--data", tmp_path / "c.csv"]
    assert reader.ids(*both) == ["b/2", "b/3", "c/2", "c/3"]
    (tmp_path / "c.csv").write_text(table("episode,x,y,w", "{e},{x},{y},{z}"))
    assert "c.csv: it lacks what the first file has" in refused(*both)
    np.save(tmp_path / "d.npy", FLAT[:, :2])
    assert "has 2 values a step" in refused(tmp_path / "b.csv", "--data", tmp_path / "d.npy")


@pytest.mark.skipif(not DATA.exists(), reason=f"{DATA} is absent")
def test_public_files_agree_with_each_other(tmp_path):
    robots = DATA / "robots"
    sizes = {
        "lerobot-v21-g1": (100, 35965, 26),
        "pusht": (206, 25650, 5),
        "robosuite-lift.hdf5": (3, 1384, 31),
    }
    for name, size in sizes.items():
        found = info(robots / name)
        assert (found["episodes"], found["steps"], found["values"], found["warnings"]) == (
            *size,
            [],
        )
    source = robots / "metaworld/pick-place-v3.npz"
    crtr("train", "--data", source, "--learner", "random", "--out", tmp_path)
    tables = [
        crtr("embed", "--model", tmp_path, "--data", path, "--out", "-").stdout
        for path in (source, robots / "minari/pick-arrow-v0", robots / "minari/pick-hdf5-v0")
    ]
    assert tables[0].startswith(tables[1]) and tables[1] == tables[2]
