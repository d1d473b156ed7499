"""Models that have only random walks to learn from."""

import pytest
from command import crtr, objects, settings

SEARCH = ["--search", "bestfs", "--budget", 300, "--top-k", 8]


@pytest.mark.parametrize("size", ["5", "7"])
def test_lights_out_is_learnt_from_parities(size, tmp_path):
    domain = f"lightsout:size={size}"
    boards = crtr("generate", domain, "--count", 20).stdout

    def solved(name, *options):
        train = ["train", domain, "--recipe", "walks", "--threads", 1, "--out", tmp_path / name]
        crtr(*train, *options, *settings(validation_count=1))
        solve = ["solve", "lightsout", "--model", tmp_path / name, *SEARCH]
        results = objects(*solve, stdin=boards, status=(0, 1))
        return sum(result["status"] == "solved" for result in results)

    assert solved("trained", "--steps", 300) >= 18
    assert solved("untrained", "--learner", "random") <= 2
    assert objects("info", tmp_path / "trained")[0]["teacher"] == "walks"
    assert solved("again", "--from", tmp_path / "trained", "--steps", 1) >= 18
