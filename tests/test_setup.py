"""./run on a machine with no package manager, with stand-ins for whatever it would fetch."""

import hashlib
import re
import shutil
import subprocess
import sys
from importlib.metadata import PathDistribution

import pytest
from command import ROOT

TOOLS = ["bash", "cat", "chmod", "cp", "cut", "dirname", "flock", "mkdir", "mv", "readlink", "rm",
         "sha256sum", "tail", "uname"]  # fmt: skip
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

    def run(variables=(), **stand_ins):
        for name, script in stand_ins.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        command = [tmp_path / "run", "--version"]
        environment = {"PATH": programs, **dict(variables)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    return run


@pytest.mark.parametrize("name", ["micromamba", "mamba", "conda"])
def test_any_package_manager_is_used(run_with, tmp_path, name):
    assert f"asked to env create --yes --prefix {tmp_path}/.env/build" in run_with(
        **{name: MANAGER}
    )


def test_with_none_micromamba_is_fetched_and_run_only_if_it_has_the_pinned_hash(run_with, tmp_path):
    curl = f'while [ "$1" != -o ]; do shift; done; cp {tmp_path}/bin/download "$2"'
    said = run_with(curl=curl, download=MANAGER)
    assert "SHA-256" in said and "asked to" not in said
    assert not list((tmp_path / ".env").glob("micromamba*"))
    own = hashlib.sha256((tmp_path / "bin/download").read_bytes()).hexdigest()
    setup = tmp_path / "scripts/setup.sh"
    setup.write_text(re.sub(r"[0-9a-f]{64}", own, setup.read_text()))
    assert "asked to env create" in run_with()
    (tmp_path / ".env/micromamba").write_text("#!/bin/sh\necho another program")
    assert "asked to env create" in run_with()


def test_a_users_settings_for_pip_do_not_reach_the_environments(run_with):
    wishes = {"PIP_USER": "1", "PIP_REQUIRE_VIRTUALENV": "true", "PIP_TARGET": "/somewhere"}
    echo = 'echo "pip gets [$PIP_USER$PIP_REQUIRE_VIRTUALENV$PIP_TARGET]"; exit 1'
    assert "pip gets [00]" in run_with(wishes, micromamba=echo)


def test_pip_learns_the_dependencies_with_no_build(tmp_path):
    hook = f"import pip_backend; print(pip_backend.prepare_metadata_for_build_wheel('{tmp_path}'))"
    bare = {"PYTHONPATH": ROOT / "packaging"}
    name = subprocess.check_output(
        [sys.executable, "-S", "-c", hook], cwd=ROOT, env=bare, text=True
    )
    found = PathDistribution(tmp_path / name.strip())
    assert found.name == "crtr"
    assert {"numpy", 'torch==2.14.1; extra == "train"'} <= set(found.requires)


def test_a_failed_download_says_what_to_install(run_with):
    assert "Install one of them" in run_with(curl="exit 6")
