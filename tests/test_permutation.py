import csv
import json

import pytest
from command import DATA, TINY, crtr, objects, refusal

LRX = {
    "actions": [[1, 2, 3, 4, 5, 0], [5, 0, 1, 2, 3, 4], [1, 0, 2, 3, 4, 5]],
    "names": list("LRX"),
}


@pytest.fixture(scope="module")
def lrx(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lrx")
    (folder / "lrx.json").write_text(json.dumps(LRX))
    crtr("train", f"perm:{folder}/lrx.json", "--steps", 300, "--out", folder / "run", *TINY,
         "--set", "batch=200", "--threads", 1)  # fmt: skip
    return folder


def test_plans_solve_the_files_puzzle_with_less_search_than_chance(lrx):
    domain = f"perm:{lrx}/lrx.json"
    instances = crtr("generate", domain, "--count", 20).stdout
    options = ["solve", domain, "--search", "beam", "--width", 16]
    results = objects(*options, "--model", lrx / "run", stdin=instances)
    for line, result in zip(instances.split("\n"), results, strict=False):
        labels = [int(label) for label in line.split()]
        for name in result["moves"].split():
            labels = [labels[place] for place in LRX["actions"][LRX["names"].index(name)]]
        assert labels == list(range(6))
    blind = objects(*options, "--model", "random", stdin=instances, status=(0, 1))
    assert len(results) == 20
    assert sum(each["nodes"] for each in results) < 0.7 * sum(each["nodes"] for each in blind)


def test_a_model_carries_its_puzzle_and_refuses_others(lrx, tmp_path):
    assert objects("eval", "--model", lrx / "run", "--count", 5)[0]["solved"]["6000"] == 1
    crtr("report", lrx / "run", "--count", 2, "--out", tmp_path / "report.html")
    other = tmp_path / "other.json"
    solve = ["solve", f"perm:{other}", "--instance", "1 0 2 3 4 5"]
    other.write_text(json.dumps(LRX, indent=2), encoding="utf-16")
    assert objects(*solve, "--model", lrx / "run")[0]["moves"] == "X"
    assert f"crtr train perm:{other} --out" in refusal(*solve)
    for change in [{"goal": [5, 4, 3, 2, 1, 0]}, {"actions": LRX["actions"][::-1]}]:
        other.write_text(json.dumps(LRX | change))
        assert "other moves or another goal" in refusal(*solve, "--model", lrx / "run")
        assert "cannot resume" in refusal(
            "train", f"perm:{other}", "--out", lrx / "run", "--resume"
        )


def test_kaggle_answers_are_written_and_verified(tmp_path):
    (tmp_path / "puzzle_info.csv").write_text(
        "puzzle_type,allowed_moves\nring,\"{'f1': [1, 2, 3, 4, 0]}\"\n"
    )
    puzzles, answers = tmp_path / "puzzles.csv", tmp_path / "answers.csv"
    puzzles.write_text(
        "id,puzzle_type,solution_state,initial_state,num_wildcards\n"
        "7,ring,A;B;C;D;E,C;D;E;A;B,0\n"
        "9,ring,A;B;C;D;E,E;B;A;C;D,2\n"
    )
    solve = ["solve", f"perm:{puzzles}", puzzles, "--model", "random", "--search", "beam"]
    crtr(*solve, "--answers", answers)
    assert answers.read_text() == "id,moves\n7,-f1.-f1\n9,f1\n"
    assert "not replaced" in refusal(*solve, "--answers", puzzles)
    answers.write_text("id,moves\n9,f1\n8,f1\n")
    verdicts = objects("verify", f"perm:{puzzles}", puzzles, answers, status=1)
    assert [(each["name"], each["valid"]) for each in verdicts] == [("7", False), ("9", True)]
    answers.write_text("My answers\nnote;Moves;ID;\nx;f1;9.0;\n;;;\ny;-f1.-f1;7;\n")
    crtr("verify", f"perm:{puzzles}", puzzles, answers)
    assert "not replaced" in refusal(*solve, "--answers", answers)


@pytest.mark.parametrize("name", ["r.1", '"q', 'a""b', "=1+1", "-1+cmd|x", "'=a", "{a", "a;b", "é"])
def test_answers_read_back_and_hold_no_formula(name, tmp_path):
    puzzle, answers = tmp_path / "ring.json", tmp_path / "answers.csv"
    puzzle.write_text(json.dumps({"actions": [[1, 2, 3, 0]], "names": [name]}))
    instances = [f"perm:{puzzle}", "--instance", "3 0 1 2\n2 3 0 1"]
    crtr("solve", *instances, "--model", "random", "--answers", answers)
    assert [each["length"] for each in objects("verify", *instances, "--plans", answers)] == [1, 2]
    first, _ = csv.DictReader(answers.read_text().splitlines())
    assert first["moves"] == ("'" + name if name.lstrip("'")[0] in "=-" else name)


def test_two_moves_do_not_read_back_as_a_third(tmp_path):
    puzzle, answers = tmp_path / "ring.json", tmp_path / "answers.csv"
    actions = [[1, 2, 3, 4, 0], [1, 0, 2, 3, 4]]
    puzzle.write_text(json.dumps({"actions": actions, "names": ["a", "a.a"]}))
    instance = [f"perm:{puzzle}", "--instance", "3 4 0 1 2"]
    crtr("solve", *instance, "--model", "random", "--search", "beam", "--answers", answers)
    assert objects("verify", *instance, "--plans", answers)[0]["length"] == 2


def test_an_id_stays_text(tmp_path):
    (tmp_path / "puzzle_info.csv").write_text("puzzle_type,allowed_moves\nx,\"{'f': [1, 0]}\"\n")
    puzzles, answers = tmp_path / "puzzles.csv", tmp_path / "answers.csv"
    puzzles.write_text(
        "id,puzzle_type,solution_state,initial_state,num_wildcards\n"
        '=1+1,x,A;B,B;A,0\n"a,""b",x,A;B,B;A,0\n'
    )
    crtr("solve", f"perm:{puzzles}", puzzles, "--model", "random", "--answers", answers)
    assert answers.read_text() == 'id,moves\n\'=1+1,f\n"a,""b",f\n'
    crtr("verify", f"perm:{puzzles}", puzzles, answers)


def test_answers_that_would_not_read_back_are_refused(tmp_path):
    puzzle = tmp_path / "ring.json"
    puzzle.write_text(json.dumps({"actions": [[1, 0]], "names": ["a\u00a0b"]}))
    solve = ["solve", f"perm:{puzzle}", "--instance", "1 0", "--model", "random"]
    assert "would not read back" in refusal(*solve, "--answers", tmp_path / "answers.csv")


@pytest.mark.parametrize(
    ("name", "places"),
    [("cube-2x2x2", 24), ("wreath-12-12", 22), ("lrx-10", 10), ("pancake-20", 20)],
)
def test_public_puzzles_load(name, places):
    path = DATA / f"permutation/{name}.json"
    if not path.exists():
        pytest.skip(f"{DATA} is absent")
    labels = crtr("generate", f"perm:{path}", "--count", 1).stdout.split()
    assert sorted(map(int, labels)) == list(range(places))


def test_one_command_checks_a_submission_of_many_types_and_goals(tmp_path):
    (tmp_path / "puzzle_info.csv").write_text(
        "puzzle_type,allowed_moves\nring,\"{'f': [1, 2, 0]}\"\npair,\"{'x': [1, 0]}\"\n"
    )
    puzzles, answers = tmp_path / "puzzles.csv", tmp_path / "answers.csv"
    puzzles.write_text(
        "id,puzzle_type,solution_state,initial_state,num_wildcards\n"
        "0,ring,A;B;C,C;A;B,0\n1,pair,A;B,B;A,0\n2,ring,A;A;B,A;B;A,0\n3,ring,A;B;A,A;A;B,0\n"
    )
    answers.write_text("id,moves\n0,f\n1,x.x.x\n2,-f\n3,-f\n")
    verdicts = objects("verify", f"perm:{puzzles}", puzzles, answers, status=1)
    assert [each["valid"] for each in verdicts] == [True, True, True, False]
    assert len(objects("verify", f"perm:{puzzles},type=pair", puzzles, answers)) == 1


def test_the_centres_of_the_public_4x4x4_are_alike():
    path = DATA / "permutation/4x4x4.gap"
    if not path.exists():
        pytest.skip(f"{DATA} is absent")
    labels = crtr("generate", f"perm:{path}", "--count", 1).stdout.split()
    assert (len(labels), len(set(labels))) == (96, 72 + 6)
