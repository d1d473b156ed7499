"""Why a PDDL task has no plan."""

import collections
import re

import pytest
from command import ROOT, objects
from python.random_pddl import Trades, text

DOMAIN = """(define (domain Depot)
  (:types robot place key)
  (:predicates (At ?r - robot ?p - place) (Road ?a ?b - place) (locked ?p - place)
    (lies ?k - key ?p - place) (has ?r - robot ?k - key) (fits ?k - key ?p - place)
    (painted ?p - place) (flooded ?p - place))
  (:functions (len ?a ?b - place))
  (:action Move :parameters (?r - robot ?a ?b - place)
    :precondition (and (At ?r ?a) (Road ?a ?b) (not (locked ?b)) (not (flooded ?b)))
    :effect (and (not (At ?r ?a)) (At ?r ?b)))
  (:action take :parameters (?r - robot ?k - key ?p - place)
    :precondition (and (At ?r ?p) (lies ?k ?p)) :effect (and (not (lies ?k ?p)) (has ?r ?k)))
  (:action unlock :parameters (?r - robot ?k - key ?p - place)
    :precondition (and (has ?r ?k) (fits ?k ?p))
    :effect (and (not (locked ?p)) (not (has ?r ?k)))))
"""
COSTLY = DOMAIN.replace("(At ?r ?b)))", "(At ?r ?b) (increase (total-cost) (len ?a ?b))))")
BLOCKS = """(define (domain Depot) (:predicates (on ?a ?b) (down ?a) (clear ?a) (held ?a) (idle))
  (:action lift :parameters (?a) :precondition (and (idle) (clear ?a) (down ?a))
    :effect (and (held ?a) (not (idle)) (not (clear ?a)) (not (down ?a))))
  (:action drop :parameters (?a) :precondition (held ?a)
    :effect (and (idle) (clear ?a) (down ?a) (not (held ?a))))
  (:action unstack :parameters (?a ?b) :precondition (and (idle) (clear ?a) (on ?a ?b))
    :effect (and (held ?a) (clear ?b) (not (idle)) (not (clear ?a)) (not (on ?a ?b))))
  (:action stack :parameters (?a ?b) :precondition (and (held ?a) (clear ?b))
    :effect (and (idle) (clear ?a) (on ?a ?b) (not (held ?a)) (not (clear ?b)))))
"""
THINGS = "R1 - robot Hall Dock yard - place k1 - key"
TO_DOCK = "`(At R1 Dock)` needs `(Move R1 Hall Dock)`, which needs "


def task_of(init, goal, things=THINGS):
    return f"(define (problem p) (:domain depot) (:objects {things}) (:init {init}) (:goal {goal}))"


@pytest.fixture
def solve(tmp_path):
    def result(domain, task, *options):
        (tmp_path / "domain.pddl").write_text(domain)
        (tmp_path / "task.pddl").write_text(task)
        files = f"pddl:{tmp_path / 'domain.pddl'}", tmp_path / "task.pddl"
        return objects("solve", *files, "--threads", 1, *options, status=[0, 1])[0]

    return result


@pytest.fixture
def why(solve):
    def reason(*arguments):
        result = solve(*arguments)
        assert result["status"] == "unsolvable", result
        return result["error"]

    return reason


@pytest.mark.parametrize(
    ("init", "goal", "reason"),
    [
        ("(road dock hall)", "(at r1 dock)",
         TO_DOCK + "`(Road Hall Dock)`. The task has only `(Road Dock Hall)`."),
        ("(road dock hall) (road yard dock) (road dock yard)", "(at r1 dock)",
         TO_DOCK + "`(Road Hall Dock)`. The task has only `(Road Dock Hall)`."),
        ("(road yard dock) (road dock yard)", "(at r1 dock)",
         TO_DOCK + "`(Road Hall Dock)`. The task has no `(Road Hall Dock)`, and no action makes it "
         "true. The nearest that it has is `(Road yard Dock)`."),
        ("(road hall yard)", "(and (at r1 hall) (painted yard))",
         "`(painted yard)` cannot be reached. The task has no `(painted yard)`, and no action makes"
         " it true."),
        ("(flooded yard)", "(not (flooded yard))",
         "`(not (flooded yard))` cannot be reached. The task has `(flooded yard)`, and no action "
         "makes it false."),
        ("(road hall dock) (flooded dock)", "(at r1 dock)",
         TO_DOCK + "`(not (flooded Dock))`. The task has `(flooded Dock)`, and no action makes it "
         "false."),
        ("(road hall dock) (locked dock) (fits k1 dock) (lies k1 dock)", "(at r1 dock)",
         TO_DOCK + "`(not (locked Dock))`, which needs `(unlock R1 k1 Dock)`, which needs "
         "`(has R1 k1)`, which needs `(take R1 k1 Dock)`, which needs `(At R1 Dock)` again. "
         "None of these holds at the start, so none can come first."),
        ("(road hall dock) (road hall yard)", "(and (at r1 dock) (at r1 yard))",
         "The goal needs `(At R1 Dock)` and `(At R1 yard)`, which are never true together."),
        ("(road hall dock)", "(and (at r1 dock) (not (at r1 dock)))",
         "The goal needs `(At R1 Dock)` to be both true and false."),
        ("(road hall dock) (road hall yard) (lies k1 yard)", "(and (at r1 dock) (has r1 k1))",
         "The goal needs `(At R1 Dock)` and `(has R1 k1)`, which are never true together, though "
         "each can be reached alone."),
        ("(road hall dock) (road hall yard) (lies k1 yard) (locked dock) (fits k1 dock)",
         "(at r1 dock)",
         TO_DOCK + "`(At R1 Hall)` and `(not (locked Dock))`, which are never true together."),
        ("(road dock hall)", "(exists (?r - robot) (at ?r dock))",
         "`(exists (?r - robot) (At ?r Dock))` needs, for instance, `(At R1 Dock)`, which needs"),
    ],
)  # fmt: skip
def test_it_names_the_goal_and_what_that_lacks(why, init, goal, reason):
    assert why(DOMAIN, task_of(f"(at r1 hall) {init}", goal)).startswith(reason)


@pytest.mark.parametrize("roads", ["(road hall dock)", "(road hall dock) (road dock hall)"])
def test_a_robot_that_is_nowhere_lacks_no_road(why, roads):
    assert why(DOMAIN, task_of(roads, "(at r1 dock)")) == (
        TO_DOCK + "`(At R1 Hall)`. The task starts with no `(At R1 ...)` at all."
    )


def test_swapped_objects_show_without_types_too(why):
    domain = re.sub(r" - \w+|\(:types.*", "", DOMAIN)
    task = task_of("(at hall r1) (road hall dock)", "(at r1 dock)", "R1 Hall Dock")
    assert why(domain, task) == TO_DOCK + "`(At R1 Hall)`. The task has only `(At Hall R1)`."


def test_a_type_with_no_object(why):
    task = task_of("(at r1 a) (road a b) (locked b)", "(at r1 b)", "r1 - robot a b - place")
    assert why(DOMAIN, task).endswith(
        "`(unlock ?r ?k b)`, which needs an object of the type `key`. The task has no such object."
    )


@pytest.mark.parametrize("metric", ["", "(:metric minimize (total-cost))"])
def test_a_missing_value_is_named_with_a_metric_and_without(why, metric, tmp_path):
    task = task_of("(at r1 hall) (road hall dock) (= (len dock hall) 2)", "(at r1 dock)")
    assert why(COSTLY, task[:-1] + metric + ")") == (
        TO_DOCK + "a value for `(len Hall Dock)`. The task gives only `(len Dock Hall)`."
    )
    files = f"pddl:{tmp_path / 'domain.pddl'}", tmp_path / "task.pddl"
    [verdict] = objects("verify", *files, "--moves", "(move r1 hall dock)", status=1)
    assert "needs a value for (len Hall Dock)" in verdict["error"]


def test_a_long_chain_keeps_its_ends(why):
    roads = [f"(road p{n + 1} p{n})" if n == 7 else f"(road p{n} p{n + 1})" for n in range(900)]
    things = f"r1 - robot {' '.join(f'p{n}' for n in range(901))} - place"
    reason = why(DOMAIN, task_of("(at r1 p0)" + "".join(roads), "(at r1 p900)", things))
    assert reason.startswith("`(At r1 p900)` needs `(Move r1 p899 p900)`")
    assert reason.endswith("needs `(Road p7 p8)`. The task has only `(Road p8 p7)`.")
    assert len(reason) < 600


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ("(clear b7)", ["(on b6 b7)", "(clear b7)"]),
        ("(on b3 x)", ["(on b3 b4)", "(on b3 x)"]),
        ("(held x) (idle)", ["(held x)", "(idle)"]),
        ("(on x y) (on y z) (on z x)", ["(on x y)", "(on y z)", "(on z x)"]),
    ],
)
def test_goals_that_exclude_each_other_need_no_search(why, more, named):
    blocks = ["x", "y", "z", *(f"b{n}" for n in range(200))]
    init = "(idle)" + "".join(f"(down {block}) (clear {block})" for block in blocks)
    tower = "".join(f"(on b{n} b{n + 1})" for n in range(199))
    reason = why(BLOCKS, task_of(init, f"(and {tower} {more})", " ".join(blocks)), "--budget", 1)
    assert re.findall("`(.*?)`", reason.split(".")[0]) == named


def test_too_few_to_go_round(why):
    domain = """(define (domain depot) (:predicates (full ?c) (lit ?l))
      (:action light :parameters (?c ?l) :precondition (full ?c)
        :effect (and (not (full ?c)) (lit ?l))))"""
    task = task_of("(full a) (full b)", "(and (lit x) (lit y) (lit z))", "a b x y z")
    assert "at most 2 of these 3 are ever true together" in why(domain, task, "--budget", 1)


@pytest.mark.parametrize(
    "actions",
    [
        """(:action take :parameters (?h ?x) :precondition (not (busy ?h))
             :effect (and (busy ?h) (holds ?h ?x)))
           (:action give :parameters (?h ?x) :precondition (holds ?h ?x)
             :effect (and (not (busy ?h)) (not (holds ?h ?x))))""",
        """(:action take :parameters (?h ?x)
             :effect (and (forall (?y) (not (holds ?h ?y))) (holds ?h ?x)))""",
    ],
)
def test_a_hand_holds_one_thing_however_that_is_said(solve, why, actions):
    domain = f"(define (domain depot) (:predicates (busy ?h) (holds ?h ?x)) {actions})"
    task = task_of("", "(and (holds left a) (holds left b))", "left right a b")
    assert "never true together" in why(domain, task, "--budget", 1)
    assert solve(domain, task.replace("left b", "right b"))["status"] == "solved"


def test_a_task_too_large_to_relax_is_explained_all_the_same(why):
    count = range(3000)
    things = [*(f"p{n} - parcel h{n} - shelf" for n in count), "s1 s2 - stop"]
    init = "".join(f"(waiting p{n} s1) (free h{n})" for n in count)
    init += "(van-at s1) (road s1 s2) (road depot s2)"
    task = task_of(init, f"(and {''.join(f'(delivered p{n})' for n in count)})", " ".join(things))
    domain = (ROOT / "examples/courier/domain.pddl").read_text().replace("courier)", "depot)")
    assert why(domain, task, "--budget", 1).endswith("The task has only `(road depot s2)`.")


def test_no_proof_and_no_reason_is_wrong_on_random_tasks(solve):
    """Sets of atoms, with no shortcuts, say which states there are."""
    kinds = collections.Counter()
    for seed in range(150):
        task = Trades(seed)
        states = task.states()
        if states is None:
            continue
        result = solve(task.domain_text(), task.task_text())
        assert (result["status"] == "solved") == any(map(task.is_goal, states)), seed
        first = result.get("error", "").split(". ")[0]
        named = {atom for atom in re.findall("`(.*?)`", first) if not atom.startswith("(act")}
        holding = [task.true_literals(state) for state in states]
        if first.startswith("The goal needs") and "both true and false" not in first:
            kinds["clash"] += 1
            assert named <= set(map(text, task.goal[1:])), seed
            assert not any(named <= each for each in holding), seed
        elif first.startswith("`") and "together" not in first:
            kinds["chain"] += 1
            assert not any(named & each for each in holding), seed
        kinds[result["status"]] += 1
    assert min(kinds[kind] for kind in ("clash", "chain", "solved")) >= 10, kinds
