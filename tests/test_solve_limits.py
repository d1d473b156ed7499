"""--seconds and --memory cover all the work on an instance, and a stop keeps what there is."""

import json
import os
import pty
import signal
import subprocess

import pytest
from command import PROGRAM, ROOT, crtr, measured, objects

DOMAIN = ROOT / "examples/courier/domain.pddl"
SCRAMBLE = "R U F2 D' L B2 R' F U2 L' D B R2 U' F' L2 D2 B' R U"


def round_of(parcels):
    stops = [f"s{number}" for number in range(parcels // 4)]
    numbers = range(parcels)
    facts = [f"(road {a} {b})" for a, b in zip(stops, [*stops[1:], "depot"], strict=True)]
    facts += [f"(waiting p{n} s{n // 4}) (free h{n})" for n in numbers]
    return f"""(define (problem round) (:domain courier)
      (:objects {" ".join(stops)} - stop {" ".join(f"p{n}" for n in numbers)} - parcel
                {" ".join(f"h{n}" for n in numbers)} - shelf)
      (:init (van-at s0) {" ".join(facts)})
      (:goal (forall (?p - parcel) (delivered ?p))))"""


def test_memory_covers_reading_and_setting_up(tmp_path):
    (tmp_path / "small.pddl").write_text(round_of(4))
    _, program = measured("solve", DOMAIN, tmp_path / "small.pddl")
    for parcels in (4000, 400_000):
        (tmp_path / "large.pddl").write_text(round_of(parcels))
        result, peak = measured("solve", DOMAIN, tmp_path / "large.pddl", "--memory", 50)
        assert result["status"] == "solved" or result["reason"] == "the memory cap is reached"
        assert peak < program + 2 * 50


def test_seconds_end_the_reading_of_one_task_and_not_the_next(tmp_path):
    os.mkfifo(tmp_path / "endless.pddl")
    (tmp_path / "small.pddl").write_text(round_of(4))
    tasks = sorted(tmp_path.iterdir())
    first, second = objects("solve", DOMAIN, *tasks, "--seconds", 2, status=1)
    assert (first["status"], first["reason"], first["nodes"]) == ("gave_up", "the time is up", 0)
    assert second["status"] == "solved"


ENDLESS_SHORTENING = ["cube", "--instance", SCRAMBLE, "--shorten", 10**9, "--memory", 10**6]


def test_seconds_end_the_shortener_and_keep_the_plan():
    command = ["cube", "--instance", "R U F2 D", *ENDLESS_SHORTENING[3:], "--seconds", 2]
    [result] = objects("solve", *command)
    crtr("verify", *command[:3], "--moves", result["moves"])


@pytest.mark.parametrize(
    ("options", "shown", "status"),
    [
        (ENDLESS_SHORTENING, "best cost", "solved"),
        (
            ["cube", "--instance", SCRAMBLE, "--model", "none", "--seconds", 999],
            "no plan",
            "gave_up",
        ),
    ],
)
def test_a_terminal_sees_how_it_stands_and_ctrl_c_prints_what_there_is(options, shown, status):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [PROGRAM, "solve", *map(str, options), "--json"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(theirs)
        screen = b""
        while shown.encode() not in screen:
            screen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    os.close(ours)
    assert process.returncode == -signal.SIGINT
    assert result["status"] == status and result["nodes"] > 0
    assert result.get("reason", "it was stopped") == "it was stopped"


def test_improving_by_pushes_ends_with_the_fewest_steps():
    levels = crtr("generate", "sokoban:size=8,boxes=3", "--count", 30).stdout

    def costs(*options):
        return [each["cost"] for each in objects("solve", "sokoban", "-", *options, stdin=levels)]

    fewest = costs("--model", "random", "--search", "astar", "--weight", 0, "--width", 1)
    assert costs("--improve", "--seconds", 600, "--memory", 100) == fewest
