"""Learning a PDDL domain from its small tasks."""

import json
import shutil

import pytest
from command import ROOT, crtr, objects, refusal, settings
from runs import same_weights

COURIER = ROOT / "examples/courier"
DOMAIN = f"pddl:{COURIER / 'domain.pddl'}"
QUICK = ["--threads", 1, *settings(round_steps=100, round_nodes=50000, validation_count=1)]
TRAIN = ["train", DOMAIN, "--instances", COURIER / "small", *QUICK]
LARGE = ["solve", DOMAIN, COURIER / "large.pddl", "--budget", 10000]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("courier")
    crtr(*TRAIN, "--steps", 400, "--out", folder)
    return folder


def test_eight_parcels_teach_it_to_carry_four_hundred(run):
    # Each parcel is loaded and unloaded, and there are 100 roads.
    assert objects(*LARGE, "--model", run)[0]["cost"] == 900
    for model in ("none", "random"):
        assert objects(*LARGE, "--model", model, status=1)[0]["status"] == "gave_up"


def test_a_model_takes_its_domain_however_it_is_laid_out_and_no_other(run, tmp_path):
    text = (COURIER / "domain.pddl").read_text()
    solve = ["solve", f"pddl:{tmp_path / 'd.pddl'}", COURIER / "small/round-1.pddl", "--model", run]
    (tmp_path / "d.pddl").write_text(text.upper().replace(" ?", "?").replace(")", " )"))
    crtr(*solve)
    (tmp_path / "d.pddl").write_text(text.replace("(van-at depot) ", ""))
    assert "trained on another domain" in refusal(*solve)
    assert "this model is for pddl" in refusal("solve", "cube", "--instance", "R", "--model", run)
    assert "for cube, not pddl" in refusal(*solve[:-1], "cube")


def test_eval_takes_the_domain_from_the_model(run):
    [figures] = objects("eval", "--model", run, "--instances", COURIER / "small")
    assert figures["instances"] == 8


@pytest.mark.parametrize("search", ["bestfs", "astar", "beam"])
def test_the_other_searches_work_with_any_threads(run, search):
    solve = ["solve", DOMAIN, COURIER / "small", "--search", search]
    for model in (run, "none"):
        one, two = (objects(*solve, "--model", model, "--threads", count) for count in (1, 3))
        assert [result["moves"] for result in one] == [result["moves"] for result in two]


def test_a_run_resumes_exactly(tmp_path):
    common = [*settings(round_steps=4, schedule="constant"), "--out"]
    crtr(*TRAIN, "--steps", 10, *common, tmp_path / "whole")
    crtr(*TRAIN, "--steps", 6, *common, tmp_path / "parts")
    crtr("train", DOMAIN, "--resume", "--steps", 10, "--threads", 1, "--out", tmp_path / "parts")
    assert same_weights(tmp_path / "whole", tmp_path / "parts")


def test_a_plan_beside_a_task_is_used_where_search_finds_none(run, tmp_path):
    task = shutil.copy(COURIER / "large.pddl", tmp_path)
    crtr(*LARGE, "--model", run, "--plans", tmp_path / "large.plan")
    little = settings(round_nodes=10, practice_budget=10, validation_budget=2, batch=2)
    done = crtr("train", DOMAIN, "--instances", task, "--steps", 1, "--out", tmp_path / "run",
                *QUICK, *little)  # fmt: skip
    assert "Starting from 1 plan beside the tasks" in done.stderr
    assert json.loads((tmp_path / "run/plans.jsonl").read_text())["cost"] == 900


def test_a_stored_run_still_solves_and_resumes(tmp_path):
    """Its model rests on the hashes of the terms, and its plans on the numbers of the moves."""
    folder = shutil.copytree(ROOT / "tests/formats/run-pddl", tmp_path / "run")
    assert objects(*LARGE, "--model", folder)[0]["cost"] == 900
    before = (folder / "plans.jsonl").read_text()
    crtr("train", DOMAIN, "--resume", "--steps", 402, "--threads", 1, "--out", folder)
    assert (folder / "plans.jsonl").read_text() == before
