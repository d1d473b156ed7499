"""A problem of one's own is its rules and nothing more."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pytest

import crtr

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples"))
from paint_shop import PaintShop  # noqa: E402
from peg_solitaire import Pegs  # noqa: E402

QUICK = {
    "round_steps": 100,
    "round_nodes": 10000,
    "practice_budget": 200,
    "validation_count": 1,
    "threads": 1,
}


class Sorting(crtr.Domain):
    """Swaps neighbours. It has no generator, and its goal is only a test."""

    moves = ["a", "b", "c", "d", "e", "f"]
    categories = 7

    def apply(self, context, state, move):
        child = state.copy()
        child[move], child[move + 1] = state[move + 1], state[move]
        return child

    def is_goal(self, context, state):
        return state.tobytes() == bytes(sorted(state.tobytes()))


def test_rules_and_instances_are_enough():
    rng = np.random.default_rng(0)
    problems = [crtr.Problem(rng.permutation(7)) for _ in range(30)]
    model = crtr.train(Sorting(), instances=problems[:20], steps=600, **QUICK)
    assert model.info["teacher"] == "self"
    unseen = problems[20:]
    learned = crtr.solve(Sorting(), unseen, model, shorten=0)
    blind = crtr.breadth_first(Sorting(), unseen)
    assert sum(result.nodes for result in learned) < sum(result.nodes for result in blind) / 10
    fewest = sum(a > b for each in unseen for a, b in itertools.combinations(each.start, 2))
    assert fewest <= sum(result.length for result in learned) < 1.1 * fewest
    assert "spearman" not in crtr.evaluate(model, Sorting(), instances=unseen)


def test_a_built_in_domain_takes_a_folder_and_a_model_to_start_from(tmp_path):
    (tmp_path / "boards").mkdir()
    (tmp_path / "boards/a").write_text("\n".join(crtr.generate("npuzzle:size=3", 3)))
    options = QUICK | {"instances": tmp_path / "boards", "steps": 2, "round_nodes": 500}
    first = crtr.train("npuzzle", width=24, **options)
    second = crtr.train("npuzzle", start_from=first, **options)
    assert second.info["architecture"].items() >= {"rows": 3, "width": 24}.items()
    assert second.info["train_seconds"] > first.info["train_seconds"]


def test_with_nothing_to_solve_it_says_what_to_try():
    with pytest.raises(crtr.Error, match="give it instances"):
        crtr.train(Sorting(), steps=1)
    never = type("Never", (Sorting,), {"is_goal": lambda *_: False, "categories": 20})()
    with pytest.raises(crtr.Error, match="nothing could be solved.*smaller instances"):
        crtr.train(
            never, instances=[crtr.Problem(range(20))], steps=1, **QUICK | {"round_nodes": 100}
        )


def test_training_lowers_the_cost_of_a_schedule():
    shop = PaintShop()
    problems = crtr.generate(shop, 8)

    def cost(model, **options):
        return sum(each.cost for each in crtr.solve(shop, problems, model, shorten=0, **options))

    trained = crtr.train(shop, steps=600, **QUICK)
    untrained = crtr.train(shop, steps=1, learning_rate=1e-12, **QUICK)
    assert cost(trained, search="greedy") < 0.9 * cost(untrained, search="greedy")


def test_a_domain_with_dead_ends_teaches_itself(tmp_path):
    pegs = Pegs()
    problems = crtr.generate(pegs, 4)
    crtr.train(pegs, instances=problems, steps=300, out=tmp_path, **QUICK)
    assert '"status":"solved"' in (tmp_path / "plans.jsonl").read_text()


@pytest.mark.parametrize("names", [["up", "up twice"], [1, 0], [(0, 1), (0, 2)]])
def test_verify_reads_the_moves_that_solve_prints(names):
    class Stairs(crtr.Domain):
        moves = names
        categories = 8

        def apply(self, context, state, move):
            return (state + move + 1) % 8

        def is_goal(self, context, state):
            return state[0] == 7

    problem = crtr.Problem([0])
    result = crtr.solve(Stairs(), problem, "none")[0]
    assert crtr.verify(Stairs(), problem, result.moves) == crtr.Verdict(True, 4, 4)
    with pytest.raises(crtr.Error, match="'down' is not a move's name"):
        crtr.verify(Stairs(), problem, "down")
