"""Episodes, order and features are decided rightly, or the user is asked."""

import json
import shutil

import numpy as np
import pytest
from command import ROOT, TINY, crtr, metrics, objects, refusal
from episodes import ENDS, FLAT, LAST, LENGTHS, NUMBER, STEP, info, npz, padded, refused, table

BACKWARDS = slice(None, None, -1)
SHUFFLED = np.random.default_rng(0).permutation(len(FLAT))
PLACES = np.arange(max(LENGTHS)) - np.array(LENGTHS)[:, None]


@pytest.fixture
def csv(tmp_path):
    def save(*arguments):
        (tmp_path / "x.csv").write_text(table(*arguments))
        return tmp_path / "x.csv"

    return save


@pytest.mark.parametrize(
    "marks",
    [
        {"terminals": LAST & (NUMBER == 1), "episode_terminals": LAST},
        {"is_last": LAST},
        {"episode_ends": LAST},
        {"done_flags": LAST},
        {"episode_starts": STEP == 0},
        {"episode_ends": ENDS},
        {"episode_starts": ENDS - LENGTHS},
        {"episode_lengths": LENGTHS, "terminals": LAST & (NUMBER == 1)},
        {"episode_index": NUMBER},
        {"time": STEP / 10},
        {"indices": (ENDS - np.arange(1, 5))[:-1], "acts": STEP[4:], "terminal": np.ones(4, bool)},
    ],
    ids=lambda marks: "+".join(marks),
)
def test_marks_of_episodes(reader, tmp_path, marks):
    reader.check(npz(tmp_path, obs=FLAT, **marks))


@pytest.mark.parametrize(
    "marks",
    [
        {"terminals": PLACES == -1},
        {"dones": PLACES >= -1},
        {"mask": PLACES < 0},
        {"lens": LENGTHS, "link_lengths": [1, 2, 3, 4]},
        {"lens": LENGTHS, "terminals": [True, False, True, True]},
    ],
    ids=lambda marks: "+".join(marks),
)
@pytest.mark.parametrize("fill", [0, np.nan])
def test_padding(reader, tmp_path, marks, fill):
    reader.check(npz(tmp_path, observations=padded(fill), **marks))


def test_what_is_not_a_mark_cuts_nothing(tmp_path):
    whole = padded()[:, :20]
    found = info(npz(tmp_path, observations=whole, link_lengths=[1, 2, 3, 4]))
    assert (found["steps"], found["warnings"]) == (80, [])
    doubtful = npz(tmp_path, observations=whole, arm_lengths=[12, 20, 15, 18])
    assert "--episode-column arm_lengths" in refused(doubtful)
    assert info(doubtful, "--episode-column", "arm_lengths")["steps"] == 65
    assert info(doubtful, "--episode-column", "none")["steps"] == 80
    for flags in ([1, 1, 1, 1], [0, 1, 0, 0]):
        assert info(npz(tmp_path, observations=whole, terminals=flags))["shortest"] == 20


def test_axes(reader, tmp_path):
    reader.check(npz(tmp_path, observations=FLAT[:, :, None], dones=LAST))
    # Two environments run 42 steps each, and are then cut off.
    rows = np.stack([np.r_[0:20, 75:97], np.r_[20:62]], axis=1)
    for arrays in (
        {"obs": FLAT[rows], "dones": LAST[rows]},
        {"obs": FLAT[rows.T], "dones": LAST[rows.T]},
    ):
        found = reader.embedded(npz(tmp_path, **arrays))
        first, second, third, fourth = reader.expected
        assert found == [first, fourth, second, third[:17]]
    noise = npz(
        tmp_path,
        obs=np.random.default_rng(0).normal(size=(9, 9, 3)),
        dones=np.eye(9)[[0] * 8 + [1]].T,
    )
    assert "--axes episodes,steps or --axes steps,envs" in refused(noise)
    assert info(noise, "--axes", "steps,envs")["steps"] == 81


def test_a_lone_episode_needs_saying_so(tmp_path):
    assert "--episode-column none" in refused(npz(tmp_path, obs=FLAT))
    assert info(npz(tmp_path, obs=FLAT), "--episode-column", "none")["episodes"] == 1
    assert "--keys" in refused(npz(tmp_path, a=FLAT, b=FLAT, dones=LAST))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("episode,x,reward,y,success,done,task_index,z", "{e},{x},{y},{y},1,0,{e},{z}"),
        ("episode,step,sim_time,x,zeit,y,z", "{e},{t},{t}.5,{x},{i}e3,{y},{z}"),
        ("episode,x,y,z,note,image", "{e},{x},{y},{z},2nd try,0000{i}.png"),
        ("episode,x,y,z,note,size", '{e},{x},{y},{z},"two\nlines, ""quoted""",5" wide'),
        ("episode,obs,action", '{e},"[{x} {y}\n {z}]",{t}'),
        ("episode,obs_0,obs_1,obs_2,action,next_obs_0", "{e},{x},{y},{z},{x},{x}"),
        ("episode;state", "{e};tensor([{x}, {y}, {z}], dtype=torch.float64)"),
        ("step,x,y,z", "{t},{x},{y},{z}"),
        ("time,x,y,z", "{t}.0{e},{x},{y},{z}"),
        ("episode,stamp.sec,stamp.nanosec,minute,x,y,z", "{e},7,{d}00,{e},{x},{y},{z}"),
        ("episode,time_part,x,y,z", "{e},{p},{x},{y},{z}"),
        ("episode,obs_x,obs_y,obs_z,obs_done,obs.failure", "{e},{x},{y},{z},{e},{e}"),
        ("trial,episode,x,y,z", "0,{e},{x},{y},{z}"),
        ("subject,trial,x,y,z", "s{e},1,{x},{y},{z}"),
        ("Rate,30\n\nepisode,x,y,z", "{e},{x},{y},{z}"),
    ],
)
def test_columns(reader, csv, header, row):
    reader.check(csv(header, row))


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("step", "{t}"),
        ("t", "{t}"),
        ("t", "1{t:02}.5"),
        ("sim_clock", "{t}.25"),
        ("recorded", "2024-02-29T23:59:{t:02}.5+01:00"),
        ("time", "9:59:{t:02}.5 PM"),
        ("time", "0 days 00:00:{t:02}"),
        ("date", "{d}/03/2024 10:00"),
    ],
)
@pytest.mark.parametrize("order", [BACKWARDS, SHUFFLED], ids=["newest first", "shuffled"])
def test_rows_out_of_order(reader, csv, name, time, order):
    path = csv(f"episode,{name},x,y,z", "{e}," + time + ",{x},{y},{z}", order)
    assert reader.check(path, any_order=True)["order"] == [f"sorted by {name}"]


def test_newest_first_in_other_forms(reader, csv, tmp_path):
    reader.check(csv("step,x,y,z", "{t},{x},{y},{z}", BACKWARDS))
    reader.check(
        npz(tmp_path, obs=FLAT[::-1], dones=LAST[::-1], timestamp=np.arange(97)[::-1] / 10)
    )
    reader.check(
        npz(tmp_path, obs=FLAT[::-1], episode=NUMBER[::-1], time=STEP[::-1] / 10), any_order=True
    )
    assert "x.csv:2: time is 'tick 0', not a time" in refused(
        csv("episode,time,x", "{e},tick {t},{x}")
    )


def test_a_time_of_day_goes_on_past_midnight(reader, tmp_path):
    clock = [f"23:59:{50 + t}" if t < 10 else f"00:00:{t - 10:02}" for t in STEP]
    rows = [
        f"{e},{time},{x},{y},{z}" for e, time, (x, y, z) in zip(NUMBER, clock, FLAT, strict=True)
    ]
    (tmp_path / "x.csv").write_text("\n".join(["episode,time,x,y,z", *rows]))
    reader.check(tmp_path / "x.csv")


def test_rows_are_never_reordered_on_a_guess(reader, csv):
    reader.check(csv("episode,T,y,z", "{e},{x},{y},{z}"))
    reader.check(csv("episode,t[0],step,y,z", "{e},{x},{t},{y},{z}"))
    path = csv("episode,zeit,x,y,z", "{e},{t},{x},{y},{z}", BACKWARDS)
    assert "--time-column zeit" in refused(path)
    reader.check(path, "--time-column", "zeit", any_order=True)
    assert info(path, "--time-column", "none")["values"] == 3
    for name in ("T", "index"):
        path = csv(f"episode,{name},x,y,z", "{e},{t},{x},{y},{z}", BACKWARDS)
        assert f"--time-column {name}" in refused(path)
    path = csv("episode,zeit,x,y,z", "{e},{t},{x},{y},{z}", np.lexsort((SHUFFLED, NUMBER)))
    assert "--time-column zeit to sort" in refused(path)
    # What falls is not time just because its name has a unit of it.
    reader.check(
        csv("episode,wheel_ticks,x,y,z", "{e},-{t}{t},{x},{y},{z}"), "--ignore", "wheel_ticks"
    )
    reader.check(csv("episode,time_left,x,y,z", "{e},-{t},{x},{y},{z}"))


def test_agents_that_share_steps(reader, csv):
    woven = np.argsort(STEP, kind="stable")
    row = "0,{t},{e},{x},{y},{z}"
    path = csv("episode,step,agent_id,x,y,z", row, woven)
    reader.check(path)
    assert reader.ids(path) == ["0/0", "0/1", "0/2", "0/3"]
    path = csv("episode,step,fish,x,y,z", row, woven)
    assert "x.csv:5: " in refused(path) and "--episode-column" in refused(path)
    reader.check(path, "--episode-column", "episode,fish")


def test_an_episode_that_comes_back_is_refused(reader, tmp_path):
    text = table("day,trial,x,y,z", "{e},{e},{x},{y},{z}").replace("\n2,2,", "\n2,0,")
    (tmp_path / "x.csv").write_text(text)
    assert "x.csv:47: episode 0 comes back" in refused(tmp_path / "x.csv")
    reader.check(tmp_path / "x.csv", "--episode-column", "day,trial")


def test_the_first_row_of_a_file_with_no_header_is_a_row(reader, csv):
    path = csv("", "{e},left,{x},{y},{z}")
    first, rest = path.read_text().strip().split("\n", 1)
    path.write_text(f"{first}\n,,,,\n{rest}")
    reader.check(path, "--episode-column", "0")
    path.write_text(f"{first.rsplit(',', 1)[0]},#REF!\n{rest}")
    assert "x.csv:1: episode 0, step 0, column 4 is '#REF!'" in refused(
        path, "--episode-column", "0"
    )


def test_truths_are_features_and_a_slip_hides_no_column(csv, tmp_path):
    path = csv("episode,closed,x", "{e},True,{x}")
    assert info(path)["features"] == ["closed", "x"]
    path.write_text(path.read_text().replace("True", "yes", 1))
    assert "x.csv:2: episode 0, step 0, column closed is 'yes'" in refused(path)
    assert info(path, "--ignore", "closed")["features"] == ["x"]
    assert "unknown column 'cloesd'" in refused(path, "--ignore", "cloesd")


def test_a_clock_is_a_feature_only_if_it_is_asked_for(csv):
    path = csv("episode,sim_time,x", "{e},{t},{x}")
    assert info(path)["features"] == ["x"]
    assert info(path, "--keys", "x,sim_time")["features"] == ["x", "sim_time"]


def test_large_coordinates_are_centred_before_they_are_narrowed(tmp_path):
    def embedding(offset):
        data = ["--data", npz(tmp_path, obs=FLAT.astype(float) / 100 + offset, dones=LAST)]
        crtr("train", *data, "--learner", "random", "--out", tmp_path / "run", "--overwrite", *TINY)
        crtr("embed", "--model", tmp_path / "run", *data, "--out", tmp_path / "out.npz")
        return np.load(tmp_path / "out.npz")["embedding"]

    np.testing.assert_allclose(embedding(5_411_234), embedding(0), atol=1e-3)


def test_a_model_and_its_run_remember_the_choices(csv, tmp_path):
    data = ["--data", csv("take,zeit,clock,state,w", '{e},{t},{i},"[{t},{x},{y}]",{z}', BACKWARDS)]
    choices = ["--episode-column", "take", "--time-column", "zeit", "--ignore", "w"]
    crtr("train", *data, *choices, "--steps", 2, "--out", tmp_path / "run", *TINY)
    assert objects("info", tmp_path / "run", *data)[0]["values"] == 2
    assert objects("eval", "--model", tmp_path / "run", *data)[0]["split"] == "held_out"
    for steps, again in ((4, []), (6, choices)):
        crtr("train", *data, *again, "--steps", steps, "--out", tmp_path / "run", "--resume")
        assert {"step": steps - 2, "resumed_from_step": steps - 2} in metrics(tmp_path / "run")


@pytest.mark.parametrize("name", ["table.csv", "arrays.npz"])
def test_a_released_run_keeps_its_columns_and_its_split(name, tmp_path):
    folder = ROOT / "tests/formats/data-runs-1"
    then = json.loads((folder / "figures.json").read_text())[name]
    run = shutil.copytree(folder / name.split(".")[0], tmp_path / "run")
    data = ["--data", folder / name]
    now = info(folder / name)
    assert now["episodes"] != then["all_episodes"] and now["values"] != then["values"]

    before = objects("info", run)[0]["data"]
    [figures] = objects("eval", "--model", run, *data)
    assert (figures["split"], figures["episodes"]) == ("held_out", then["episodes"])
    assert figures["spearman"] == pytest.approx(then["spearman"], abs=1e-4)
    assert len(objects("progress", "--model", run, *data)) == then["all_episodes"]
    for steps in (6, 8):
        assert (
            "when the run began"
            in crtr("train", *data, "--out", run, "--resume", "--steps", steps).stderr
        )
        assert {"step": steps - 2, "resumed_from_step": steps - 2} in metrics(run)
        after = objects("info", run)[0]["data"]
        assert {key: after[key] for key in before} == before
        assert objects("eval", "--model", run, *data)[0]["split"] == "held_out"


def test_a_released_model_needs_its_demonstrations_for_progress(tmp_path):
    np.save(tmp_path / "x.npy", np.random.default_rng(0).normal(size=(2, 9, 3)))
    model = ROOT / "tests/formats/data-runs-1/arrays"
    assert "--resume" in refusal("progress", "--model", model, "--data", tmp_path / "x.npy")
