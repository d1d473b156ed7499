"""Writing one file harms no other."""

import io
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import PROGRAM, ROOT, TINY, crtr, objects, refusal
from safetensors.numpy import save_file

STORED = ROOT / "tests/formats/models-1"


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("command", ["embed", "import", "generate"])
def test_an_output_never_replaces_an_input(command, linked, tmp_path):
    precious = tmp_path / "precious.csv"
    model = STORED / "real-values.safetensors"
    if command == "generate":
        precious.write_text(json.dumps({"actions": [[1, 2, 0], [1, 0, 2]]}))
    else:
        shutil.copy(STORED / "demos.csv" if command == "embed" else model, precious)
    before = precious.read_bytes()
    out = tmp_path / "link.csv" if linked else precious
    if linked:
        out.symlink_to(precious)
    inputs = {
        "embed": ["--model", model, "--data", precious],
        "import": ["sokoban", precious],
        "generate": [f"perm:{precious},walk=5"],
    }
    assert f"{out}: this file is also an input" in refusal(command, *inputs[command], "--out", out)
    assert precious.read_bytes() == before


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(("name", "start"), [("link.txt", b"; 1"), ("link.npz", b"PK")])
def test_a_link_stays_and_its_file_is_written(name, start, exists, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    if exists:
        crtr("generate", "sokoban", "--count", 2, "--seed", 1, "--out", tmp_path / name)
        (tmp_path / name).rename(tmp_path / "elsewhere/file")
    earlier = contents(tmp_path / "elsewhere")
    (tmp_path / name).symlink_to("elsewhere/file")
    crtr("generate", "sokoban", "--count", 1, "--out", tmp_path / name)
    assert (tmp_path / name).is_symlink()
    assert (tmp_path / "elsewhere/file").read_bytes().startswith(start)
    assert contents(tmp_path / "elsewhere") != earlier


def test_redirected_standard_output_is_added_to(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([PROGRAM, "generate", "cube", "--out", "/dev/fd/1"], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\n" + crtr("generate", "cube").stdout


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def writers(tmp_path, puzzle_run):
    """Each command that writes a file, up to that file's name."""
    (tmp_path / "swap.json").write_text(json.dumps({"actions": [[1, 0]]}))
    shapes = {"input_layer": (8, 9), "first_ln": (8,), "output_layer": (4, 8)}
    rng = np.random.default_rng(0)
    weights = {f"{name}.weight": rng.normal(size=shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": rng.normal(size=shape[0]) for name, shape in shapes.items()}
    save_file(weights, tmp_path / "theirs")
    model, data = STORED / "real-values.safetensors", STORED / "demos.csv"
    swap = [f"perm:{tmp_path}/swap.json", "--model", "random"]
    return {
        "report": ["report", puzzle_run, "--count", 1, "--out"],
        "embed": ["embed", "--model", model, "--data", data, "--out"],
        "generate": ["generate", "cube", "--trajectories", "--out"],
        "import": ["import", "npuzzle:size=3", tmp_path / "theirs", "--out"],
        "eval": ["eval", *swap, "--count", 1, "--results"],
        "solve": ["solve", *swap, "--instance", "1 0", "--answers"],
    }


WRITERS = ["report", "embed", "generate", "import", "eval", "solve"]


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_never_replaces_a_model_or_a_runs_file(command, writers, puzzle_run, tmp_path):
    run = shutil.copytree(puzzle_run, tmp_path / "run")
    (run / "finished").touch()
    shutil.copy(run / "model.safetensors", tmp_path / "model.npz")
    (tmp_path / "link.csv").symlink_to(run / "metrics.jsonl")
    before = contents(tmp_path)
    for name in ["run/model.safetensors", "run/held-out.npz", "run/finished", "link.csv"]:
        error = refusal(*writers[command], tmp_path / name)
        assert "is a model" in error or "belongs to a training run" in error
    assert " model" in refusal(*writers[command], tmp_path / "model.npz").split(": ")[-1]
    assert contents(tmp_path) == before
    crtr(*writers[command], run / "mine.npz")


STRANGERS = {"notes": b"Call the supplier.\n", "table": b"episode,step,x\n0,0,1.5\n"}


@pytest.mark.parametrize("stranger", [*STRANGERS, "arrays"])
@pytest.mark.parametrize("command", WRITERS)
def test_an_output_replaces_only_its_own_kind(command, stranger, writers, tmp_path):
    out = tmp_path / "out.npz"
    if stranger == "arrays":
        np.savez(out, observations=np.zeros((4, 2)), terminals=np.ones(4))
    else:
        out.write_bytes(STRANGERS[stranger])
    before = out.read_bytes()
    assert "not replaced" in refusal(*writers[command], out)
    assert out.read_bytes() == before
    if stranger == "notes":
        out.unlink()
        crtr(*writers[command], out)
        crtr(*writers[command], out)


def test_generate_replaces_only_instances_of_its_domain(tmp_path):
    out = tmp_path / "instances.txt"
    crtr("generate", "sokoban", "--count", 1, "--out", out)
    assert "not replaced" in refusal("generate", "npuzzle", "--out", out)
    crtr("generate", "sokoban", "--count", 2, "--out", out)
    assert out.read_text().count("@") + out.read_text().count("+") == 2


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_table_of_progress_replaces_only_its_like(ending, tmp_path):
    stored = ROOT / "tests/formats/progress-2"
    command = ["progress", "--model", stored, "--data", stored / "rollouts.npz"]
    steps, episodes = tmp_path / f"steps.{ending}", tmp_path / f"episodes.{ending}"
    for _ in range(2):
        crtr(*command, "--out", steps, "--episodes", episodes)
    assert "not replaced" in refusal(*command, "--out", episodes)
    assert "not replaced" in refusal(*command, "--episodes", steps)
    assert "not replaced" in refusal(*command, "--report", steps)


def test_import_replaces_another_model_only_when_told_to(writers, puzzle_run, tmp_path):
    command = [*writers["import"], tmp_path / "model.safetensors"]
    crtr(*command)
    crtr(*command)
    assert "add --overwrite" in refusal(*command, "--learner", "crl")
    crtr(*command, "--learner", "crl", "--overwrite")
    assert objects("info", command[-1])[0]["learner"] == "crl"
    run = shutil.copytree(puzzle_run, tmp_path / "run")
    assert "training run" in refusal(*writers["import"], run / "model.safetensors", "--overwrite")


def test_a_reports_tables_replace_no_model(writers, puzzle_run, tmp_path):
    crtr(*writers["report"], tmp_path / "page.html")
    table = max((tmp_path / "page-csv").iterdir())
    table.unlink()
    table.symlink_to(shutil.copy(puzzle_run / "model.safetensors", tmp_path))
    before = contents(tmp_path)
    assert f"{table}: this file is a model" in refusal(*writers["report"], tmp_path / "page.html")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["robots.html", "robots-csv/door-training.csv"])
def test_reproduce_spares_its_data(name, tmp_path):
    (tmp_path / "robots-csv").mkdir()
    data = shutil.copy(STORED / "demos.csv", tmp_path / name)
    reproduce = ["reproduce", "robots", "--steps", 1, *TINY, "--data", data, "--out", tmp_path]
    assert "also an input" in refusal(*reproduce)


def test_inputs_that_are_not_named_are_spared_too(tmp_path):
    results = tmp_path / "results"
    crtr("eval", "cube:scramble=1", "--count", 1, "--results", results)
    with results.open() as stdin:
        command = [PROGRAM, "eval", "cube", "--instances", "-", "--results", results]
        assert b"also an input" in subprocess.run(command, stdin=stdin, capture_output=True).stderr
    moves = tmp_path / "puzzle_info.csv"
    moves.write_text("puzzle_type,allowed_moves\n")
    assert "also an input" in refusal("generate", f"perm:{tmp_path}/puzzles.csv", "--out", moves)


@pytest.mark.parametrize("command", WRITERS)
def test_a_dash_is_standard_output_and_gets_only_the_file(command, writers, tmp_path):
    (tmp_path / "here").mkdir()
    arguments = [PROGRAM, *map(str, writers[command]), "-"]
    out = subprocess.run(arguments, cwd=tmp_path / "here", capture_output=True, check=True).stdout
    assert not list((tmp_path / "here").iterdir())
    if command == "generate":
        assert np.load(io.BytesIO(out))["terminals"].sum() == 10
    elif command == "eval":
        assert json.loads(out)["status"] == "solved"
    elif command == "report":
        assert out.startswith(b"<!doctype")
        assert out.endswith(b"</html>\n")
    else:
        crtr(*writers[command], tmp_path / "file.csv")
        assert out == (tmp_path / "file.csv").read_bytes()


def test_a_dash_is_no_folder(tmp_path):
    assert crtr("generate", "cube", "--out", "-").stdout == crtr("generate", "cube").stdout
    for command in (["train", "cube"], ["demo"], ["reproduce", "solve"]):
        assert "must name a folder" in refusal(*command, "--out", "-", cwd=tmp_path)


def stopped_while_writing(out, *arguments):
    """A `generate` that is held still once it has written some of `out`."""
    process = subprocess.Popen([PROGRAM, "generate", *map(str, arguments), "--out", out])
    while process.poll() is None:
        os.kill(process.pid, signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            if os.readlink(link).startswith(f"{out.parent}/") and link.stat().st_size > 0:
                return process
        process.send_signal(signal.SIGCONT)
        time.sleep(0.001)
    return pytest.skip("it ended before it was seen to write")


needs_proc = pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="there is no /proc")


@needs_proc
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("name", ["cubes.txt", "cubes.npz"])
def test_a_stopped_writer_leaves_the_old_file_and_no_other(name, number, tmp_path):
    (tmp_path / name).write_text("earlier")
    process = stopped_while_writing(tmp_path / name, "cube", "--count", 30000)
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)
    process.wait()
    assert contents(tmp_path) == {tmp_path / name: b"earlier"}


@needs_proc
def test_two_writers_at_once_give_one_whole_file(tmp_path):
    out, many = tmp_path / "cubes.txt", ["cube", "--count", 30000]
    first = stopped_while_writing(out, *many)
    try:
        crtr("generate", "npuzzle", "--out", out)
        assert out.read_text() == crtr("generate", "npuzzle").stdout
    finally:
        first.send_signal(signal.SIGCONT)
    assert first.wait() == 0
    assert contents(tmp_path) == {out: crtr("generate", *many).stdout.encode()}
