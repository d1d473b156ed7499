"""Runs the manual's sh, python and cpp blocks, and compares what they print with its text blocks.

A text block is the output of the block before it. A line of three dots stands for any lines, and a
comment `<!-- varies: REGEX -->` above it names what depends on the training.
"""

import os
import re
import subprocess
import sys

import pytest
from command import DATA, PROGRAM, ROOT, crtr

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- varies: ([^\n]*) -->\n)?```(\w*)\n(.*?)^```", re.M | re.S)
TIMES = r'\d+\.\d+ s\b|"seconds":[\d.e-]+'
MARK = "end of an example"
BUILD, TOOLS = PROGRAM.parents[1], ROOT / ".env/build/bin"

PYTHON_START = """
import crtr
def train(*arguments, minutes, train=crtr.train, **options):
    return train(*arguments, steps=200, round_nodes=5000, validation_count=2, threads=1, **options)
def solve(*arguments, solve=crtr.solve, **options):
    results = solve(*arguments, **options)
    assert {result.status for result in results} == {"solved"}
    return results
crtr.train, crtr.solve = train, solve
"""


def shell_command(blocks, folder):
    (folder / "run").write_text(
        f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/tests/docs_run.py" "$@"'
    )
    (folder / "run").chmod(0o755)
    script = "".join(f"{block}echo {MARK}\n" for block in blocks)
    if "$DATA" in script and not DATA.exists():
        pytest.skip(f"{DATA} is absent")
    return ["bash", "-euxo", "pipefail", "-c", script]


def python_command(blocks, folder):
    if not (BUILD / "python").exists():
        pytest.skip("this build has no Python module")
    script = "".join(f"{block}print({MARK!r})\n" for block in blocks)
    return [TOOLS / "python", "-c", PYTHON_START + script]


def cpp_command(blocks, folder):
    """A page's first block has the declarations, and the others make up `main`."""
    body = "".join(f'{block}std::cout << "{MARK}\\n";\n' for block in ["", *blocks[1:]])
    (folder / "page.cpp").write_text(f"{blocks[0]}int main() {{\n{body}}}\n")
    flags = [f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lcrtr"]
    output_of([TOOLS / "c++", "-std=c++20", "page.cpp", "-o", "page", *flags], folder)
    return [folder / "page"]


COMMANDS = {"sh": shell_command, "python": python_command, "cpp": cpp_command}


def output_of(command, folder):
    variables = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "DATA": str(DATA)}
    variables["PYTHONPATH"] = str(BUILD / "python")
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-3000:]
    return done.stdout


def examples():
    for page in PAGES:
        blocks = BLOCK.findall(page.read_text())
        assert {language for _, language, _ in blocks} <= {"text", *COMMANDS}, page
        found = {}
        for (varies, language, code), before in zip(blocks, [None, *blocks], strict=False):
            if language == "text":
                found[before[1]][-1].update(shown=code, varies=varies or TIMES)
            else:
                found.setdefault(language, []).append({"code": code})
        for language, each in found.items():
            yield pytest.param(language, each, id=f"{page.stem}-{language}")


@pytest.mark.parametrize(("language", "blocks"), list(examples()))
def test_examples_print_what_their_page_shows(language, blocks, tmp_path):
    for folder in ("examples", "benchmarks"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    command = COMMANDS[language]([block["code"] for block in blocks], tmp_path)
    *outputs, _ = output_of(command, tmp_path).split(MARK + "\n")
    for block, output in zip(blocks, outputs, strict=True):
        if "shown" in block:
            shown, printed = (
                re.sub(f"(?m){TIMES}|{block['varies']}", "?", text.rstrip() + "\n")
                for text in (block["shown"], output)
            )
            parts = re.split(r"(?m)^\.\.\.\n", shown)
            assert re.fullmatch(r"(?:.*\n)*".join(map(re.escape, parts)), printed), output


def test_the_manual_has_each_commands_options_and_no_others():
    page = (ROOT / "docs/commands.md").read_text()
    groups = {
        "[search options]": (ROOT / "docs/search.md", "## Options"),
        "[reading options]": (ROOT / "docs/trajectories.md", "## Overruling the reader"),
    }
    for name, (path, heading) in groups.items():
        section = path.read_text().split(heading)[1].split("\n## ")[0]
        page = page.replace(name, " ".join(re.findall(r"^\| `(--[a-z-]+)", section, re.M)))
    for command in re.findall(r"^  ([a-z]+)  ", crtr("--help").stdout, re.M):
        usage = "".join(re.findall(rf"^    crtr {command} .*\n(?: {{5}}.*\n)*", page, re.M))
        offered = re.findall(r"^ {10}(--[a-z-]+)", crtr(command, "--help").stdout, re.M)
        assert set(re.findall(r"--[a-z-]+", usage)) == set(offered), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if heading else [""]
        assert heading in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]
