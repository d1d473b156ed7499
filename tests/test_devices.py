import json
import os

import gpu_trials
import pytest
from command import PROGRAM, ROOT, TINY, crtr, objects, refusal, settings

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


@pytest.mark.parametrize("trial", [("dense", "deepcubea"), ("window", "policy")], ids="-".join)
def test_the_gpus_ways_of_training_give_the_cpus_loss(trial):
    assert gpu_trials.verdicts(PROGRAM, "torch-cpu", trial) == ["ok"] * len(gpu_trials.WAYS)


def test_with_graph_a_loss_that_is_read_late_still_stops_the_run(tmp_path):
    wild = settings(graph="true", learning_rate=1e6, warmup=0, distance="squared_l2",
                    temperature=1e-6, loss_scale=1e9, weight_decay=100)  # fmt: skip
    error = refusal(
        "train", "cube", "--recipe", "small", "--steps", 500, "--out", tmp_path, *TINY, *wild
    )
    assert "try a lower learning_rate" in error
    assert not (tmp_path / "model.safetensors").exists()


def test_without_a_gpu_cuda_is_refused(tmp_path):
    train = ["train", "cube", "--steps", 1, "--out", tmp_path, *TINY]
    for command in (train, ["solve", "cube", "--instance", "R"], ["eval", "cube"]):
        error = refusal(*command, "--device", "cuda", env=NO_GPU)
        assert "--device cuda" in error
        assert "GPU" in error


def test_the_cuda_environment_differs_only_in_libtorch_and_cudas_headers():
    plain, cuda = (
        (ROOT / name).read_text().partition("channels:")[2].splitlines()
        for name in ("environment.yml", "environment-cuda.yml")
    )
    cuda = [line for line in cuda if not line.startswith("  - cuda-")]
    differences = [line for line, other in zip(cuda, plain, strict=True) if line != other]
    # Arrow shares libraries with LibTorch, so its version has to follow.
    assert [line.split("=")[0] for line in differences] == ["  - libtorch", "  - libparquet"]
