"""Another program holds `solve --json -` open, and waits for each answer before it writes more."""

import json
import select
import subprocess
from contextlib import contextmanager

import pytest
from command import PROGRAM, crtr

PATIENCE = 60
NET = "    UUU\n" * 3 + "LLL FFF RRR BBB\n" * 3 + "    DDD\n" * 3
LEVEL = "#####\n#@$.#\n#####\n"


@contextmanager
def talking_to(*arguments):
    command = [PROGRAM, "solve", *map(str, arguments), "--json", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def answer(process, text):
    process.stdin.write(text.encode())
    assert select.select([process.stdout], [], [], PATIENCE)[0], f"no answer to {text!r}"
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize(
    ("domain", "turns"),
    [
        ("cube", [("R U\n", 2), ("R U 2'\n", None), ("F2 D\r\n", 3), ("RUF\n", 3), (NET, 0)]),
        (
            "npuzzle",
            [
                ("1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n", 1),
                ("1 2 3 4 5 6 7 8\n", None),
                ("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 0 14 15\n\n", 2),
                ("[[1, 2, 3], [4, 0, 5]]\n", 1),
            ],
        ),
        (
            "lightsout",
            [
                ("1100000" + "1" + "0" * 41 + "\n", 1),
                ("##.....\n#......\n" + ".......\n" * 5 + "\n", 1),
            ],
        ),
        (
            "sokoban",
            [
                (LEVEL + "\n", 1),
                ("######|#@$ .#|######\n", 2),
                ("; 3\n" + LEVEL + "Comment: easy\n\n", 1),
                ("#####\n# $.#\n#####\n\n", None),
            ],
        ),
    ],
)
def test_each_instance_is_answered_before_the_next_is_written(domain, turns):
    with talking_to(domain) as process:
        results = [answer(process, text) for text, _ in turns]
        process.stdin.close()
        assert process.stdout.read() == b""
        assert process.wait(PATIENCE) == (2 if any(length is None for _, length in turns) else 0)
    lengths = [each["length"] if each["status"] == "solved" else None for each in results]
    assert lengths == [length for _, length in turns]
    assert [each["name"] for each in results] == [str(n + 1) for n in range(len(turns))]


def test_a_permutation_is_answered_at_its_first_line(tmp_path):
    (tmp_path / "ring.json").write_text('{"actions": [[1, 2, 0]], "names": ["L"]}')
    with talking_to(f"perm:{tmp_path}/ring.json", "--model", "random") as process:
        assert answer(process, "0 0\n")["status"] == "invalid"
        assert answer(process, "2 0 1\n")["moves"] == "L"


def test_a_board_that_comes_slowly_is_still_one_board():
    with talking_to("sokoban") as process:
        for piece in ["###", "##\n", "#@$.#\n", "#####\n", "Title: Porch\n"]:
            process.stdin.write(piece.encode())
            early = select.select([process.stdout], [], [], 0.1)[0]
            assert not early
        result = answer(process, "\n")
    assert (result["name"], result["moves"]) == ("Porch", "R")


def test_a_missing_model_ends_the_dialogue():
    with talking_to("cube", "--model", "absent") as process:
        process.stdin.write(b"R U\n")
        assert process.wait(PATIENCE) == 2
        assert b"absent" in process.stderr.read()


def test_a_pipe_gives_what_a_file_gives(tmp_path):
    text = "".join(f"{LEVEL}; level {number}\n\n" for number in range(3000))
    (tmp_path / "levels.txt").write_text(text)
    solve = ["solve", "sokoban", "--model", "none", "--json"]
    for done in crtr(*solve, tmp_path / "levels.txt"), crtr(*solve, "-", stdin=text):
        names = [json.loads(line)["name"] for line in done.stdout.splitlines()]
        assert names == [f"level {number}" for number in range(3000)]
