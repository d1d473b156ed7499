"""Progress from video. But for one test, a tiny untrained network stands in for the pretrained."""

import base64
import io
import json
import os
import shutil
import sys

import numpy as np
import pytest
import torch
import transformers
from command import crtr as command
from command import objects, refusal
from filming import CODECS, film, read_video, save_v2, save_v3, write_video
from PIL import Image
from test_report import sections, visit

import crtr

RNG = np.random.default_rng(0)
BACKWARDS = 4
FILMS = [film(RNG, number == BACKWARDS) for number in range(24)]
CAMERA = "observation.images.top"
QUICK = {"steps": 150, "width": 32, "threads": 1}

pytestmark = pytest.mark.filterwarnings("ignore:training left out", "ignore:a baseline wins")


def video_of(folder, number):
    return folder / f"videos/chunk-000/{CAMERA}/episode_{number:06}.mp4"


def tiny_network(folder, seed):
    torch.manual_seed(seed)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 56}
    transformers.Dinov2Model(transformers.Dinov2Config(**shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        yield folder / "crtr/video"


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, PyTorch's threads would spend minutes waiting for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def vision(tmp_path_factory):
    return tiny_network(tmp_path_factory.mktemp("vision"), 0)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return save_v2(tmp_path_factory.mktemp("set"), FILMS)


@pytest.fixture(scope="module")
def run(data, vision, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    command("train", "--data", data, "--vision", vision, "--out", folder, "--steps", 150)
    return folder


def test_the_bad_episode_is_found_and_shown(run, data, tmp_path):
    outputs = ["--report", tmp_path / "page.html", "--keep", tmp_path / "keep.json"]
    judged = objects("progress", "--model", run, "--data", data, *outputs)
    assert [i for i, each in enumerate(judged) if each["success"] < 0.5] == [BACKWARDS]
    assert judged[BACKWARDS]["feature"].startswith("top (")
    assert BACKWARDS not in json.loads((tmp_path / "keep.json").read_text())
    [figures] = objects("eval", "--model", run, "--data", data)
    assert figures["split"] == "held_out" and figures["passed_spearman"] > 0.99

    chart = sections(tmp_path / "page.html")[0]["charts"][0]
    assert chart["rows"][0][0] == str(BACKWARDS)
    frames, truth = chart["frames"][str(BACKWARDS)], FILMS[BACKWARDS].astype(int)
    assert [each["step"] for each in frames] == [0, judged[BACKWARDS]["moment"], len(truth) - 1]
    for frame in frames:
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(frame["jpeg"]))))
        assert np.abs(truth - pixels).sum((1, 2, 3)).argmin() == frame["step"]
    seen = visit(tmp_path / "page.html")
    assert seen["drawn"] == seen["images"] == 3 * len(FILMS) and seen["broken"] == 0
    assert {"step", "progress", "0.5"} <= set(seen["labels"])


def test_a_monitor_agrees_with_the_command(run, data):
    text = command("progress", "--model", run, "--data", data, "--out", "-").stdout
    rows = np.genfromtxt(io.StringIO(text), delimiter=",", names=True)
    expected = rows["progress"][rows["episode"] == 7]
    model, frames = crtr.load(run), read_video(video_of(data, 7))
    monitor = model.monitor()
    as_lerobot = [{CAMERA: torch.tensor(each).permute(2, 0, 1) / 255} for each in frames]
    for observations in (frames, as_lerobot):
        np.testing.assert_allclose([*map(monitor.step, observations)], expected, atol=2e-3)
        monitor.reset()
    np.testing.assert_allclose(model.progress(frames), expected, atol=2e-3)
    as_wide_as_a_row = np.resize(frames[0], (2, 1536, 3))
    first = monitor.step(as_wide_as_a_row)
    monitor.reset()
    assert monitor.step(as_wide_as_a_row.transpose(2, 0, 1)) == first
    monitor.reset()
    with pytest.raises(crtr.Error, match="from 0 to 1"):
        monitor.step(frames[0].astype(float))
    with pytest.raises(crtr.Error, match=f"lacks {CAMERA}"):
        monitor.step({"observation.state": [0, 1]})


def test_each_step_gets_its_own_frame_in_every_codec(vision, tmp_path):
    from crtr._video.network import Network

    files = crtr.Files(save_v3(tmp_path, FILMS[:3]), vision=vision)
    episodes, network = crtr.trajectories(files), Network(vision)
    assert [*map(len, episodes)] == [*map(len, FILMS[:3])]
    for place, codec in enumerate(sorted(CODECS)):
        frames = read_video(tmp_path / f"videos/{codec}/chunk-000/file-004.mp4")
        every = np.array([network.embed(each) for each in frames], np.float32)
        found = np.split(np.concatenate(episodes[::-1]), len(CODECS), axis=1)[place]
        nearest = [np.abs(every - row).sum(1).argmin() for row in found]
        ends = np.cumsum([0, *map(len, episodes[::-1])])
        looks = [a + np.arange(b - a) // 2 * 2 for a, b in zip(ends, ends[1:], strict=False)]
        assert nearest == np.concatenate(looks).tolist()
    assert crtr.Files(tmp_path, cameras="mpeg4").info()["features"] == ["mpeg4"]


def test_a_bad_video_costs_its_own_episode(run, data, tmp_path):
    copy = shutil.copytree(data, tmp_path / "set")
    video_of(copy, 1).unlink()
    whole = video_of(copy, 2).read_bytes()
    video_of(copy, 2).write_bytes(whole[: len(whole) * 2 // 3])
    video_of(copy, 3).write_bytes(b"")
    video_of(copy, 5).write_text("version https://git-lfs.github.com/spec/v1\n")
    video_of(copy, 6).write_text(f"ffconcat version 1.0\nfile {video_of(copy, 7).name}\n")
    write_video(video_of(copy, 8), FILMS[8][:40])
    done = command("progress", "--model", run, "--data", copy, "--json")
    assert "left out 6 episodes whose video cannot be read: 1, 2, 3, 5, 6, 8" in done.stderr
    before = objects("progress", "--model", run, "--data", data)
    kept = [each for each in before if int(each["episode"]) not in (1, 2, 3, 5, 6, 8)]
    assert [json.loads(line) for line in done.stdout.splitlines()] == kept
    lost = objects("info", "--data", copy)[0]["lost"]
    assert lost["1"].endswith("episode_000001.mp4 is missing") and "ends at 3.9 s" in lost["8"]


def test_embeddings_are_kept_and_mended(run, data, cache):
    before = objects("progress", "--model", run, "--data", data)
    made = {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    assert objects("progress", "--model", run, "--data", data) == before
    assert {file: file.stat().st_mtime_ns for file in cache.iterdir()} == made
    for file in made:
        file.write_bytes(file.read_bytes()[:200])
    assert objects("progress", "--model", run, "--data", data) == before


def test_a_model_remembers_what_it_read(run, data, tmp_path):
    command(
        "train",
        "--data",
        data,
        "--out",
        shutil.copytree(run, tmp_path / "on"),
        "--resume",
        "--steps",
        160,
    )
    states = crtr.train(data=crtr.Files(data, cameras="none"), out=tmp_path / "states", **QUICK)
    assert states.info["architecture"]["cols"] == 2
    without_python = os.environ | {"CRTR_VIDEO_PYTHON": str(tmp_path / "absent")}
    command("progress", "--model", tmp_path / "states", "--data", data, env=without_python)

    progress = ["progress", "--model", run, "--data"]
    assert "reads no states" in refusal(*progress, data, "--cameras", "none")
    assert "chooses among " + CAMERA in refusal(*progress, data, "--cameras", "wrist")
    assert "other weights" in refusal(
        *progress, data, "--vision", tiny_network(tmp_path / "other", 1)
    )
    renamed = save_v2(tmp_path / "renamed", FILMS[:1], "observation.images.up", with_states=False)
    assert "has no videos of the camera" in refusal(*progress, renamed)
    assert objects(*progress, renamed, "--cameras", "up") == objects(*progress, data)[:1]


def test_two_sets_with_the_same_ids_keep_their_own_videos(run, data, tmp_path):
    for name, number in (("a", 0), ("b", BACKWARDS)):
        save_v2(tmp_path / name, FILMS[number : number + 1])
    judged = objects("progress", "--model", run, "--data", tmp_path)
    assert [(each["episode"], each["success"] > 0.5) for each in judged] == [
        ("a/0", True),
        ("b/0", False),
    ]


def test_the_error_says_what_to_install(data, tmp_path):
    train = ["train", "--data", data, "--out", tmp_path / "run"]
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    for python in (bare, tmp_path / "absent"):
        error = refusal(*train, env=os.environ | {"CRTR_VIDEO_PYTHON": str(python)})
        assert "crtr[video]" in error and "--cameras none" in error
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    assert "hf download" in refusal(*train, env=offline)
    assert "lacks config.json" in refusal(*train, "--vision", tmp_path)


def test_videos_stay_inside_their_set(data, tmp_path):
    about = shutil.copytree(data, tmp_path / "set") / "meta/info.json"
    about.write_text(about.read_text().replace('"videos/', '"videos/../../'))
    assert "leads out of the data set" in refusal("info", "--data", tmp_path / "set")


def test_the_pretrained_network_is_fetched_by_name(tmp_path, monkeypatch):
    # The hub's own cache must outlast this test's.
    monkeypatch.setenv("HF_HUB_CACHE", transformers.utils.hub.constants.HF_HUB_CACHE)
    try:
        [rows] = crtr.trajectories(crtr.Files(save_v2(tmp_path, [FILMS[0][::8]])))
    except crtr.Error as error:
        if "cannot be fetched" not in str(error):
            raise
        pytest.skip("Hugging Face's hub cannot be reached")
    # The picture changes most where the disc has left, and where it has come to.
    change = np.linalg.norm((rows[-1] - rows[0]).reshape(3, 4, 128), axis=2)
    assert set(change.max(0).argsort()[-2:]) == {0, 3} and change[2].max() > change[0].max()
