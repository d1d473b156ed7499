"""A value means what it looks like, or is refused."""

import os

import pytest
from command import PROGRAM, crtr, objects, refusal

SOLVE = ["solve", "cube", "--instance", "R"]


def generated(seed):
    return crtr("generate", "cube", "--count", 1, "--seed", seed).stdout


@pytest.mark.parametrize(
    ("written", "meant"),
    [("010", 10), ("08", 8), ("1e6", 10**6), ("2.5E3", 2500), ("+7", 7), ("0x10", 16),
     ("1_000", 1000), ("1,000,000", 10**6)],
)  # fmt: skip
def test_whole_numbers_are_decimal_and_may_have_an_exponent(written, meant):
    assert generated(written) == generated(meant) != generated(meant + 1)


def test_the_largest_seeds_stay_apart():
    assert generated(2**64 - 1) != generated(2**64 - 2)


def test_signed_and_optional_numbers_are_read_alike():
    [figures] = objects("eval", "cube", "--count", "010", "--budget", "1e1", status=1)
    assert (figures["instances"], list(figures["solved"])[-1]) == (10, "10")


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--seconds", "0,001", "with no comma"),
        ("--memory", "1,500", "with no comma"),
        ("--weight", "nan", "a number"),
        ("--seconds", "5s", "a number"),
        ("--seconds", "", "a number"),
        ("--budget", "1.000", "a whole number"),
        ("--budget", "0,001", "a whole number"),
        ("--budget", "1,5", "a whole number"),
        ("--budget", "1e-1", "a whole number"),
        ("--budget", "0x", "a whole number"),
        ("--budget", "", "a whole number"),
        ("--budget", "1e30", "between"),
        ("--top-k", "4294967297", "between"),
        ("--seed", "-1", "between 0 and"),
        ("--threads", "0", "between 1 and 1024"),
    ],
)
def test_doubtful_numbers_are_refused(option, value, cause):
    error = refusal(*SOLVE, option, value)
    assert error.startswith(f"crtr: {option} must be ")
    assert cause in error


def test_minutes_with_a_comma_train_nothing(tmp_path):
    assert "no comma" in refusal("train", "cube", "--minutes", "0,001", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_an_empty_value_does_not_pass_for_the_default():
    assert "no cube instance" in refusal("solve", "cube", "--instance", "", stdin="R\n")
    assert "FILE is empty" in refusal("solve", "cube", "", stdin="R\n")
    assert "--model is empty" in refusal(*SOLVE, "--model", "")
    assert "--goal is empty" in refusal(*SOLVE, "--goal", "")
    assert "--out is empty" in refusal("generate", "cube", "--out", "")
    assert "--only is empty" in refusal("reproduce", "--only", "")


def test_an_empty_plan_is_a_plan():
    assert crtr("verify", "cube", "--instance", "R R'", "--moves", "").stdout.endswith(" 0 moves\n")


def test_verify_gives_the_cost_and_takes_another_goal():
    verify = ["verify", "cube", "--instance", "R U", "--moves", "U'"]
    assert objects(*verify, "--goal", "R") == [{"name": "1", "valid": True, "length": 1, "cost": 1}]
    assert crtr(*verify, "--goal", "R").stdout == "1: valid, 1 move\n"
    assert "does not end at the goal" in crtr(*verify, status=1).stdout
    assert "does not end at the goal" in crtr(*verify[:-1], "U' R'", "--goal", "R", status=1).stdout
    assert "the goal" in refusal(*verify, "--goal", "Q")


@pytest.mark.skipif(not any(PROGRAM.parent.glob("../lib/libcrtr_mpi.*")), reason="MPI is off")
def test_another_mpis_launcher_is_an_error():
    error = refusal(*SOLVE, env=os.environ | {"PMI_SIZE": "2", "PMI_RANK": "1"})
    assert "PMI_SIZE=2 says that there are several ranks" in error
    crtr(*SOLVE, env=os.environ | {"PMI_SIZE": "1", "PMI_RANK": "0"})
