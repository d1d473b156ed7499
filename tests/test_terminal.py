import contextlib
import json
import os
import pty
import re
import subprocess

from command import PROGRAM, ROOT, TINY, crtr, objects, refusal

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
    assert "\x1b[32msolved in 1 move" in on_a_terminal(*SOLVE)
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
        "train", "npuzzle:size=3", "--minutes", 0.08, "--out", tmp_path, *TINY, "--threads", 1
    )
    assert re.search(r"\r\[#+ *\] +0:0\d left[^\r]* solved \d\.\d\d", screen)


CODES = "\x1b]0;owned\x07\x1b[2J\x9b2J\x7f"
SPELLED = r"\u001b]0;owned\u0007\u001b[2J\u009b2J\u007f"


def test_escape_codes_in_a_title_stay_text_beside_our_own_colours():
    solve = ["solve", "sokoban", "--instance", f"#####\n#@$.#\n#####\nTitle: é{CODES}"]
    assert f"é{SPELLED}: \x1b[32msolved" in on_a_terminal(*solve)
    assert objects(*solve)[0]["name"] == f"é{CODES}"
    assert SPELLED in crtr(*solve, "--json").stdout


def test_escape_codes_in_other_names_stay_text(tmp_path):
    puzzle, data = tmp_path / "puzzle.json", tmp_path / f"{CODES}.csv"
    puzzle.write_text(json.dumps({"actions": [[1, 0]], "names": [CODES]}))
    solve = ["solve", f"perm:{puzzle}", "--instance", "1 0", "--model", "random"]
    assert f"\n{SPELLED}\n" in crtr(*solve).stdout
    assert f"{SPELLED}.csv: No such file" in refusal("solve", "cube", data)
    stored = ROOT / "tests/formats/models-1"
    data.write_bytes((stored / "demos.csv").read_bytes())
    done = crtr("eval", "--model", stored / "real-values.safetensors", "--data", data)
    assert f"{SPELLED}.csv: " in done.stderr


def test_work_goes_on_when_nobody_reads_its_progress(tmp_path):
    stored = ROOT / "tests/formats/models-1"
    embed = [PROGRAM, "embed", "--model", stored / "real-values.safetensors"]
    embed += ["--data", stored / "demos.csv", "--out", tmp_path / "steps.csv"]
    ours, theirs = pty.openpty()
    os.close(ours)
    subprocess.run(embed, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.close(theirs)
    assert (tmp_path / "steps.csv").exists()


def test_a_terminal_gets_no_binary_file():
    assert "not text" in on_a_terminal("generate", "cube", "--trajectories", "--out", "-")


def test_mistyped_names_get_suggestions(tmp_path):
    assert "did you mean '--budget'" in refusal(*SOLVE, "--buget=9")
    assert "did you mean 'width'" in refusal("train", "cube", "--out", tmp_path, "--set", "widht=9")
    assert "did you mean 'perm'" in refusal("solve", "prem:a.json", "--instance", "1")
    for device in ("gpu", "GPU", "CUDA"):
        assert "did you mean 'cuda'" in refusal(*SOLVE, "--device", device)


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  ([a-z]+) ", crtr("--help").stdout, re.M)
    assert len(commands) == 12
    for command in commands:
        text = crtr(command, "--help").stdout
        assert f"Example:\n  crtr {command}" in text
        assert not re.search(r"INT\b|FLOAT|Excludes:|Needs:|REQUIRED", text)
    assert re.fullmatch(r"crtr \d+\.\d+\.\d+\n", crtr("--version").stdout)
