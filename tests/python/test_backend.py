"""Beside a torch of another version, training says what to do, and loads no LibTorch."""

import os
import subprocess
import sys

import pytest

TRAIN = """
import crtr
assert crtr.solve("cube", "R U")[0].length == 2
try:
    crtr.train("npuzzle:size=3", steps=1, batch=8, validation_count=1)
except crtr.Error as error:
    print(error)
print("libtorch" in open("/proc/self/maps").read())
"""


@pytest.mark.parametrize(
    ("version", "compiler", "cause"),
    [
        ("2.4.1+cu121", "g++", "only for 2.7 or later"),
        ("2.9.0+cpu", "no-such-compiler", "needs no-such-compiler"),
        ("2.9.0", "false", "build.log"),
    ],
)
def test_another_torch_is_noticed_before_it_is_loaded(tmp_path, version, compiler, cause):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").write_text("raise SystemExit('it was imported')")
    (tmp_path / "torch/version.py").write_text(f"__version__ = {version!r}")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    changes = {"PYTHONPATH": path, "CXX": compiler, "XDG_CACHE_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", TRAIN], env=os.environ | changes, capture_output=True, text=True
    )
    error, loaded = done.stdout.splitlines()
    assert f"this Python has {version.split('+')[0]}" in error
    assert cause in error
    assert "pip install torch==" in error
    assert loaded == "False"
