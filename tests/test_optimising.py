"""Learning to schedule and route, and the models that come with crtr."""

import signal

import pytest
from command import DATA, crtr, objects, refusal, settings
from runs import same_weights, start

QUICK = ["--threads", 1, *settings(validation_count=2, validation_budget=500, batch=64)]
QUICK += settings(round_steps=50, round_nodes=100000, practice_width=4, pool=300)


def costs(domain, instances, *options):
    return [each["cost"] for each in objects("solve", domain, *options, stdin=instances)]


def generated(spec, count):
    return crtr("generate", spec, "--count", count, "--seed", 5).stdout


def wins_and_losses(ours, theirs):
    pairs = list(zip(ours, theirs, strict=True))
    return sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)


@pytest.mark.parametrize("learner", ["policy", "crtr"])
def test_what_it_learns_on_small_shops_carries_to_larger_ones(learner, tmp_path):
    options = ["--learner", learner, "--steps", 500, *QUICK]
    crtr("train", "jobshop:jobs=6-10,machines=4-8", *options, "--out", tmp_path / "run")
    shops = generated("jobshop:jobs=20,machines=16", 40)
    learned = costs("jobshop", shops, "--width", 1, "--model", tmp_path / "run")
    for model in ("none", "random"):
        wins, losses = wins_and_losses(
            learned, costs("jobshop", shops, "--width", 1, "--model", model)
        )
        assert wins > 2 * losses, model


@pytest.mark.parametrize("spec", ["jobshop:jobs=30,machines=20", "tsp:cities=100"])
def test_a_shipped_model_beats_learning_off_in_the_same_beam(spec):
    name, instances = spec.split(":")[0], generated(spec, 150)
    off = costs(name, instances, "--width", 4, "--model", "none")
    wins, losses = wins_and_losses(costs(name, instances, "--width", 4), off)
    assert wins > 1.5 * losses


@pytest.mark.parametrize("learner", ["policy", "crtr"])
def test_it_resumes_to_the_same_weights_and_search(learner, tmp_path):
    run = ["train", "tsp:cities=10-20", "--learner", learner, "--steps", 400, *QUICK]
    run += settings(round_nodes=20000)
    crtr(*run, "--out", tmp_path / "whole")
    process = start(run, tmp_path / "cut")
    process.send_signal(signal.SIGKILL)
    process.wait()
    crtr("train", "tsp", "--threads", 1, "--resume", "--out", tmp_path / "cut")
    assert same_weights(tmp_path / "whole", tmp_path / "cut")
    [whole], [cut] = objects("info", tmp_path / "whole"), objects("info", tmp_path / "cut")
    assert whole["search"] == cut["search"]
    assert whole["search"]["weight"] != 0.5


def test_it_learns_from_a_few_given_instances_of_several_sizes(tmp_path):
    shops = tmp_path / "shops.txt"
    shops.write_text(generated("jobshop:jobs=4-9,machines=3-6", 9))
    crtr("train", "jobshop", "--instances", shops, "--steps", 60, *QUICK, "--out", tmp_path / "run")
    crtr("verify", "jobshop", shops, tmp_path / "run/plans.jsonl")
    crtr("report", tmp_path / "run", "--out", tmp_path / "run.html")
    assert "mean_cost" in (tmp_path / "run.html").read_text()


@pytest.mark.parametrize(
    ("domain", "file", "best"), [("jobshop", "ft06", 55), ("tsp", "ulysses22.tsp", 7013)]
)
def test_a_small_classic_is_solved_with_a_proof_long_before_the_time_is_up(domain, file, best):
    if not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    [result] = objects("solve", domain, DATA / domain / file, "--seconds", 60)
    assert (result["cost"], result["optimal"]) == (best, True)


def test_a_search_that_is_cut_short_has_a_plan_and_claims_nothing():
    [result] = objects(
        "solve", "jobshop", "--budget", 1000, stdin=generated("jobshop:jobs=20,machines=20", 1)
    )
    assert result["status"] == "solved" and "optimal" not in result


@pytest.mark.parametrize("spec", ["tsp:cities=3000", "jobshop:jobs=600,machines=2"])
def test_a_large_instance_gets_a_plan_that_holds(spec):
    name, instance = spec.split(":")[0], generated(spec, 1)
    [result] = objects("solve", name, "--budget", 20000, stdin=instance)
    [verdict] = objects("verify", name, "--moves", result["moves"], stdin=instance)
    assert verdict["valid"] and verdict["cost"] == result["cost"]


def test_what_does_not_go_with_features_is_refused_with_the_reason(tmp_path):
    shop = generated("jobshop:jobs=3,machines=3", 1)
    assert "anytime" in refusal("solve", "jobshop", "--search", "astar", stdin=shop)
    assert "for tsp" in refusal("solve", "jobshop", "--model", "tsp", stdin=shop)
    assert "fp32" in refusal("solve", "jobshop", "--precision", "int8", stdin=shop)
    assert "crtr or policy" in refusal(
        "train", "tsp", "--learner", "crl", "--out", tmp_path / "run"
    )
