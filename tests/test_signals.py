"""Every phase answers a signal, and what a stop leaves behind can be used.

Each command here would run for many minutes. The waits are far longer than the answers should
take, which benchmarks/stops.py times.
"""

import os
import pty
import signal
import subprocess
import time

import pytest
from command import PROGRAM, TINY, objects
from runs import start

PATIENCE = 30
ENDLESS = ["train", "npuzzle:size=3", "--steps", 10**8, "--threads", 1, *TINY]


def launch(*arguments, **options):
    options = {"stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([PROGRAM, *map(str, arguments)], **options)


def wait_for(process, text):
    assert any(text in line for line in iter(process.stderr.readline, ""))


def wait_on_terminal(terminal, text):
    screen = b""
    try:
        while text.encode() not in screen:
            screen += os.read(terminal, 4096)
    except OSError:  # How a terminal says that the program has ended.
        pytest.fail(f"it ended without showing {text!r}: {screen!r}")


@pytest.mark.parametrize(
    ("phase", "options"),
    [
        ("setting up", ["sokoban:size=64,boxes=16,plays=100000"]),
        ("to validate on", ["sokoban", "--set", "validation_count=1000000"]),
        ("making demonstrations", ["sokoban", "--set", "batch=65536", "--set", "repetition=1",
                                   "--set", "pool=0", "--set", "validation_count=1",
                                   "--set", "domain_parameters=plays=200,floor=0"]),
        ("validating", ["cube", "--learner", "crtr", "--set", "validation_budget=1000000000"]),
    ],
)  # fmt: skip
def test_training_names_what_it_waits_for_and_stops_there(phase, options, tmp_path):
    ours, theirs = pty.openpty()
    process = launch("train", *options, "--steps", 1, "--out", tmp_path, stderr=theirs,
                     env=os.environ | {"TERM": "xterm"})  # fmt: skip
    os.close(theirs)
    wait_on_terminal(ours, phase)
    process.terminate()
    assert process.wait(PATIENCE) == 143
    os.close(ours)


def test_a_closed_terminal_leaves_a_checkpoint(tmp_path):
    process = start(ENDLESS, tmp_path)
    process.send_signal(signal.SIGHUP)
    assert process.wait(PATIENCE) == 129
    assert objects("info", tmp_path)[0]["steps"] >= 32


def test_an_ignored_signal_stays_ignored(tmp_path):
    process = launch(*ENDLESS, "--out", tmp_path,
                     preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))  # fmt: skip
    wait_for(process, "solved")
    process.send_signal(signal.SIGINT)
    process.terminate()
    assert process.wait(PATIENCE) == 143


def test_ctrl_c_at_a_terminal_ends_a_shells_loop(tmp_path):
    train = " ".join(map(str, [PROGRAM, *ENDLESS]))
    shell, terminal = pty.fork()
    if shell == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execvp("bash", ["bash", "-c", f"for s in 1 2; do {train} --out {tmp_path}/$s; done"])
    wait_on_terminal(terminal, "solved")
    os.write(terminal, b"\x03")
    deadline = time.monotonic() + PATIENCE
    while os.waitpid(shell, os.WNOHANG) == (0, 0) and time.monotonic() < deadline:
        time.sleep(0.02)
    os.close(terminal)
    assert (tmp_path / "1/model.safetensors").exists()
    assert not (tmp_path / "2").exists()


def test_a_second_ctrl_c_ends_a_run_that_cannot_stop(tmp_path):
    process = start(ENDLESS, tmp_path)
    # Writing the model now waits for a reader that never comes.
    os.mkfifo(tmp_path / "model.safetensors")
    process.send_signal(signal.SIGINT)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT


def test_eval_stops_while_it_waits_for_input(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = launch("eval", "cube", "--instances", tmp_path / "pipe")
    with (tmp_path / "pipe").open("w"):
        process.terminate()
        assert process.wait(PATIENCE) == 143


def test_eval_stops_while_it_shortens(tmp_path):
    (tmp_path / "cubes").write_text(
        "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB\nR U F\n"
    )
    process = launch("eval", "cube", "--instances", tmp_path / "cubes", "--shorten", 10**9,
                     "--results", tmp_path / "results")  # fmt: skip
    while not (tmp_path / "results").exists():
        assert process.poll() is None
        time.sleep(0.01)
    time.sleep(0.3)
    process.terminate()
    assert process.wait(5) == 143
