"""Runs the docs' fenced sh and python blocks, page by page, with every long job cut short."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from command import DATA, LAUNCH, PROGRAM, ROOT, crtr

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

SHORT_COMMAND = f"""#!{sys.executable}
import re, subprocess, sys
words, launcher = sys.argv[1:], []
if words[0] == "mpirun":
    launcher = {list(map(str, LAUNCH))} + words[1 : words.index("crtr")]
    words = words[words.index("crtr") + 1 :]
def drop(*options):
    for option in options:
        if option in words:
            del words[words.index(option) : words.index(option) + 2]
if words[0] in ("train", "reproduce"):
    drop("--minutes", "--steps", "--seeds", "--threads")
    words += ["--steps", "2", "--threads", "1"]
    words += ["--set", "validation_count=1", "--set", "validation_budget=5"]
if words[0] in ("reproduce", "report"):
    drop("--count", "--budget")
    words += ["--count", "1", "--budget", "5"]
if words[0] in ("solve", "eval") and "--data" not in words:
    drop("--count", "--budget")
    words += ["--limit", "1", "--budget", "2000"]
status = subprocess.run([*launcher, {str(PROGRAM)!r}, *words]).returncode
sys.exit(0 if status == 1 and words[0] in ("solve", "eval") else status)
"""

SHORT_TRAINING = """
import crtr
def short(*arguments, train=crtr.train, **options):
    return train(*arguments, **options | {"steps": 5, "validation_count": 2, "threads": 1})
crtr.train = short
"""


def blocks(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


def pages_with(language):
    return [pytest.param(page, id=page.stem) for page in PAGES if blocks(page, language)]


def check(command, folder, **variables):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.parametrize("page", pages_with("sh"))
def test_shell_examples_run(page, tmp_path):
    # The first is running now, and test_report.py runs the other.
    script = re.sub(r"^\./run (test|demo)\n", "", blocks(page, "sh"), flags=re.M)
    if "$DATA" in script and not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    for name in ("crtr", "run"):
        (tmp_path / name).write_text(SHORT_COMMAND)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # The files that the examples take a reader to have.
    crtr("generate", "sokoban", "--count", 1, "--out", tmp_path / "levels.txt")
    with (tmp_path / "demos.hdf5").open("wb") as demos:
        np.save(demos, np.random.default_rng(0).normal(size=(5, 9, 3)).cumsum(1))
    check(
        ["bash", "-euxc", script], tmp_path, PATH=f"{tmp_path}:{os.environ['PATH']}", DATA=str(DATA)
    )


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page, tmp_path):
    module = PROGRAM.parents[1] / "python"
    if not module.exists():
        pytest.skip("this build has no Python module")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    command = [ROOT / ".env/build/bin/python", "-c", SHORT_TRAINING + blocks(page, "python")]
    check(command, tmp_path, PYTHONPATH=str(module), PATH=f"{PROGRAM.parent}:{os.environ['PATH']}")


def test_the_recipe_reference_lists_every_setting():
    table = crtr("train", "--help").stdout.split("before a recipe:\n")[1].strip()
    assert table in (ROOT / "docs/recipes.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if heading else [""]
        assert heading in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]
