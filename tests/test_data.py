import pickle

import h5py
import numpy as np
import pytest
from command import DATA, TINY, crtr, metrics, objects, refusal, settings
from safetensors.numpy import load_file

STEPS = np.arange(12, dtype=np.float32).reshape(6, 2) ** 2 / 4


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads a file through `embed`, and returns its episode numbers and its embeddings."""
    folder = tmp_path_factory.mktemp("data")
    np.save(folder / "clean.npy", STEPS.reshape(2, 3, 2))
    crtr("train", "--data", folder / "clean.npy", "--learner", "random", "--out", folder, *TINY)

    def through_embed(path):
        crtr("embed", "--model", folder, "--data", path, "--out", folder / "out.npz")
        with np.load(folder / "out.npz") as out:
            return out["episode"].tolist(), out["embedding"].tolist()

    through_embed.clean = through_embed(folder / "clean.npy")
    through_embed.error = lambda path: refusal("eval", "--model", folder, "--data", path)
    through_embed.notes = lambda path: crtr("eval", "--model", folder, "--data", path).stderr
    assert through_embed.clean[0] == [0, 0, 0, 1, 1, 1]
    return through_embed


def flags(text, dtype=bool):
    return np.array([int(digit) for digit in text], dtype)


def hdf5(path, **arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            file[name] = array
    return path


def test_hdf5_in_narrow_compressed_chunks(read, tmp_path):
    with h5py.File(tmp_path / "x.hdf5", "w") as file:
        file.create_dataset("observations", data=STEPS, chunks=(4, 1), compression="gzip")
        file["timeouts"] = flags("001001")
    assert read(tmp_path / "x.hdf5") == read.clean
    crooked = hdf5(tmp_path / "y.hdf5", observations=STEPS, timeouts=flags("001001").reshape(2, 3))
    assert "not a flag for each step" in read.error(crooked)


@pytest.mark.parametrize("dtype", ["<f2", "<f8", ">f4", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy(read, tmp_path, dtype, order):
    np.save(tmp_path / "x.npy", np.asarray(STEPS.reshape(2, 3, 2), dtype, order))
    assert read(tmp_path / "x.npy") == read.clean


def test_npz(read, tmp_path):
    padded = np.full((3, 5, 2), np.nan)
    padded[0, :3], padded[2, :3] = STEPS[:3], STEPS[3:]
    np.savez_compressed(tmp_path / "padded.npz", demos=padded, lens=[3, 0, 3])
    np.savez(tmp_path / "flat.npz", observations=STEPS, terminals=flags("001001"), actions=STEPS)
    assert read(tmp_path / "padded.npz") == read.clean
    assert read(tmp_path / "flat.npz") == read.clean


@pytest.mark.parametrize(
    ("terminals", "timeouts"),
    [
        (flags("000000"), flags("001001")),
        (flags("001001"), flags("001001")),
        (flags("001000", float), flags("000000", int)),
        (flags("001001").reshape(6, 1), flags("000000")),
    ],
)
def test_d4rl(read, tmp_path, terminals, timeouts):
    path = hdf5(tmp_path / "x.hdf5", observations=STEPS, terminals=terminals, timeouts=timeouts)
    assert read(path) == read.clean
    assert "2 episodes of 2 values a step; length: shortest 3, median 3, longest 3" in read.notes(
        path
    )


def test_one_step_episodes_get_a_warning(read, tmp_path):
    path = hdf5(tmp_path / "x.hdf5", observations=STEPS[:5], terminals=flags("00111"))
    assert "warning: 2 one-step episodes" in read.notes(path)


def test_minari(read, tmp_path):
    (tmp_path / "data").mkdir()
    arrays = {
        "episode_10/observations/a": STEPS[3:, 0],
        "episode_10/observations/b": STEPS[3:, 1:],
        "episode_2/observations": STEPS[:3],
        "episode_2/actions": STEPS[:2],
    }
    hdf5(tmp_path / "data/main_data.hdf5", **arrays)
    assert read(tmp_path) == read.clean


def csv_text(header, row, order=range(6)):
    return header + "".join(
        row.format(i=i, e=i // 3, t=i % 3, x=STEPS[i, 0], y=STEPS[i, 1]) for i in order
    )


@pytest.mark.parametrize(
    "content",
    [
        csv_text("episode,x,y", "\n{e},{x},{y}").encode(),
        csv_text(",Episode ID,time (s),x,y,task\r\n", "{i},e{e},{t},{x},{y},pour\r\n").encode(),
        csv_text("Démo 3\n\nepisode;x;y\n", "{e};{x};{y}\n").replace(".", ",").encode("latin-1"),
        csv_text("x\ty\tepisode\n", '"{x}"\t{y}\t{e}\n\t\t\n').encode("utf-16"),
        csv_text("episode,step,x,y\n", "{e},{t},{x},{y}\n", [1, 3, 0, 5, 2, 4]).encode("utf-8-sig"),
    ],
)
def test_csv(read, tmp_path, content):
    (tmp_path / "x.csv").write_bytes(content)
    assert read(tmp_path / "x.csv") == read.clean


def test_csv_columns_are_matched_by_name(tmp_path):
    def write(header, row):
        (tmp_path / "x.csv").write_text(csv_text(header, row))
        return ["embed", "--model", tmp_path, "--data", tmp_path / "x.csv", "--out", out]

    out = tmp_path / "out.csv"
    embed = write("episode,x,y", "\n{e},{x},{y}")
    crtr("train", "--data", tmp_path / "x.csv", "--learner", "random", "--out", tmp_path, *TINY)
    crtr(*embed)
    expected = out.read_text()
    crtr(*write("Y,extra,episode,x", "\n{y},{i},{e},{x}"))
    assert out.read_text() == expected
    assert "unknown column 'y'" in refusal(*write("episode,x,z", "\n{e},{x},{y}"))


def test_faults_are_named(read, tmp_path):
    def npy(array):
        np.save(tmp_path / "x.npy", array)
        return read.error(tmp_path / "x.npy")

    def raw(content):
        (tmp_path / "x").write_bytes(content)
        return read.error(tmp_path / "x")

    spoiled = STEPS.reshape(2, 3, 2).copy()
    spoiled[1, 2, 0] = np.nan
    assert "x.npy: episode 1, step 2, column 0 is NaN" in npy(spoiled)
    assert "truncated" in raw((tmp_path / "x.npy").read_bytes()[:-1])
    assert "object array" in npy(np.array([STEPS, STEPS[:2]], object))
    assert "images" in npy(np.zeros((2, 3, 8, 8, 3), np.uint8))
    assert "episodes x steps x values" in npy(STEPS)
    assert "reads 2 values a step, not 3" in npy(np.zeros((2, 2, 3)))
    assert "pickle" in raw(pickle.dumps(STEPS))
    assert "x:3: episode a, step 1, column y is 'nan'" in raw(b"episode,x,y\na,1,2\na,1,nan")
    assert "x:2: this row has 2 fields" in raw(b"episode,x,y\na,1")
    assert "ambiguous" in raw(b"episode;x;y\na;1.234;2,5")
    assert "column called episode" in raw(b"x,y\n1,2")
    whole = hdf5(tmp_path / "x.hdf5", observations=STEPS)
    assert "need terminals or timeouts" in read.error(whole)
    assert "cannot read the HDF5 file" in raw(whole.read_bytes()[:-30])


def test_training_standardises_holds_out_and_learns_progress(tmp_path):
    # One feature shows progress; the others only tell episodes apart, on a far larger scale.
    rng = np.random.default_rng(0)
    data = np.repeat(rng.normal(500, 100, (20, 1, 4)), 40, axis=1)
    data += rng.normal(0, 20, data.shape)
    data[:, :, 0], data[:, :, 3] = np.linspace(0, 0.1, 40) ** 2, 7
    np.save(tmp_path / "x.npy", data)
    source = ["--data", tmp_path / "x.npy"]
    short_episodes = settings(discount=0.9, validation_count=4)
    crtr("train", *source, "--steps", 500, "--out", tmp_path, *TINY, *short_episodes)

    held_out = objects("info", tmp_path)[0]["data"]["held_out"]
    seen = np.delete(data, held_out, axis=0).reshape(-1, 4)
    stored = load_file(tmp_path / "model.safetensors")
    np.testing.assert_allclose(stored["input.mean"], seen.mean(0), rtol=1e-4)
    np.testing.assert_allclose(stored["input.scale"], [*1 / seen.std(0)[:3], 0], rtol=1e-4)

    [figures] = objects("eval", "--model", tmp_path, *source)
    assert (figures["split"], figures["episodes"]) == ("held_out", 4)
    assert figures["spearman"] == pytest.approx(metrics(tmp_path)[-1]["spearman"])
    assert figures["spearman"] > 0.9

    crtr("embed", "--model", tmp_path, *source, "--out", tmp_path / "out.csv")
    table = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    assert table.dtype.names[:4] == ("episode", "step", "distance", "e0")
    ranks = table["distance"].reshape(20, 40)[held_out].argsort().argsort()
    expected = np.mean([np.corrcoef(row, -np.arange(40))[0, 1] for row in ranks])
    assert figures["spearman"] == pytest.approx(expected, abs=1e-3)


def test_generated_trajectories_train_a_model_that_solves(tmp_path):
    crtr("generate", "npuzzle:size=3,walk=6", "--count", 20, "--out", tmp_path / "x.npz")
    with np.load(tmp_path / "x.npz") as data:
        assert data["observations"][data["terminals"]].tolist() == [[*range(1, 9), 0]] * 20
    crtr("train", "--data", tmp_path / "x.npz", "--steps", 50, "--out", tmp_path, *TINY)
    [result] = objects("solve", "npuzzle", "--instance", "123456078", "--model", tmp_path)
    assert result["moves"] == "RR"


@pytest.mark.parametrize(
    ("name", "episodes"),
    [("adroit-door-human.hdf5", 25), ("franka-openbox.npy", 9), ("franka-pouring.npy", 9)],
)
def test_public_robot_files_train(name, episodes, tmp_path):
    if not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    done = crtr("train", "--data", DATA / "robots" / name, "--steps", 30, "--out", tmp_path)
    assert f"{episodes} episodes" in done.stderr
    assert metrics(tmp_path)[-1]["spearman"] > 0
