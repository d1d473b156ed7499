import json
import os

import pytest
from command import ROOT, TINY, crtr, objects, refusal, settings

NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize("domain", ["sokoban", "cube", "npuzzle", "lightsout", "digitjumper"])
def test_libtorch_searches_as_the_engine_does(domain, tmp_path):
    # Near enough for a few greedy moves, so that the plans show what the network said.
    spec = {"cube": "cube:scramble=6", "lightsout": "lightsout:scramble=4"}.get(domain, domain)

    def search(*options):
        [figures] = objects("eval", spec, "--count", 6, "--precision", "fp32", "--search", "greedy",
                            "--budget", 12, "--results", tmp_path / "results", *options,
                            status=[0, 1])  # fmt: skip
        lines = map(json.loads, (tmp_path / "results").read_text().splitlines())
        return figures.get("spearman"), [(line["moves"], line["evaluated"]) for line in lines]

    spearman, searches = search()
    assert search("--device", "torch-cpu") == (pytest.approx(spearman, abs=1e-3), searches)
    assert search("--model", "random")[1] != searches


def test_libtorch_solves_in_fp32_with_a_model_stored_for_int8(tmp_path):
    # Any search solves these, so rounding loses none, and the check passes.
    crtr("train", "lightsout:size=2", "--recipe", "small", "--steps", 1, "--out", tmp_path, *TINY,
         *settings(int8_check=200))  # fmt: skip
    command = ["eval", "--model", tmp_path, "--count", 5]
    assert objects(*command)[0]["precision"] == "int8"
    assert objects(*command, "--device", "torch-cpu")[0]["precision"] == "fp32"
    both = ["--device", "torch-cpu", "--precision", "int8"]
    assert "int8 runs on the device cpu" in refusal(*command, *both)


def test_too_small_a_check_leaves_a_model_in_fp32(tmp_path):
    crtr("train", "lightsout:size=2", "--recipe", "small", "--steps", 1, "--out", tmp_path, *TINY,
         *settings(int8_check=50))  # fmt: skip
    assert objects("info", tmp_path)[0]["precision"] == "fp32"


def test_without_a_gpu_cuda_is_refused(tmp_path):
    train = ["train", "cube", "--steps", 1, "--out", tmp_path, *TINY]
    for command in (train, ["solve", "cube", "--instance", "R"], ["eval", "cube"]):
        error = refusal(*command, "--device", "cuda", env=NO_GPU)
        assert "--device cuda" in error
        assert "GPU" in error


def test_the_cuda_environment_differs_only_in_libtorch():
    plain, cuda = (
        (ROOT / name).read_text().partition("channels:")[2].splitlines()
        for name in ("environment.yml", "environment-cuda.yml")
    )
    differences = [line for line, other in zip(cuda, plain, strict=True) if line != other]
    # Arrow shares libraries with LibTorch, so its version has to follow.
    assert [line.split("=")[0] for line in differences] == ["  - libtorch", "  - libparquet"]
