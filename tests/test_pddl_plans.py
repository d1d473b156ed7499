"""Plans as other planners print them. The logs are made up after theirs."""

import pytest
from command import crtr, objects

DOMAIN = """(define (domain hike) (:predicates (at ?x) (trail ?a ?b) (seen))
  (:action walk :parameters (?a ?b) :precondition (and (at ?a) (trail ?a ?b))
    :effect (and (not (at ?a)) (at ?b)))
  (:action search :precondition (at top) :effect (seen)))
"""
TASK = """(define (problem day) (:domain hike) (:objects hut col top)
  (:init (at hut) (trail hut col) (trail col top) (trail col hut)) (:goal (seen)))
"""
# Each ends its plan with an action whose name its log may use too.
PLANS = {
    "fast downward": "[t=0.1s, 9 KB] Solution found!\nwalk hut col (1)\nwalk col top (1)\n"
    "search  (1)\n[t=0.1s, 9 KB] Plan length: 3 step(s).\nSearch time: 0.1s\nSolution found.\n"
    "search exit code: 0",
    "ff": "ff: parsing domain file\nCueing down from goal distance:    3 into depth [1]\n"
    "                                   2            [1]\nff: found legal plan as follows\n\n"
    "step    0: WALK HUT COL\n        1: WALK COL TOP\n        2: SEARCH\n        3: REACH-GOAL\n"
    "time spent:    0.00 seconds instantiating 4 easy, 0 hard action templates\n"
    "               0.00 seconds total time",
    "lpg": "Plan computed:\n   Time: (ACTION) [action Duration; action Cost]\n"
    " 0.0000: (WALK HUT COL) [D:1.00; C:1.00]\n 2.0000: (SEARCH) [D:1.00; C:1.00]\n"
    " 1.0000: (WALK COL TOP) [D:1.00; C:1.00]\nSolution number: 1\nActions:         3",
    "popf": "Constructing lookup tables: [10%] [20%]\nb (2.000 | 0.000)b (1.000 | 0.001);;;; "
    "Solution Found\n; Cost: 0.002\n0.000: (walk hut col)  [0.001]\n0.001: (walk col top)  [0.001]"
    "\n0.002: (search)  [0.001]",
    "optic": "; Plan found with metric 0.004\n0.000: (walk hut col) [0.001]\n0.001: (walk col hut)"
    " [0.001]\n\n * All goal deadlines now no later than 0.004\n(G)\n; Plan found with metric 0.002"
    "\n0.000: (walk hut col) [0.001]\n0.001: (walk col top) [0.001]\n0.002: (search) [0.001]",
    "enhsp": "Grounding..\n|F|:4\ng(n)= 1.0 h(n)=2.0\nProblem Solved\n\nFound Plan:\n"
    "0.0: (walk hut col)\n0.0: -----waiting---- [1.0]\n1.0: (walk col top )\n2.0: (search)\n"
    "\nPlan-Length:3\nMetric (Search):3.0",
    "madagascar": "Horizon 5: 44 variables\nSAT (2 decisions 0 conflicts)\nPLAN FOUND: 5 steps\n"
    "STEP 0.9: walk(hut,col)\nSTEP 0.10: walk(col,top) search()\n3 actions in the plan.",
    "pyperplan": "2024-05-01 10:00:00,123 INFO     Search start: day\n"
    "(walk hut col)\n(walk col top)\n(search)",
    "unified-planning": "SequentialPlan:\n    walk(hut, col)\n    walk(col, top)\n    search",
    "a list": "1. walk hut col\n2. walk col top\n10. search",
    "by time": "10: (search)\n2: (walk hut col)\n9.5: (walk col top)",
}


@pytest.fixture
def files(tmp_path):
    def write(plan):
        for name, text in (("domain.pddl", DOMAIN), ("task.pddl", TASK), ("plan", plan)):
            (tmp_path / name).write_text(text)
        return f"pddl:{tmp_path / 'domain.pddl'}", tmp_path / "task.pddl", tmp_path / "plan"

    return write


@pytest.mark.parametrize("planner", PLANS)
def test_a_planners_output_is_its_plan(files, planner):
    [verdict] = objects("verify", *files(PLANS[planner]))
    assert verdict["length"] == 3
    wrong = PLANS[planner].replace("top", "hut").replace("TOP", "HUT")
    assert "step 3, (search), needs" in objects("verify", *files(wrong), status=1)[0]["error"]


def test_times_overrule_the_order_of_the_lines(files):
    plan = "2: (walk hut col)\n1: (walk col top)\n3: (search)"
    assert "plan:2: step 1, (walk col top)" in objects("verify", *files(plan), status=1)[0]["error"]


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("step 0: WALK HUT COL\n1: WAKL COL TOP", "2: the domain has no action 'wakl'; did you"),
        ("walk hut col\nwalk col tpo (1)", "2: the object 'tpo' is not declared; did you mean"),
        ("(walk hut col)\n(walk col top)\n(search)\n(serch)", "4: the domain has no action"),
        ("(walk hut col)\nand so on\n(walk col top)", "2: expected a step"),
        ("(walk hut col)\nand then walk col top", "2: expected a step"),
        ("(walk hut col)\n(walk col top", "2: a '(' on this line is never closed"),
        ("Search stopped without finding a solution.", "1: expected a step"),
        ("2: (walk col top)\n1: (walk hut col)\n(search)", "3: this step has no time"),
    ],
)
def test_no_step_is_passed_over_as_a_log(files, plan, message):
    assert f"plan:{message}" in crtr("verify", *files(plan), status=2).stderr
