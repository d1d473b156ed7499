import tomllib

import pytest
from command import ROOT, crtr, objects, refusal

MODELS = sorted((ROOT / "models").glob("*.safetensors"))
DOMAINS = ["sokoban", "cube", "npuzzle", "lightsout", "digitjumper"]


@pytest.mark.parametrize(
    "domain", [*DOMAINS, "sokoban:size=7x15,boxes=2", "sokoban:size=13,boxes=5"]
)
def test_solving_needs_no_options(domain):
    instances, name = crtr("generate", domain, "--count", 2).stdout, domain.split(":")[0]
    for number, result in enumerate(objects("solve", name, stdin=instances)):
        plans = ["--moves", "\n".join([result["moves"]] * 2)]
        verdicts = objects("verify", name, *plans, stdin=instances, status=(0, 1))
        assert verdicts[number]["valid"]


def test_lights_out_presses_no_cell_twice():
    for result in objects("solve", "lightsout", stdin=crtr("generate", "lightsout").stdout):
        assert len(set(result["moves"].split())) == result["length"] > 0


@pytest.mark.parametrize("domain", ["npuzzle:size=5", "lightsout:size=6x8", "digitjumper:size=9"])
def test_another_size_gets_the_command_that_trains_it(domain):
    instance = crtr("generate", domain, "--count", 1).stdout
    assert f"crtr train {domain}" in refusal("solve", domain.split(":")[0], stdin=instance)


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_shipped_model_is_small_and_comes_from_the_best_recipe(path):
    [info] = objects("info", path.stem)
    best = tomllib.loads((ROOT / f"recipes/{path.stem.split('-')[0]}/best.toml").read_text())
    best = {key: value for key, value in best.items() if not isinstance(value, dict)} | best.get(
        info["learner"], {}
    )
    best["learner"] = info["learner"]
    used = tomllib.loads(info["recipe"])
    assert set(best.pop("domain_parameters").split(",")) <= set(
        used["domain_parameters"].split(",")
    )
    assert best.items() <= used.items()
    assert info["steps"] == best["steps"]
    assert path.stat().st_size <= 10_000_000
