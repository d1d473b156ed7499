"""Writing one file harms no other."""

import json
import shutil
import subprocess

import pytest
from command import PROGRAM, ROOT, crtr, refusal

STORED = ROOT / "tests/formats/models-1"


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("command", ["embed", "import", "generate"])
def test_an_output_never_replaces_an_input(command, linked, tmp_path):
    precious = tmp_path / "precious.csv"
    model = STORED / "real-values.safetensors"
    if command == "generate":
        precious.write_text(json.dumps({"actions": [[1, 2, 0], [1, 0, 2]]}))
    else:
        shutil.copy(STORED / "demos.csv" if command == "embed" else model, precious)
    before = precious.read_bytes()
    out = tmp_path / "link.csv" if linked else precious
    if linked:
        out.symlink_to(precious)
    inputs = {
        "embed": ["--model", model, "--data", precious],
        "import": ["sokoban", precious],
        "generate": [f"perm:{precious},walk=5"],
    }
    assert f"{out}: this file is also an input" in refusal(command, *inputs[command], "--out", out)
    assert precious.read_bytes() == before


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(("name", "start"), [("link.txt", b"; 1"), ("link.npz", b"PK")])
def test_a_link_stays_and_its_file_is_written(name, start, exists, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    if exists:
        (tmp_path / "elsewhere/file").write_text("earlier")
    (tmp_path / name).symlink_to("elsewhere/file")
    crtr("generate", "sokoban", "--count", 1, "--out", tmp_path / name)
    assert (tmp_path / name).is_symlink()
    assert (tmp_path / "elsewhere/file").read_bytes().startswith(start)


def test_redirected_standard_output_is_added_to(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([PROGRAM, "generate", "cube", "--out", "/dev/fd/1"], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\n" + crtr("generate", "cube").stdout
