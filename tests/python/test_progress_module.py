import csv
import time

import numpy as np
import pytest
from command import crtr as command
from reaching import fetch, reach

import crtr

RNG = np.random.default_rng(0)
# As a map's coordinates are.
OFFSET = np.array([5_411_234, 0, 5_411_234, 0, 0])
EPISODES = [reach(RNG) + OFFSET for _ in range(30)]


def test_the_module_and_the_command_agree_on_rows_as_the_file_has_them(tmp_path):
    timed = [np.c_[np.arange(len(x)) / 20, x] for x in EPISODES]
    np.savez(
        tmp_path / "x.npz",
        a=np.concatenate(timed),
        b=np.ones((9, 9)),
        cuts=np.cumsum([*map(len, timed)]),
    )
    files = crtr.Files(tmp_path / "x.npz", keys="a", episode_column=["cuts"])
    assert files.info()["values"] == 5
    with pytest.warns(RuntimeWarning, match=r"a\[0\] only counts time"):
        model = crtr.train(data=files, steps=300, width=32, threads=1, out=tmp_path / "run")
        np.testing.assert_allclose(crtr.trajectories(files)[3], EPISODES[3], rtol=0, atol=1e-5)
    text = command(
        "progress", "--model", tmp_path / "run", "--data", tmp_path / "x.npz", "--out", "-"
    ).stdout
    expected = [
        float(row["progress"]) for row in csv.DictReader(text.splitlines()) if row["episode"] == "3"
    ]
    for rows in (timed[3], EPISODES[3]):
        np.testing.assert_allclose(model.progress(rows), expected, atol=1e-6)
    assert crtr.evaluate(model, data=EPISODES)["split"] == "held_out"


def test_a_model_of_several_tasks_is_told_which(tmp_path):
    with (tmp_path / "x.csv").open("w", newline="") as file:
        rows = [
            [number, "back" if number % 3 else "go", *step]
            for number, episode in enumerate(EPISODES)
            for step in (episode[::-1] if number % 3 else episode)
        ]
        csv.writer(file).writerows([["episode", "task", *"abcde"], *rows])
    model = crtr.train(data=tmp_path / "x.csv", steps=300, width=32, threads=1)
    assert model.assess(EPISODES[0], task="go").success > 0.5
    assert model.assess(EPISODES[0], task="back").success < 0.5
    with pytest.raises(crtr.Error, match="knows 2 tasks"):
        model.progress(EPISODES[0])


def test_a_model_replaces_only_a_model(tmp_path):
    model = crtr.load("npuzzle")
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(crtr.Error):
        model.save(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"
    for _ in range(2):
        model.save(tmp_path / "model.safetensors")


def test_minutes_cover_reading():
    def slowly(items):
        for item in items:
            time.sleep(1.1 / len(items))
            yield item

    with pytest.raises(crtr.Error, match=r"time was up .* reading the data"):
        crtr.train(data=slowly(EPISODES), minutes=0.01)
    with pytest.raises(crtr.Error, match=r"time was up .* the instances"):
        crtr.train("npuzzle", instances=slowly(crtr.generate("npuzzle", 3)), minutes=0.01)


def test_progress_of_arrays():
    model = crtr.train(data=EPISODES, steps=300, width=32, threads=1)
    rollout = reach(RNG, "stalls") + OFFSET
    judged = model.assess(rollout)
    assert judged.idle_spans == [pytest.approx((15, 40), abs=3)]
    assert judged.success > 0.5 > judged.quality
    assert judged.progress[0] < 0.1 and judged.progress[-1] > 0.9
    assert np.array_equal(model.progress(rollout[:9]), judged.progress[:9])
    assert np.array_equal(model.progress([rollout, rollout[::-1]])[0], judged.progress)
    assert model.progress(rollout[0]).shape == () and model.progress(rollout[:0]).shape == (0,)
    with pytest.raises(crtr.Error, match="reads 5 values"):
        model.progress(rollout[:, :4])
    with pytest.raises(crtr.Error, match="real-valued"):
        crtr.load("npuzzle").progress(np.zeros((2, 16), int))


def test_a_monitor_agrees_with_the_offline_score(tmp_path):
    rng = np.random.default_rng(0)
    model = crtr.train(data=[fetch(rng) for _ in range(20)], steps=50, width=32, threads=1)
    monitor = model.monitor()
    for episode in (fetch(rng), fetch(rng)[::-1]):
        judged = model.assess(episode)
        steps = [(monitor.step(row), monitor.steps_left, monitor.unlike) for row in episode]
        assert np.array_equal(
            np.transpose(steps), [judged.progress, judged.steps_left, judged.unlike]
        )
        monitor.reset()
    for wrong in ([0, 0, 0], [0, 0, 0, np.nan], np.zeros((2, 4))):
        with pytest.raises(crtr.Error):
            monitor.step(wrong)
    assert monitor.step(episode[0]) == judged.progress[0]


def test_a_monitor_takes_the_names_of_the_files(tmp_path):
    with (tmp_path / "x.csv").open("w", newline="") as file:
        rows = [[number, *step] for number, episode in enumerate(EPISODES) for step in episode]
        csv.writer(file).writerows([["episode", *"abcde"], *rows])
    with pytest.warns(RuntimeWarning, match="left out 1 episode"):
        model = crtr.train(data=tmp_path / "x.csv", bad=[2], steps=50, width=32, threads=1)
    monitor = model.monitor()
    steps = [dict(zip("edcba", row[::-1], strict=True)) for row in EPISODES[0]]
    assert np.array_equal([*map(monitor.step, steps)], model.progress(EPISODES[0]))
    assert model.assess(EPISODES[2]).doubts[0] == "was labelled bad"
