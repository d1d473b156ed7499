"""Arms that end where they began, and the labels and lists of daily work."""

import json

import numpy as np
import pytest
from command import DATA, crtr, objects, refusal, settings
from lerobot_sets import save_lerobot
from reaching import fetch, reach, save
from test_progress import SHORT, steps_of

RNG = np.random.default_rng(0)
JOINTS = ["pan", "lift", "roll", "gripper"]
FETCHES = [fetch(RNG) for _ in range(40)]
NEW = [fetch(RNG) for _ in range(20)]
QUICK = ["--steps", 20, "--threads", 1, *settings(width=16, bf16="off")]


def there_and_back(episode, share):
    there = episode[: int(share * len(episode))]
    return np.r_[there, np.repeat(there[::-2], 3, axis=0)]


def judged(run, episodes, folder):
    return objects("progress", "--model", run, "--data", save(folder / "x.npz", episodes))


def successes(run, episodes, folder):
    return [each["success"] >= 0.5 for each in judged(run, episodes, folder)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetch")
    data = save_lerobot(folder / "set", FETCHES, JOINTS)
    crtr("train", "--data", data, "--out", folder / "run", *SHORT)
    return folder / "run"


def test_progress_runs_from_home_to_home(run, tmp_path):
    for episode, rows in zip(NEW, steps_of(run, NEW, tmp_path), strict=True):
        assert rows["progress"][0] < 0.05 and rows["progress"][-1] > 0.85
        assert np.abs(rows["progress"] - np.linspace(0, 1, len(episode))).max() < 0.25
    assert all(successes(run, NEW, tmp_path))


def test_nothing_but_the_task_succeeds(run, tmp_path):
    still = [x[:1] + RNG.normal(0, 0.003, (900, 4)) for x in NEW[:3]]
    turned = [there_and_back(x, share) for x in NEW for share in (0.25, 0.5, 0.7)]
    others = [x[::-1] for x in NEW] + [x[: len(x) * 2 // 3] for x in NEW]
    assert not any(successes(run, still + turned + others, tmp_path))
    assert max(rows["progress"].max() for rows in steps_of(run, still, tmp_path)) < 0.05


def test_a_verdict_names_the_joint_and_the_moment(run, tmp_path):
    swerves = NEW[0].copy()
    swerves[35:46, 1] += 9 * np.sin(np.linspace(0, np.pi, 11))
    stops = NEW[1][: np.argmax(NEW[1][:, 0] > 1.7)]
    first, second = judged(run, [swerves, stops], tmp_path)
    assert (first["moment"], first["feature"]) == (40, "observation.state[lift]")
    assert any(each.endswith("at step 40, in observation.state[lift]") for each in first["doubts"])
    assert second["moment"] > len(stops) - 8 and "% of the way" in second["doubts"][0]


def test_success_does_not_depend_on_the_length_of_training(run, tmp_path):
    crtr("train", "--data", run.parent / "set", "--out", tmp_path / "run", *QUICK)
    episodes = [*NEW, *(x[: len(x) * 4 // 5] for x in NEW)]
    long, short = (judged(each, episodes, tmp_path) for each in (run, tmp_path / "run"))
    assert [each["success"] for each in long] == [each["success"] for each in short]


def test_tasks_are_told_apart_by_their_way(tmp_path):
    mirrored = [x * [-1, 1, 1, 1] for x in FETCHES[20:]]
    tasks = ["to the right"] * 20 + ["to the left"] * 20
    data = save_lerobot(tmp_path / "set", FETCHES[:20] + mirrored, JOINTS, tasks)
    crtr("train", "--data", data, "--out", tmp_path / "run", *QUICK)
    command = ["progress", "--model", tmp_path / "run", "--data", data]
    assert all(each["success"] >= 0.5 for each in objects(*command))
    as_one = objects(*command, "--task", "to the left")
    assert [each["success"] >= 0.5 for each in as_one] == [each == tasks[-1] for each in tasks]


def test_keep_writes_lerobots_list(run, tmp_path):
    data = save_lerobot(tmp_path / "set", [NEW[0], NEW[1][::-1], NEW[2]], JOINTS)
    command = ["progress", "--model", run, "--data", data, "--keep"]
    for _ in range(2):
        crtr(*command, tmp_path / "keep.json")
        assert (tmp_path / "keep.json").read_text() == "[0,2]\n"
    assert json.loads(crtr(*command, "-").stdout) == [0, 2]
    assert "not a list of episodes" in refusal(*command, data / "meta/info.json")


def test_a_label_also_counts_for_episodes_of_its_kind(tmp_path):
    rng = np.random.default_rng(1)
    episodes = [reach(rng) for _ in range(40)]
    # Some end beside the target, and others look right but for the value that tells them apart.
    beside, odd = [3, 11, 19, 27], [5, 13, 21, 29]
    for number in beside:
        episodes[number][:, 1] += np.linspace(0, 0.8, len(episodes[number]))
    for number in odd:
        episodes[number][:, 4] = 12
    data = ["--data", save(tmp_path / "x.npz", episodes)]

    def failures(*labels):
        crtr("train", *data, "--out", tmp_path / "run", "--overwrite", *QUICK, *labels)
        verdicts = objects("progress", "--model", tmp_path / "run", *data)
        return [i for i, each in enumerate(verdicts) if each["success"] < 0.5]

    assert failures() == beside
    assert failures("--good", "3", "--bad", "5,0") == [0, *odd]
    assert not {0, 3, 5} & set(objects("info", tmp_path / "run")[0]["data"]["held_out"])

    resume = ["train", *data, "--out", tmp_path / "run", "--resume", "--steps", 30]
    crtr(*resume)
    assert objects("progress", "--model", tmp_path / "run", *data)[0]["doubts"] == [
        "was labelled bad"
    ]
    assert "labels" in refusal(*resume, "--bad", "7")
    other = ["train", *data, "--out", tmp_path / "other", *QUICK]
    assert "no episode '40'" in refusal(*other, "--bad", "40")
    assert "both good and bad" in refusal(*other, "--good", "1,2", "--bad", "2")


@pytest.mark.skipif(not DATA.exists(), reason="the public data is absent")
@pytest.mark.parametrize(("name", "backwards"), [("piper", []), ("lerobot-v21-g1", [2, 8, 15, 19])])
def test_real_arms(name, backwards, tmp_path):
    data = ["--data", DATA / "robots" / name]
    crtr("train", *data, "--out", tmp_path, *QUICK)
    verdicts = objects("progress", "--model", tmp_path, *data)
    failed = {int(each["episode"]) for each in verdicts if each["success"] < 0.5}
    assert set(backwards) <= failed and len(failed) - len(backwards) < len(verdicts) / 20
