import json
import subprocess
import sys

import numpy as np
import pytest
from command import DATA, PROGRAM, ROOT, TRAINER, crtr, objects, refusal
from safetensors.numpy import save_file

EASY = "1 2 3 4 5 6 7 0 8"
FIELDS = {"name", "status", "moves", "length", "nodes", "expanded", "evaluated", "seconds"}


def test_results_come_in_order_and_a_bad_instance_stops_nothing(puzzle_run):
    text = f"{EASY}\n1 1 3 4 5 6 7 8 0\n2 1 3 4 5 6 7 8 0\n8 6 7 2 5 4 3 0 1\n1 2 3 4 5 6 7 8 0\n"
    results = objects(
        "solve", "npuzzle", "-", "--model", puzzle_run, "--budget", 9, stdin=text, status=2
    )
    statuses = [result["status"] for result in results]
    assert statuses == ["solved", "invalid", "unsolvable", "gave_up", "solved"]
    assert all(result.keys() >= FIELDS for result in results)
    assert (results[0]["moves"], results[0]["length"]) == ("R", 1)
    assert results[1]["error"] == "<stdin>:2: tile 1 appears twice"
    assert (results[3]["nodes"], results[4]["length"]) == (9, 0)


def test_solvability_is_decided_before_a_model_is_looked_for():
    instance = ["--instance", "2 1 3 4 5 6 7 8 0", "--model", "absent"]
    assert objects("solve", "npuzzle", *instance, status=1)[0]["status"] == "unsolvable"


def test_bad_input_gets_one_line_and_status_2(puzzle_run, tmp_path):
    model = puzzle_run / "model.safetensors"
    cut = tmp_path / "cut.safetensors"
    cut.write_bytes(model.read_bytes()[:-100])
    puzzle = ["solve", "npuzzle", "--instance", EASY]
    larger = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"
    for arguments, cause in [
        (["solve", "sokoban", "--instance", "#####|# $.#|#####"], "--instance:1: the level has no"),
        (["solve", "sokoban", tmp_path / "none.txt"], "none.txt: No such file"),
        (["solve", "sokoban", model], "binary data"),
        (["solve", "sokoban", "--instance", ""], "no sokoban instance"),
        ([*puzzle, "--model", tmp_path / "none"], "none: No such file"),
        ([*puzzle, "--model", cut], "truncated"),
        (["solve", "cube", "--instance", "R", "--model", model], "for npuzzle, not cube"),
        (["solve", "npuzzle", "--instance", larger, "--model", model], "train npuzzle:size=4"),
        (
            ["solve", "lightsout", "--instance", "110100000", "--model", "lightsout"],
            "lightsout:size=3",
        ),
        ([*puzzle, "--search", "astra"], "did you mean 'astar'"),
        ([*puzzle, "--budget", "0"], "budget must be"),
        (["solv"], "did you mean 'solve'"),
    ]:
        lines = crtr(*arguments, status=2).stderr.splitlines()
        assert len(lines) == 1
        assert cause in lines[0]


@pytest.mark.parametrize(
    "domain",
    ["sokoban:size=6,boxes=1", "cube:scramble=2", "npuzzle:size=3", "lightsout:size=3",
     "digitjumper:size=6"],
)  # fmt: skip
def test_generated_instances_are_solved_and_verified(domain, tmp_path, puzzle_run):
    instances, plans = tmp_path / "instances.txt", tmp_path / "plans.jsonl"
    crtr("generate", domain, "--count", 9, "--out", instances)
    model = puzzle_run if domain.startswith("npuzzle") else "random"
    options = ["--model", model, "--search", "astar", "--weight", 2 if model == puzzle_run else 0]
    plans.write_text(crtr("solve", domain.split(":")[0], instances, *options, "--json").stdout)
    lengths = [json.loads(line)["length"] for line in plans.read_text().splitlines()]
    verdicts = objects("verify", domain, instances, "--plans", plans)
    assert [(each["valid"], each["length"]) for each in verdicts] == [(True, n) for n in lengths]
    assert len(lengths) == 9


def test_an_oblong_puzzle_is_solved_with_no_model_and_says_so():
    instances = crtr("generate", "npuzzle:size=2x5", "--count", 5).stdout
    done = crtr("solve", "npuzzle", "--json", stdin=instances)
    assert "No model is shipped for this size" in done.stderr
    assert "crtr train npuzzle:size=2x5" in done.stderr
    for line, result in zip(instances.splitlines(), done.stdout.splitlines(), strict=True):
        tiles = [int(tile) for tile in line.replace("|", "").split()]
        for move in json.loads(result)["moves"]:
            blank = tiles.index(0)
            other = blank + {"U": -5, "D": 5, "L": -1, "R": 1}[move]
            tiles[blank], tiles[other] = tiles[other], 0
        assert tiles == [*range(1, 10), 0]


def test_verify_rejects_wrong_plans():
    puzzle = ["verify", "npuzzle", "--instance", EASY, "--moves"]
    assert "does not end at the goal" in crtr(*puzzle, "L", status=1).stdout
    assert "move 2 is illegal" in crtr(*puzzle, "RR", status=1).stdout
    assert "'X'" in refusal(*puzzle, "X")


def test_a_trained_model_beats_an_untrained_one(puzzle_run):
    options = ["--count", 50, "--search", "bestfs", "--budget", 1000]
    [trained] = objects("eval", "--model", puzzle_run, *options, status=(0, 1))
    [untrained] = objects("eval", "npuzzle:size=3", "--model", "random", *options, status=1)
    assert trained["solved"]["1000"] > untrained["solved"]["1000"] + 0.2
    assert trained["spearman"] > 0.7
    assert trained["mean_length"] > 15


def their_network(path, inputs):
    """Saves a random dense network as the authors' code would, and returns its forward pass."""
    rng = np.random.default_rng(0)
    theirs = {"A": np.eye(5, dtype=np.float32), "log_lambda": np.zeros((), np.float32)}
    shapes = {"input_layer": (24, inputs), "layers.0": (24, 24), "res_layers.0": (24, 24),
              "output_layer": (5, 24), "first_ln": (24,), "lns.0": (24,),
              "lns_res.0": (24,)}  # fmt: skip
    for name, shape in shapes.items():
        theirs[f"{name}.weight"] = rng.normal(size=shape).astype(np.float32)
        theirs[f"{name}.bias"] = rng.normal(size=shape[0]).astype(np.float32)
    save_file(theirs, path)

    def linear(x, name):
        return x @ theirs[f"{name}.weight"].T + theirs[f"{name}.bias"]

    def norm(x, name):
        unit = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return unit * theirs[f"{name}.weight"] + theirs[f"{name}.bias"]

    def forward(cells):
        x = norm(linear(np.array(cells, float), "input_layer"), "first_ln").clip(0)
        x += norm(linear(norm(linear(x, "layers.0"), "lns.0").clip(0), "res_layers.0"), "lns_res.0")
        return linear(x, "output_layer")

    return forward


def embedded_after_import(domain, cells, folder):
    crtr("import", domain, folder / "theirs.safetensors", "--out", folder / "model.safetensors")
    crtr("generate", domain, "--count", 1, "--out", folder / "x.npz")
    layout = np.load(folder / "x.npz")["layout"]
    np.savez(
        folder / "x.npz",
        observations=np.array(cells, np.uint16),
        layout=layout,
        terminals=np.arange(len(cells)) == len(cells) - 1,
    )
    crtr("embed", "--model", folder, "--data", folder / "x.npz", "--out", folder / "y.npz")
    return np.load(folder / "y.npz")["embedding"]


def test_an_imported_network_sees_the_cube_as_the_authors_write_it(tmp_path):
    forward = their_network(tmp_path / "theirs.safetensors", 54)
    # After R and then U. The authors' faces go U L F R B D, with the colours o y r b g w.
    ours = ["UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB",
            "UUUUUUFFFUBBRRRRRRRRRFFDFFDDDBDDBDDBFFDLLLLLLLLLUBBUBB"]  # fmt: skip
    theirs = ["yyyyyyyyybbbbbbbbbrrrrrrrrrgggggggggooooooooowwwwwwwww",
              "yyyyyyrrrrrwbbbbbbgggrrwrrwyooggggggbbbyooyoowwowwowwo"]  # fmt: skip
    assert objects("solve", "cube", "--instance", ours[1])[0]["moves"] == "U' R'"
    found = embedded_after_import(
        "cube", [list(map("URFDLB".index, one)) for one in ours], tmp_path
    )
    expected = forward([list(map("oyrbgw".index, one)) for one in theirs])
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_an_imported_network_sees_a_blank_first_puzzle_as_it_is_written(tmp_path):
    forward = their_network(tmp_path / "theirs.safetensors", 9)
    # The goal and a move from it, which crtr shows its networks turned half round and relabelled.
    ours = [[1, 2, 3, 4, 5, 6, 7, 8, 0], [1, 2, 3, 4, 5, 0, 7, 8, 6]]
    theirs = [[0, 1, 2, 3, 4, 5, 6, 7, 8], [3, 1, 2, 0, 4, 5, 6, 7, 8]]
    found = embedded_after_import("npuzzle:size=3", ours, tmp_path)
    np.testing.assert_allclose(found, forward(theirs), atol=1e-3)


def test_import_of_a_dense_network_matches_numpy(tmp_path):
    forward = their_network(tmp_path / "theirs.safetensors", 9)
    model, data, out = tmp_path / "model.safetensors", tmp_path / "x.npz", tmp_path / "y.npz"
    assert "crtr import" in refusal("info", tmp_path / "theirs.safetensors")
    crtr(
        "import", "npuzzle:size=3,goal=blank-last", tmp_path / "theirs.safetensors", "--out", model
    )
    crtr("generate", "npuzzle:size=3", "--count", 1, "--out", data)
    crtr("embed", "--model", model, "--data", data, "--out", out)

    expected = forward(np.load(data)["observations"])
    np.testing.assert_allclose(np.load(out)["embedding"], expected, atol=1e-3)

    model = tmp_path / "l1.safetensors"
    crtr(
        "import",
        "npuzzle:size=3,goal=blank-last",
        tmp_path / "theirs.safetensors",
        "--out",
        model,
        "--distance",
        "l1",
    )
    crtr("embed", "--model", model, "--data", data, "--out", out)
    apart = abs(expected - expected[-1]).sum(1)
    np.testing.assert_allclose(np.load(out)["distance"], apart, atol=1e-2)


@pytest.mark.parametrize(
    ("domain", "file", "count"),
    [
        ("sokoban", "sokoban/boxoban-hard-000.txt", 1000),
        ("cube", "cube/deepcubea-1000.txt", 1000),
        ("npuzzle", "npuzzle/deepcubea-500.txt", 500),
        ("npuzzle:goal=blank-first", "npuzzle/korf-100.txt", 100),
        ("lightsout", "lightsout/deepcubea-500.txt", 500),
    ],
)
def test_public_sets_are_valid_and_solvable(domain, file, count):
    if not (DATA / file).exists():
        pytest.skip(f"{DATA} is absent")
    results = objects("solve", domain, DATA / file, "--model", "random", "--budget", 1, status=1)
    assert [result["status"] for result in results] == ["gave_up"] * count


@pytest.mark.parametrize("folder", ["inputs", "cases"])
def test_the_shared_inputs_read_rightly(folder):
    check = DATA.parent / folder / "check.py"
    if not check.exists() or PROGRAM != TRAINER:
        pytest.skip(f"{check} is absent, or this build cannot train")
    done = subprocess.run([sys.executable, check, PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_run_keeps_the_callers_folder_and_standard_streams(tmp_path):
    if not PROGRAM.is_relative_to(ROOT / "build/pinned"):
        pytest.skip("another build is under test")
    (tmp_path / "plan.txt").write_text("U' R'\n")
    command = [ROOT / "run", "verify", "cube", "-", "plan.txt"]
    done = subprocess.run(command, input="R U", cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "1: valid, 2 moves\n")
