"""Programs written against a release keep working. tests/released/ has the records."""

import json
import os
import re
import subprocess

import pytest
from command import PROGRAM, ROOT, crtr

RELEASE = ROOT / "tests/released/0.1"
COMMAND = json.loads((RELEASE / "command.json").read_text())


def flags_of(command):
    """Each option that the help lists, and whether it takes a value."""
    options = crtr(command, "--help").stdout.split("OPTIONS:")[1].split("Example:")[0]
    found = re.findall(r"^ {2,12}(?:-\w, +)?(--[\w-]+)( [A-Z]{2})?", options, re.M)
    return {flag: "value" if value else "switch" for flag, value in found}


def fields_of(value, path=""):
    """The kind of value at each path."""
    if isinstance(value, dict):
        return {p: k for key in value for p, k in fields_of(value[key], f"{path}/{key}").items()}
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", list: "list"}
    return {path: kinds[type(value)]}


def output_of(arguments, status, folder):
    words = [word.format(tests=ROOT / "tests", out=folder) for word in arguments]
    printed = crtr(*words, status=status).stdout
    text = (folder / "metrics.jsonl").read_text() if arguments[0] == "train" else printed
    return fields_of(json.loads(text.splitlines()[-1]))


@pytest.mark.parametrize("command", COMMAND["flags"])
def test_commands_keep_their_flags(command):
    assert COMMAND["flags"][command].items() <= flags_of(command).items()


@pytest.mark.parametrize("case", COMMAND["outputs"], ids=lambda case: case["case"])
def test_json_keeps_its_fields_and_commands_their_status(case, tmp_path):
    assert case["fields"].items() <= output_of(case["arguments"], case["status"], tmp_path).items()


@pytest.mark.skipif(
    not PROGRAM.is_relative_to(ROOT / "build/pinned"), reason="another build is under test"
)
def test_a_cpp_client_builds_against_an_installation_and_runs(tmp_path):
    tools, prefix = ROOT / ".env/build/bin", tmp_path / "prefix"
    for command in (
        [tools / "cmake", "--install", ROOT / "build/pinned", "--prefix", prefix],
        [tools / "c++", "-std=c++20", RELEASE / "client.cpp", f"-I{prefix}/include",
         f"-L{prefix}/lib", "-lcrtr", f"-Wl,-rpath,{prefix}/lib", "-o", "client"],
        ["./client", tmp_path],
    ):  # fmt: skip
        environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
