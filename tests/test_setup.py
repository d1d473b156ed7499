"""./run on a machine with no package manager, with stand-ins for whatever it would fetch."""

import shutil
import subprocess

import pytest
from command import ROOT

TOOLS = ["bash", "cat", "chmod", "cp", "dirname", "flock", "mkdir", "mv", "readlink", "rm", "tail",
         "uname"]  # fmt: skip
MANAGER = 'echo "asked to $*"; exit 1'


@pytest.fixture
def run_with(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("run", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    programs = tmp_path / "bin"
    programs.mkdir()
    for tool in TOOLS:
        (programs / tool).symlink_to(shutil.which(tool))

    def run(**stand_ins):
        for name, script in stand_ins.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        command = [tmp_path / "run", "--version"]
        done = subprocess.run(command, env={"PATH": programs}, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    return run


@pytest.mark.parametrize("name", ["micromamba", "mamba", "conda"])
def test_any_package_manager_is_used(run_with, tmp_path, name):
    assert f"asked to env create --yes --prefix {tmp_path}/.env/build" in run_with(
        **{name: MANAGER}
    )


def test_with_none_micromamba_is_fetched(run_with, tmp_path):
    curl = f'while [ "$1" != -o ]; do shift; done; cp {tmp_path}/bin/download "$2"'
    assert "asked to env create" in run_with(curl=curl, download=MANAGER)


def test_a_failed_download_says_what_to_install(run_with):
    assert "Install one of them" in run_with(curl="exit 6")
