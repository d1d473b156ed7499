import tomllib

import pytest
from command import DATA, ROOT, crtr, objects

MODELS = sorted((ROOT / "models").glob("*.safetensors"))
DOMAINS = ["sokoban", "cube", "npuzzle", "lightsout", "digitjumper"]
# What the commands in docs/results.md change in a model's recipe.
CHANGED = {"npuzzle-5x5": {"steps": 0}}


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


@pytest.mark.parametrize("domain", ["npuzzle:size=6", "lightsout:size=6x8", "digitjumper:size=9"])
def test_another_size_is_solved_and_gets_the_command_that_trains_it(domain):
    instance = crtr("generate", domain, "--count", 1).stdout
    assert f"crtr train {domain}" in crtr("solve", domain.split(":")[0], stdin=instance).stderr


def test_each_boards_size_chooses_its_model():
    boards = [crtr("generate", f"npuzzle:size={size}", "--count", 1).stdout for size in (4, 5, 4)]
    small, large, again = objects("solve", "npuzzle", stdin="\n".join(boards))
    assert small["moves"] == again["moves"]
    [named] = objects("solve", "npuzzle", "--model", "npuzzle-5x5", stdin=boards[1])
    assert large["moves"] == named["moves"]
    [figures] = objects("eval", "npuzzle:size=5", "--count", 2)
    assert max(figures["solved"].values()) == 1


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_shipped_model_is_small_and_comes_from_its_recipe(path):
    [info] = objects("info", path.stem)
    name = "self" if info["teacher"] == "self" else "best"
    name = "moves" if info["architecture"]["encoder"] == "moves" else name
    recipe = tomllib.loads((ROOT / f"recipes/{path.stem.split('-')[0]}/{name}.toml").read_text())
    recipe = {key: value for key, value in recipe.items() if not isinstance(value, dict)} | (
        recipe.get(info["learner"], {}) | {"learner": info["learner"]} | CHANGED.get(path.stem, {})
    )
    used = tomllib.loads(info["recipe"])
    # A model records the number that "auto" came to.
    parameters = set(recipe.pop("domain_parameters").split(",")) - {"walk=auto"}
    assert parameters <= set(used["domain_parameters"].split(","))
    # Validation only watches a run, so it has no part in the weights.
    assert {item for item in recipe.items() if not item[0].startswith("validat")} <= used.items()
    assert info["steps"] == (recipe.get("steps") or info["steps"])
    assert path.stat().st_size <= 10_000_000


def test_the_model_over_pushes_needs_fewer_nodes_than_the_matching_on_levels_it_never_saw():
    files = [DATA / f"sokoban/practice/sasquatch-{number}.txt" for number in ("iv", "v", "vi")]
    if not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    levels = "\n\n".join(file.read_text() for file in files)

    def solved(model):
        options = ["--model", model, "--search", "bestfs", "--budget", 10000]
        results = objects("solve", "sokoban", *options, stdin=levels, status=1)
        return sum(result["status"] == "solved" for result in results)

    assert solved("sokoban-pushes") >= solved("none") + 4
