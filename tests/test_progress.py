"""`progress`, and the figures of `eval --data`."""

import csv
import json
import re
import runpy

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from command import ROOT, TINY, crtr, metrics, objects, refusal, settings
from reaching import reach, save
from test_report import sections, visit

KINDS = ["clean"] * 8 + ["stalls", "detours"] * 2 + ["gives up", "misses"] * 3
SUCCESS = np.array([kind not in ("gives up", "misses") for kind in KINDS])
RNG = np.random.default_rng(0)
DEMONSTRATIONS = [reach(RNG) for _ in range(40)]
ROLLOUTS = [reach(RNG, kind) for kind in KINDS]
SHORT = ["--steps", 400, "--threads", 1, *settings(width=32, bf16="off")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("progress")
    crtr("train", "--data", save(folder / "demos.npz", DEMONSTRATIONS), "--out", folder, *SHORT)
    return folder


def steps_of(model, episodes, folder):
    path = save(folder / "x.npz", episodes)
    crtr("progress", "--model", model, "--data", path, "--out", folder / "steps.csv")
    rows = np.genfromtxt(folder / "steps.csv", delimiter=",", names=True)
    return [rows[rows["episode"] == number] for number in range(len(episodes))]


def with_time(values):
    values = values.round(7)
    ranks = np.sign(values[:, None] - values).sum(1)
    return np.corrcoef(ranks, np.arange(len(values)))[0, 1]


def test_progress_follows_the_task_and_not_the_clock(run, tmp_path):
    clean, gives_up = ROLLOUTS[0], ROLLOUTS[KINDS.index("gives up")]
    still = np.repeat(clean[:1], 40, axis=0)
    forwards, backwards, half, idle = steps_of(run, [clean, clean[::-1], gives_up, still], tmp_path)
    assert forwards.dtype.names[:5] == ("episode", "step", "progress", "steps_left", "unlike")
    assert np.abs(forwards["progress"] - np.linspace(0, 1, len(clean))).max() < 0.2
    assert np.abs(forwards["steps_left"] - np.arange(len(clean))[::-1]).max() < 9
    assert with_time(backwards["progress"]) < -0.95
    assert 0.3 < half["progress"][-1] < 0.75
    assert idle["progress"].max() < 0.05


def test_a_step_depends_on_nothing_after_it_or_beside_it(run, tmp_path):
    for episode in (ROLLOUTS[0], ROLLOUTS[KINDS.index("detours")]):
        [whole] = steps_of(run, [episode], tmp_path)
        for part in steps_of(run, [episode[:17], episode[:1]], tmp_path):
            for name in ("progress", "steps_left", "unlike"):
                assert np.array_equal(part[name], whole[name][: len(part)])


def test_what_is_unlike_the_demonstrations_is_no_progress(run, tmp_path):
    elsewhere = ROLLOUTS[0] + [0, 30, 0, 30, 0]
    usual, foreign, wild = steps_of(run, [ROLLOUTS[0], elsewhere, elsewhere * 1e36], tmp_path)
    assert usual["unlike"].max() < 2 < 4 < foreign["unlike"].min()
    assert foreign["progress"].max() < 0.05
    assert (wild["progress"] >= 0).all() and np.isfinite(wild["unlike"]).all()


def test_episodes_are_judged(run, tmp_path):
    command = ["progress", "--model", run, "--data", save(tmp_path / "x.npz", ROLLOUTS)]
    judged = objects(*command)
    assert [each["success"] > 0.5 for each in judged] == SUCCESS.tolist()
    assert [each["quality"] > 0.5 for each in judged] == [kind == "clean" for kind in KINDS]
    for kind, each in zip(KINDS, judged, strict=True):
        edges = np.ravel(each["idle_spans"]).tolist()
        assert edges == pytest.approx([15, 40] if kind == "stalls" else [], abs=3)
    reasons = {
        "stalls": "is idle for",
        "detours": "strays",
        "gives up": "% of the way",
        "misses": "not end",
    }
    for kind, reason in reasons.items():
        assert reason in "; ".join(judged[KINDS.index(kind)]["doubts"])

    printed = crtr(*command, "--worst", 6, "--episodes", tmp_path / "e.parquet").stdout
    assert "Of 18 episodes, 6 seem to fail, 4 more seem sloppy, and 2 have idle spans." in printed
    assert sorted(map(int, re.findall(r"^(\d+) ", printed, re.M))) == [*range(12, 18)]
    written = pq.read_table(tmp_path / "e.parquet").to_pydict()
    assert list(written)[:3] == ["episode", "success", "quality"]
    assert written["episode"] == [*range(18)]
    assert written["quality"] == pytest.approx([each["quality"] for each in judged])


def test_failures_are_found_among_unlabelled_episodes(tmp_path):
    data = ["--data", save(tmp_path / "x.npz", DEMONSTRATIONS[:20] + ROLLOUTS)]
    done = crtr("train", *data, "--out", tmp_path / "run", *SHORT, *settings(holdout=0))
    assert "training left out 6 episodes" in done.stderr
    judged = objects("progress", "--model", tmp_path / "run", *data)[20:]
    assert [each["success"] > 0.5 for each in judged] == SUCCESS.tolist()
    assert judged[KINDS.index("gives up")]["last_progress"] < 0.75


def test_a_value_that_only_trembled_does_not_drown_the_others(tmp_path):
    def with_angle(episode, size):
        return np.c_[episode, size * np.linspace(0, 1, len(episode)) ** 2]

    data = save(tmp_path / "demos.npz", [with_angle(x, 1e-5) for x in DEMONSTRATIONS])
    crtr("train", "--data", data, "--out", tmp_path / "run", *SHORT)
    tilted = save(tmp_path / "x.npz", [with_angle(x, 0.05) for x in ROLLOUTS])
    judged = objects("progress", "--model", tmp_path / "run", "--data", tilted)
    assert [each["success"] > 0.5 for each in judged] == SUCCESS.tolist()


def test_names_stay_text_in_the_table_the_page_and_the_terminal(run, tmp_path):
    names = ["=1+1", "<img src=x>\x1b[31m", "a,b"]
    with (tmp_path / "x.csv").open("w", newline="") as file:
        rows = [
            [name, *step]
            for name, steps in zip(names, ROLLOUTS[-3:], strict=True)
            for step in steps
        ]
        csv.writer(file).writerows([["episode", *"abcde"], *rows])
    outputs = ["--episodes", tmp_path / "e.csv", "--report", tmp_path / "page.html"]
    done = crtr("progress", "--model", run, "--data", tmp_path / "x.csv", *outputs)
    assert "\x1b" not in done.stdout
    with (tmp_path / "e.csv").open(newline="") as file:
        assert [row["episode"] for row in csv.DictReader(file)] == ["'=1+1", *names[1:]]
    curves = sections(tmp_path / "page.html")[0]["charts"][0]["rows"]
    names = [name.replace("\x1b", "\\u001b") for name in names]
    assert {(row[0], row[5]) for row in curves} == {(name, 1) for name in names}
    seen = visit(tmp_path / "page.html")
    assert (seen["images"], seen["broken"]) == (0, 0) and set(names) <= set(seen["cells"])


def table(path, episodes, **columns):
    """Each of the `columns` has a value for each episode."""
    with path.open("w", newline="") as file:
        rows = [
            [*labels, *step]
            for *labels, steps in zip(*columns.values(), episodes, strict=True)
            for step in steps
        ]
        csv.writer(file).writerows([[*columns, *"abcde"], *rows])
    return path


def test_an_id_takes_one_short_line_of_the_summary(run, tmp_path):
    names = ["two\nlines", "a" * 1500 + "1" + "a" * 1500, "a" * 1500 + "2" + "a" * 1500]
    data = table(tmp_path / "x.csv", ROLLOUTS[:3], episode=names)
    done = crtr("progress", "--model", run, "--data", data, "--report", tmp_path / "page.html")
    rows = done.stdout.splitlines()[3:]
    assert len(rows) == 3 and max(map(len, rows)) < 200
    assert any(row.startswith("two\\nlines ") for row in rows)
    assert len({row[0] for row in sections(tmp_path / "page.html")[0]["charts"][0]["rows"]}) == 3
    assert [
        each["episode"] for each in objects("progress", "--model", run, "--data", data)
    ] == names


def test_each_episode_is_judged_by_its_own_task(tmp_path):
    # The rare task is the usual one backwards.
    back = [x[::-1] for x in DEMONSTRATIONS[30:]]
    tasks = ["go"] * 30 + ["come back"] * 10
    data = table(tmp_path / "a.csv", DEMONSTRATIONS[:30] + back, episode=range(40), task=tasks)
    done = crtr("train", "--data", data, "--out", tmp_path / "run", *SHORT)
    assert "left out" not in done.stderr.splitlines()[-1]

    def command(*tasks):
        episodes = [ROLLOUTS[0], ROLLOUTS[1][::-1]]
        path = table(tmp_path / "b.csv", episodes, episode=[0, 1], task=tasks)
        return ["progress", "--model", tmp_path / "run", "--data", path]

    def succeed(*arguments):
        return [each["success"] > 0.5 for each in objects(*arguments)]

    assert succeed(*command("go", "come back")) == [True, True]
    assert succeed(*command("come back", "go")) == [False, False]
    assert '"fly", which the model never saw' in refusal(*command("go", "fly"))
    assert succeed(*command("go", "fly"), "--task", "come back") == [False, True]
    assert "none of the model's 2 tasks" in refusal(*command("go", "go"), "--task", "fly")
    unnamed = save(tmp_path / "c.npz", ROLLOUTS)
    assert "--task" in refusal("progress", "--model", tmp_path / "run", "--data", unnamed)


def test_good_episodes_do_not_fail_for_being_few(tmp_path):
    for first in range(0, 28, 7):
        data = save(tmp_path / "x.npz", DEMONSTRATIONS[first : first + 7])
        crtr("train", "--data", data, "--out", tmp_path / "run", "--overwrite", "--steps", 60,
             "--threads", 1, *settings(width=32, holdout=0))  # fmt: skip
        judged = objects("progress", "--model", tmp_path / "run", "--data", data)
        assert min(each["success"] for each in judged) > 0.5


def test_names_that_only_describe_episodes_are_no_tasks(tmp_path):
    words = [f"reach, take {i}" for i in range(20)]
    data = table(tmp_path / "a.csv", DEMONSTRATIONS[:20], episode=range(20), task=words)
    crtr("train", "--data", data, "--out", tmp_path / "run", "--steps", 1, *TINY)
    other = table(tmp_path / "b.csv", ROLLOUTS[:1], episode=[0], task=["reach again"])
    assert len(objects("progress", "--model", tmp_path / "run", "--data", other)) == 1


def test_lerobot_gets_no_index_twice(run, tmp_path):
    for name, steps in zip("ab", ROLLOUTS, strict=False):
        frames = np.arange(len(steps))
        columns = {"episode_index": 0 * frames, "frame_index": frames, "index": frames}
        rows = pa.table(columns | {"observation.state": steps.tolist()})
        pq.write_table(rows, tmp_path / f"{name}.parquet")
    command = ["progress", "--model", run, "--lerobot", "--out", tmp_path / "out.csv"]
    both = ["--data", tmp_path / "a.parquet", "--data", tmp_path / "b.parquet"]
    assert "both have index 0" in refusal(*command, *both)
    assert not (tmp_path / "out.csv").exists()
    crtr(*command, *both[:2])


def test_the_flaws_of_the_example_are_found(tmp_path):
    example = ROOT / "examples/robot"
    flaws = runpy.run_path(example / "simulate.py")["FLAWS"]
    crtr("train", "--data", example / "demos.csv", "--out", tmp_path, *SHORT)
    judged = objects("progress", "--model", tmp_path, "--data", example / "demos.csv")

    def those(has_it):
        return {number for number, each in enumerate(judged) if has_it(each)}

    failures = {*flaws["misses the cube"], *flaws["drops the cube"]}
    assert those(lambda each: each["success"] < 0.5) == failures
    assert those(lambda each: each["quality"] < 0.5) == set().union(*flaws.values())
    assert those(lambda each: each["idle_spans"]) >= set(flaws["pauses"])


def test_outputs_replace_no_input(run, tmp_path):
    (tmp_path / "demos").mkdir()
    np.savetxt(tmp_path / "demos/a.csv", ROLLOUTS[0], delimiter=",")
    command = ["progress", "--model", run, "--data", tmp_path / "demos"]
    assert "also an input" in refusal(*command, "--out", tmp_path / "demos/a.csv")
    assert "a name of its own" in refusal(*command, "--out", "-", "--episodes", "-")
    assert ".csv or .parquet" in refusal(*command, "--out", tmp_path / "steps.xlsx")
    assert "real-valued" in refusal(
        "progress",
        "--model",
        ROOT / "tests/formats/run-1",
        "--data",
        ROOT / "tests/formats/run-1/data.npz",
    )


def test_the_figures_of_eval(run, tmp_path):
    [figures] = objects("eval", "--model", run, "--data", run / "demos.npz")
    unseen = objects("info", run)[0]["data"]["held_out"]
    episodes = [DEMONSTRATIONS[i] for i in unseen]
    for name, played in (("progress", episodes), ("backwards", [x[::-1] for x in episodes])):
        expected = np.mean(
            [with_time(rows["progress"]) for rows in steps_of(run, played, tmp_path)]
        )
        assert figures[f"{name}_spearman"] == pytest.approx(expected, abs=1e-3)
    assert figures["progress_spearman"] == pytest.approx(metrics(run)[-1]["progress_spearman"])

    seen = [x for i, x in enumerate(DEMONSTRATIONS) if i not in unseen]
    known, times = np.concatenate(seen), np.concatenate([np.linspace(0, 1, len(x)) for x in seen])
    gaps = [np.linalg.norm((x[:, None] - known) / known.std(0), axis=2) for x in episodes]
    nearest = [times[gap.argsort()[:, :10]].mean(1) for gap in gaps]
    assert figures["nearest_spearman"] == pytest.approx(
        np.mean([*map(with_time, nearest)]), abs=2e-3
    )
    assert figures["ridge_spearman"] > 0.99 and "success_auroc" not in figures

    labels = SUCCESS ^ np.isin(np.arange(18), [0, 17])  # Wrong labels keep the area below 1.
    data = ["--model", run, "--data", save(tmp_path / "labelled.npz", ROLLOUTS, success=labels)]
    scores = np.array([each["success"] for each in objects("progress", *data)])
    area = (np.sign(scores[labels, None] - scores[~labels]).mean() + 1) / 2
    assert objects("eval", *data)[0]["success_auroc"] == pytest.approx(area)


def test_eval_fails_on_noise(tmp_path):
    noise = np.random.default_rng(0).normal(size=(40, 60, 3))
    noise[:, :, 1] = np.arange(60)
    np.save(tmp_path / "x.npy", noise)
    crtr("train", "--data", tmp_path / "x.npy", "--out", tmp_path / "run", *SHORT)
    [figures] = objects("eval", "--model", tmp_path / "run", "--data", tmp_path / "x.npy")
    assert abs(figures["progress_spearman"]) < 0.3


def test_training_learns_what_a_line_cannot_and_warns_until_it_has(tmp_path):
    # Time is the distance from the centre, in a direction of each episode's own.
    rng = np.random.default_rng(0)
    directions = rng.normal(size=(150, 1, 4))
    rays = (
        directions
        / np.linalg.norm(directions, axis=2, keepdims=True)
        * np.linspace(1, 2, 20)[:, None]
    )
    np.save(tmp_path / "x.npy", rays + rng.normal(0, 0.01, rays.shape))
    data = ["--data", tmp_path / "x.npy"]
    untaught = crtr("train", *data, "--out", tmp_path / "a", "--steps", 1, *TINY).stderr
    assert "warning: a baseline wins" in untaught
    assert (
        "baseline wins"
        not in crtr("train", *data, "--out", tmp_path / "b", *SHORT, "--set", "noise=0.1").stderr
    )
    before, after = (objects("eval", "--model", tmp_path / name, *data)[0] for name in "ab")
    assert before["unsmoothed_spearman"] < 0.8 and after["unsmoothed_spearman"] > 0.97
    assert "\nnoise = 0.1\n" in objects("info", tmp_path / "b")[0]["recipe"]


@pytest.mark.parametrize("version", [2, 4])
def test_a_stored_progress_model_still_gives_its_figures(version):
    folder = ROOT / f"tests/formats/progress-{version}"
    then = [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]
    now = objects("progress", "--model", folder, "--data", folder / "rollouts.npz")
    for old, new in zip(then, now, strict=True):
        for name in ("success", "quality", "last_progress"):
            assert new[name] == pytest.approx(old[name], abs=1e-3)
