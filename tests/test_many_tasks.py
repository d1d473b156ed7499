"""Naming tasks, and the files that their plans go to."""

import shutil

import pytest
from command import ROOT, crtr, objects, refusal

DOMAIN = ROOT / "examples/courier/domain.pddl"
TASK = (ROOT / "examples/courier/small/round-1.pddl").read_text()
STUCK = TASK.replace("(road s1 depot)", "")
EASIER = TASK.replace("(forall (?p - parcel) (delivered ?p))", "(van-at depot)")


def write(folder, tasks):
    for name, text in tasks.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(text)
    return [folder / name for name in tasks]


def names(*arguments):
    return [result["name"] for result in objects("solve", *arguments)]


def test_a_pattern_gives_its_tasks_in_natural_order_without_the_domain(tmp_path):
    write(tmp_path, dict.fromkeys(["p10.pddl", "p2.pddl", "p1.pddl"], TASK))
    domain = shutil.copy(DOMAIN, tmp_path)
    wanted = ["p1.pddl", "p2.pddl", "p10.pddl"]
    assert names(domain, *sorted(tmp_path.iterdir())) == wanted
    assert names(f"pddl:{domain}", tmp_path) == wanted


def test_a_file_of_rules_with_another_ending_is_told_its_prefix(tmp_path):
    domain = shutil.copy(DOMAIN, tmp_path / "rules.txt")
    assert f"write pddl:{domain}" in refusal("solve", domain, "--instance", TASK)


def test_every_task_has_a_name_and_a_plan_of_its_own(tmp_path):
    tasks = {"a.pddl": TASK, "a.PDDL": EASIER, "b.PDDL": TASK, "inner/a.pddl": EASIER}
    write(tmp_path / "tasks", tasks)
    assert sorted(names(DOMAIN, tmp_path / "tasks", "--plans", tmp_path / "out")) == sorted(tasks)
    plans = {str(plan.relative_to(tmp_path / "out")) for plan in tmp_path.rglob("*.plan")}
    assert plans == {"a.plan", "a.PDDL.plan", "b.plan", "inner/a.plan"}
    verdicts = objects("verify", DOMAIN, tmp_path / "tasks", tmp_path / "out")
    assert {each["name"]: each["length"] for each in verdicts} == {
        name: 5 if text == TASK else 1 for name, text in tasks.items()
    }


def test_tasks_of_one_name_in_two_folders_keep_apart(tmp_path):
    files = write(tmp_path, {"x/task.1": TASK, "x/task.2": EASIER, "y/task.1": EASIER})
    assert names(DOMAIN, *files, "--plans", tmp_path / "out") == [
        "x/task.1",
        "x/task.2",
        "y/task.1",
    ]
    verdicts = objects("verify", DOMAIN, *files, "--plans", tmp_path / "out")
    assert [each["length"] for each in verdicts] == [5, 1, 1]


def test_training_does_not_take_in_a_folder_of_tests(tmp_path):
    write(tmp_path / "set", {"training/a.pddl": TASK, "testing/easy/a.pddl": TASK})
    error = refusal("train", DOMAIN, "--instances", tmp_path / "set", "--out", tmp_path / "run")
    assert "testing: this folder seems to hold tests" in error


@pytest.mark.parametrize("text", [TASK, DOMAIN.read_text(), "; only a note\n", "(half\n"])
@pytest.mark.parametrize("place", ["out/a.plan", "out/"])
def test_a_plan_replaces_only_a_plan(text, place, tmp_path):
    task, other = write(tmp_path, {"a.pddl": TASK, "out/a.plan": text})
    assert "not replaced" in refusal("solve", DOMAIN, task, "--plans", f"{tmp_path}/{place}")
    assert other.read_text() == text


@pytest.mark.parametrize(("text", "status"), [(STUCK, 1), (TASK[:-9], 2)])
@pytest.mark.parametrize("place", ["out/a.plan", "out/"])
def test_an_earlier_plan_neither_looks_current_nor_is_lost(text, status, place, tmp_path):
    (tmp_path / "out").mkdir()
    command = [
        "solve",
        DOMAIN,
        *write(tmp_path, {"a.pddl": TASK}),
        "--plans",
        f"{tmp_path}/{place}",
    ]
    crtr(*command)
    plan = (tmp_path / "out/a.plan").read_text()
    write(tmp_path, {"a.pddl": text})
    crtr(*command, status=status)
    assert {file.name: file.read_text() for file in (tmp_path / "out").iterdir()} == {
        "a.plan.old": plan
    }
    write(tmp_path, {"a.pddl": EASIER})
    crtr(*command)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["a.plan"]


def test_a_name_stays_on_its_line(tmp_path):
    write(tmp_path, {"two\nlines.pddl": TASK, "bad\none.pddl": "(define"})
    done = crtr("solve", DOMAIN, tmp_path, status=2)
    assert "two\\nlines.pddl: solved" in done.stdout
    assert "bad\\none.pddl:1: " in done.stderr
