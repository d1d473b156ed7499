import contextlib
import os
import pty
import re
import subprocess

from command import PROGRAM, TINY, crtr, refusal

SOLVE = ["solve", "cube", "--instance", "R\nU"]


def on_a_terminal(*arguments, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen(
        [PROGRAM, *map(str, arguments)], stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        screen = b""
        with contextlib.suppress(OSError):  # How a terminal says that the program has ended.
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    return screen.decode()


def test_a_terminal_gets_a_bar_and_colour_unless_told_otherwise():
    assert "\x1b[32msolved in 1 moves" in on_a_terminal(*SOLVE)
    plain = on_a_terminal(*SOLVE, NO_COLOR="1")
    assert "[########        ] 1 of 2 instances" in plain
    assert not re.search(r"\x1b\[\d+m", plain)
    assert "\x1b" not in on_a_terminal(*SOLVE, TERM="dumb")


def test_a_pipe_gets_plain_lines_with_the_board_and_a_summary():
    done = crtr(*SOLVE)
    assert "\x1b" not in done.stdout + done.stderr
    assert "LLL FFD RRR UBB\n" in done.stdout
    assert re.search(r"\nSolved 2 of 2 in \S+ s, mean length 1.0.\n$", done.stdout)


def test_training_shows_a_bar_on_a_terminal(tmp_path):
    screen = on_a_terminal(
        "train", "npuzzle:size=3", "--minutes", 0.04, "--out", tmp_path, *TINY, "--threads", 1
    )
    assert re.search(r"\r\[#+ *\] +0:0\d left", screen)


def test_mistyped_names_get_suggestions(tmp_path):
    assert "did you mean '--budget'" in refusal(*SOLVE, "--buget=9")
    assert "did you mean 'width'" in refusal("train", "cube", "--out", tmp_path, "--set", "widht=9")
    assert "did you mean 'perm'" in refusal("solve", "prem:a.json", "--instance", "1")


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  ([a-z]+) ", crtr("--help").stdout, re.M)
    assert len(commands) == 11
    for command in commands:
        assert f"Example:\n  crtr {command}" in crtr(command, "--help").stdout
    assert re.fullmatch(r"crtr \d+\.\d+\.\d+\n", crtr("--version").stdout)
