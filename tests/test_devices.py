import os

import pytest
from command import ROOT, TINY, objects, refusal

NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}


@pytest.mark.parametrize("domain", ["sokoban", "cube", "npuzzle", "lightsout", "digitjumper"])
def test_libtorch_searches_as_the_engine_does(domain):
    command = ["eval", domain, "--count", 6, "--precision", "fp32", "--search", "greedy",
               "--budget", 12]  # fmt: skip
    [engine] = objects(*command, status=[0, 1])
    [torch] = objects(*command, "--device", "torch-cpu", status=[0, 1])
    assert torch["solved"] == engine["solved"]
    assert torch["mean_evaluated"] == engine["mean_evaluated"] > 5
    assert torch.get("spearman") == pytest.approx(engine.get("spearman"), abs=1e-3)


def test_libtorch_solves_in_fp32_with_a_model_stored_for_int8():
    [result] = objects("solve", "cube", "--instance", "R U F2", "--device", "torch-cpu")
    assert result["moves"] == "F2 U' R'"
    command = ["solve", "cube", "--instance", "R", "--device", "torch-cpu", "--precision", "int8"]
    assert "int8 runs on the device cpu" in refusal(*command)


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
    assert [line.split("=")[0] for line in differences] == ["  - libtorch"]
