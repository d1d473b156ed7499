import os
import re
import subprocess

import pytest
from command import PROGRAM, ROOT

pytestmark = pytest.mark.skipif(
    not PROGRAM.is_relative_to(ROOT / "build/pinned"), reason="another build is under test"
)
SLOW = ["wheel", "git", "pip", "conda"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "package", ["cmake", *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)]
)
def test_an_installed_package_trains_and_solves(package):
    assert f"The {package} package works" in run(ROOT / "run", "packages", package)


def test_the_cpp_example_builds_against_an_installation(tmp_path):
    options = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": f"{ROOT}/.env/build/bin:{os.environ['PATH']}"},
    }
    run("cmake", "--install", ROOT / "build/pinned", "--prefix", "prefix", **options)
    run("cmake", "-S", ROOT / "examples/warehouse", "-B", "build", "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix", "-DCMAKE_BUILD_TYPE=Release",
        **options)  # fmt: skip
    run("cmake", "--build", "build", **options)
    lines = re.findall(
        r"solved (\d+) of 100, \d+ nodes, (\S+) moves",
        run(tmp_path / "build/warehouse", 0.02, **options),
    )
    (solved, length), (all_solved, shortest) = lines
    assert solved == all_solved == "100"
    assert float(length) >= float(shortest) > 10
