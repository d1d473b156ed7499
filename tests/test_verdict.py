"""Training ends by comparing its model with learning off."""

import json

from command import TINY, crtr, metrics, objects, settings

SHORT = ["--steps", 2, "--threads", 1, *settings(round_nodes=2000, validation_count=1)]


def trained(folder, *arguments):
    said = crtr("train", *arguments, "--out", folder).stdout
    comparison = json.loads((folder / "comparison.json").read_text())
    assert said.endswith(comparison["verdict"] + "\n")
    return comparison


def test_a_model_is_no_help_where_any_search_is_optimal(tmp_path):
    found = trained(tmp_path, "tsp:cities=4", *SHORT)
    assert found["instances"] > 0 and not found["helps"]
    assert found["cost"] == found["cost_off"] > 0


def test_a_puzzle_is_compared_too(tmp_path):
    assert trained(tmp_path, "npuzzle:size=2", "--steps", 2, *TINY)["instances"] > 0


def test_only_instances_that_were_held_out_are_tried(tmp_path):
    shops = [f"1 2\n0 {number} 1 100\n+++\n" for number in range(1, 17)]
    shops[0] = "3 2\n0 5 1 6\n1 7 0 8\n0 3 1 9\n+++\n"
    for count in (7, 16):
        (tmp_path / f"{count}.txt").write_text("".join(shops[:count]))
    run = ["jobshop", *SHORT, *settings(generated=0), "--instances"]
    few = trained(tmp_path / "few", *run, tmp_path / "7.txt")
    assert few["instances"] == 0 and "learnt from all its instances" in few["verdict"]
    enough = trained(tmp_path / "enough", *run, tmp_path / "16.txt")
    assert (enough["instances"], enough["cost"]) == (2, (108 + 116) / 2)


def test_the_best_model_is_the_one_with_the_cheapest_plans(tmp_path):
    options = settings(validate_every=4, validation_count=1, validation_budget=70, round_nodes=2000)
    crtr("train", "jobshop:jobs=8,machines=8", "--steps", 40, "--out", tmp_path, *options)
    lines = metrics(tmp_path)
    assert len({line["mean_cost"] for line in lines}) > 1
    cheapest = min(reversed(lines), key=lambda line: line["mean_cost"])
    assert objects("info", tmp_path / "best.safetensors")[0]["steps"] == cheapest["step"]
