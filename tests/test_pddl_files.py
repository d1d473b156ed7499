"""PDDL as people write it: what is taken, and how a mistake is named."""

import re

import pytest
from command import DATA, crtr, objects, refusal

CLASSIC = sorted((DATA / "pddl/classic").glob("*/"))
DOMAIN = """(define (domain trip)
  (:types car town)
  (:predicates (at ?c - car ?t - town) (road ?a ?b - town))
  (:functions (total-cost) (toll ?a ?b - town))
  (:action drive
    :parameters (?c - car ?a ?b - town)
    :precondition (and (at ?c ?a) (road ?a ?b))
    :effect (and (not (at ?c ?a)) (at ?c ?b) (increase (total-cost) (toll ?a ?b)))))
"""
TASK = """(define (problem one) (:domain trip)
  (:objects mini - car a b c - town)
  (:init (at mini a) (road a b) (road b c) (road a c)
    (= (toll a b) 1) (= (toll b c) 2) (= (toll a c) 9))
  (:goal (at mini c))
  (:metric minimize (total-cost)))
"""
PLAN = "(drive mini a b)\n(drive mini b c)\n"


@pytest.fixture
def files(tmp_path):
    def write(domain=DOMAIN, task=TASK, plan=PLAN, encoding="utf-8"):
        for name, text in (("domain.pddl", domain), ("task.pddl", task), ("plan", plan)):
            (tmp_path / name).write_bytes(text.encode(encoding))
        return f"pddl:{tmp_path / 'domain.pddl'}", tmp_path / "task.pddl", tmp_path / "plan"

    return write


@pytest.mark.skipif(not CLASSIC, reason=f"{DATA} is absent")
def test_classic_plans_verify_at_their_cost_and_fail_when_cut(tmp_path):
    assert len(CLASSIC) == 33
    for folder in CLASSIC:
        task = ["verify", f"pddl:{folder / 'domain.pddl'}", folder / "task.pddl"]
        *steps, comment = (folder / "plan").read_text().splitlines()
        [verdict] = objects(*task, folder / "plan")
        stated = int(re.search(r"cost = (\d+)", comment)[1])
        assert (verdict["length"], verdict["cost"]) == (len(steps), stated), folder.name
        (tmp_path / "cut").write_text("\n".join(steps[:-1]))
        assert "does not end at the goal" in objects(*task, tmp_path / "cut", status=1)[0]["error"]


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        lambda text: text.replace(" ?", "?").replace(") (", ")("),
        lambda text: text.replace("- ", "-"),
        lambda text: text.replace("\n", " ; a (comment\r\n"),
        lambda text: "\ufeff" + text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_spacing_case_and_encoding_change_nothing(files, retype, encoding):
    [verdict] = objects("verify", *files(*map(retype, (DOMAIN, TASK, PLAN)), encoding))
    assert verdict == {"name": "task.pddl", "valid": True, "length": 2, "cost": 3}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(road ?a ?b))\n    :e", "(road ?a ?b)\n    :e", "domain.pddl:7: a '(' on this line"),
        ("(road ?a ?b))\n    :e", "(rood ?a ?b))\n    :e", "7: the predicate 'rood' is not"),
        ("(at ?c ?b)", "(at ?c)", "domain.pddl:8: 'at' takes 2 arguments, not 1"),
        ("(at ?c ?b)", "(at ?a ?b)", "domain.pddl:8: '?a' has the type town, where car"),
        ("(at ?c ?b)", "(at ?c ?z)", "domain.pddl:8: the variable '?z' is not declared"),
        ("(:action", "(:durative-action", "domain.pddl:5: durative actions"),
        ("(road ?a ?b))\n    :e", "(> (toll ?a ?b) 1))\n    :e", "7: numeric fluents"),
        ("(increase (total-cost)", "(increase (toll ?a ?b)", "8: numeric fluents"),
        ("(at mini a)", "(at a mini)", "task.pddl:3: 'a' has the type town, where car"),
        ("(at mini c)", "(at mini d)", "task.pddl:5: the object 'd' is not declared"),
        ("(:domain trip)", "(:domain tour)", "task.pddl:1: this task is for the domain 'tour'"),
        ("(toll a c) 9", "(toll a c) 0.5", "task.pddl:4: a cost must be a whole number"),
        ("(total-cost)))\n", "(total-cost))))\n", "task.pddl:6: this ')' closes no bracket"),
        ("(at mini c)", "(not " * 200 + "(at mini c)" + ")" * 200, "5: brackets are nested over"),
        ("(drive mini b c)", "(fly mini b c)", "plan:2: the domain has no action 'fly'"),
        ("(drive mini b c)", "(drive mini b)", "plan:2: 'drive' takes 3 arguments, not 2"),
        ("(drive mini b c)", "drive mini b c", "plan:2: expected a step such as"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(files, old, new, message):
    texts = [text.replace(old, new) for text in (DOMAIN, TASK, PLAN)]
    assert message in refusal("verify", *files(*texts))


def test_verify_names_the_step_and_the_condition(files):
    plan = "; found by hand\n0: (drive mini a b) [1]\n1: (drive mini b a) [1]\n"
    [verdict] = objects("verify", *files(plan=plan), status=1)
    assert verdict["error"].endswith("plan:3: step 2, (drive mini b a), needs (road b a)")


def test_improve_finds_the_cheaper_and_longer_way(files):
    domain, task, _ = files()
    assert objects("solve", domain, task, "--shorten", 0)[0]["cost"] == 9
    [result] = objects("solve", domain, task, "--shorten", 0, "--improve", "--seconds", 60)
    assert (result["moves"], result["cost"]) == (PLAN.strip(), 3)


def test_plans_go_to_a_file_or_a_folder_and_replace_no_input(files, tmp_path):
    domain, task, plan = files()
    assert "No model was given" in crtr("solve", domain, task, "--plans", plan).stderr
    assert plan.read_text() == PLAN + "; cost = 3 (general cost)\n"
    (tmp_path / "other.pddl").write_text(TASK.replace("(at mini c)", "(at mini b)"))
    done = crtr("solve", domain, tmp_path, "--plans", tmp_path / "out", "--json")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["other.plan", "task.plan"]
    plan.write_text(done.stdout)
    for plans in (tmp_path / "out", plan):
        assert [each["cost"] for each in objects("verify", domain, tmp_path, plans)] == [1, 3]
    for victim in (task, tmp_path / "domain.pddl"):
        assert "also an input" in refusal("solve", domain, task, "--plans", victim)


def test_a_state_past_the_limit_is_refused(files):
    domain = """(define (domain d) (:predicates (p ?a ?b ?c))
      (:action set :parameters (?a ?b ?c) :effect (p ?a ?b ?c)))"""
    names = " ".join(f"o{n}" for n in range(300))
    task = f"(define (problem p) (:domain d) (:objects {names}) (:init) (:goal (p o1 o2 o3)))"
    assert "a state is over the limit of 1 MB" in refusal("solve", *files(domain, task)[:2])
