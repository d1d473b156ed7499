"""Puzzles as people bring them: of sizes that no model is shipped for, and in other orders."""

import itertools
import json
import random

import pytest
from command import crtr, objects, refusal


def lights_after(presses, rows, cols):
    lit = set()
    for r, c in presses:
        lit ^= {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
    return "|".join("".join(str(int((r, c) in lit)) for c in range(cols)) for r in range(rows))


@pytest.mark.parametrize(("rows", "cols"), [(2, 3), (4, 4), (5, 5), (9, 9), (5, 8), (64, 64)])
def test_lights_out_of_any_size_is_solved(rows, cols):
    cells = list(itertools.product(range(rows), range(cols)))
    presses = random.Random(0).sample(cells, len(cells) // 3)
    board = lights_after(presses, rows, cols)
    [result] = objects("solve", "lightsout", "--instance", board)
    found = [[int(number) - 1 for number in press.split(",")] for press in result["moves"].split()]
    assert lights_after(found, rows, cols) == board
    assert len(found) <= len(presses) or rows == 64


@pytest.mark.parametrize("domain", ["npuzzle:size=3", "npuzzle:size=2x4", "digitjumper:size=9"])
def test_a_small_board_gets_a_shortest_plan(domain):
    boards = crtr("generate", domain, "--count", 5).stdout

    def lengths(*options):
        return [each["length"] for each in objects("solve", domain, "-", *options, stdin=boards)]

    blind = ["--model", "none", "--search", "astar", "--weight", 0, "--width", 1]
    assert lengths() == lengths(*blind)


def test_sizes_may_be_mixed_in_one_file():
    boards = "".join(crtr("generate", f"npuzzle:size={n}", "--count", 1).stdout for n in (3, 4, 3))
    done = crtr("solve", "npuzzle", "-", stdin=boards)
    assert "Solved 3 of 3" in done.stdout
    assert done.stderr.count("No model is shipped for this size") == 1


@pytest.fixture(scope="module")
def cube():
    return crtr("generate", "cube", "--count", 1).stdout.strip()


def written(cube, order, colours="URFDLB"):
    faces = (cube[9 * "URFDLB".index(face) :][:9] for face in order)
    return "".join(faces).translate(str.maketrans("URFDLB", colours))


@pytest.mark.parametrize(("order", "colours"), [("ULFRBD", "wrgyob"), ("FBUDLR", "URFDLB")])
def test_a_cubes_faces_may_come_unfolded_or_as_their_centres_say(cube, order, colours):
    [result] = objects("solve", "cube", "--instance", written(cube, order, colours))
    crtr("verify", "cube", "--instance", cube, "--moves", result["moves"])


def test_any_other_order_of_faces_is_named(cube):
    error = refusal("solve", "cube", "--instance", written(cube, "FBUDLR", "wrgyob"))
    assert "seem to be in the order F B U D L R" in error


def test_an_orbit_that_a_kpuzzle_does_not_list_is_left_out_unless_it_may_be_misspelt(tmp_path):
    turn = {"permutation": [1, 2, 0], "orientationDelta": [0, 0, 0]}
    puzzle = {
        "orbits": [{"orbitName": "EDGES", "numPieces": 3, "numOrientations": 1}],
        "defaultPattern": {"EDGES": {"pieces": [0, 1, 2], "orientation": [0, 0, 0]}},
    }
    file = tmp_path / "ring.json"
    command = ["solve", f"perm:{file}", "--instance", "U", "--model", "none"]
    file.write_text(json.dumps(puzzle | {"moves": {"U": {"EDGES": turn, "CENTERS": turn}}}))
    assert objects(*command)[0]["moves"] == "U'"
    file.write_text(json.dumps(puzzle | {"moves": {"U": {"EDGE": turn}}}))
    assert 'no set of pieces called "EDGE"' in refusal(*command)
