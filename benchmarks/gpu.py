"""Tries crtr on a GPU, and times it beside PyTorch. Start it with ./run gpu."""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import gpu_trials
import torch
from programs import CRTR, output_of, processor, states_a_second, steps_a_second, untrained_cube
from torch_model import TorchModel


def torch_steps_a_second(path: Path, batch: int, steps: int, device: str) -> float:
    """The paper's step in bf16, as a CUDA graph over one-hot data that is already there."""
    model = TorchModel(path)
    model.tensors = {name: one.to(device).requires_grad_() for name, one in model.tensors.items()}
    inputs = model.encode(torch.randint(6, (2 * batch, 54))).to(device)
    labels = torch.arange(batch, device=device)
    on_gpu = device == "cuda"
    optimizer = torch.optim.Adam(model.tensors.values(), 3e-4, fused=True, capturable=on_gpu)

    def step() -> None:
        optimizer.zero_grad()
        with torch.autocast(device, torch.bfloat16, cache_enabled=False):
            states, futures = model.forward(inputs).chunk(2)
            loss = torch.nn.functional.cross_entropy(states @ futures.T / 8, labels)
        loss.backward()
        optimizer.step()

    if on_gpu:
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda.synchronize()
            for _ in range(3):
                step()
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            step()
    start = time.perf_counter()
    for _ in range(steps):
        graph.replay() if on_gpu else step()
    float(model.tensors["head.bias"].detach().sum())  # Waits for the device.
    return steps / (time.perf_counter() - start)


def try_everything(program: Path, device: str) -> bool:
    print(f"| Encoder | Learner | {' | '.join(gpu_trials.WAYS)} |\n|{' --- |' * 5}")
    trials = list(gpu_trials.trials())
    with ThreadPoolExecutor(8 if device == "cuda" else 1) as pool:
        rows = list(pool.map(partial(gpu_trials.verdicts, program, device), trials))
    for trial, row in zip(trials, rows, strict=True):
        print(f"| {' | '.join([*trial, *row])} |")
    return all(verdict == "ok" for row in rows for verdict in row)


def time_training(program: Path, device: str, model: Path) -> None:
    print(
        "\n| Dense 512x8 on the cube, steps a second | crtr | With graph=true | PyTorch's graph |"
    )
    print("| --- | --- | --- | --- |")
    for batch, steps in [(512, 4000), (4096, 1500)] if device == "cuda" else [(16, 8)]:
        options = ["cube", "--recipe", "paper", "--device", device, "--set", f"batch={batch}"]
        options += ["--set", "bf16=auto"]
        plain = steps_a_second(program, options, max(steps // 8, 8))
        graph = steps_a_second(program, [*options, "--set", "graph=true"], steps)
        theirs = torch_steps_a_second(model, batch, steps, device.removeprefix("torch-"))
        print(f"| Batch {batch:,} | {plain:,.0f} | {graph:,.0f} | {theirs:,.0f} |", flush=True)


def time_search(program: Path, device: str, model: Path) -> None:
    cubes = model.with_name("cubes.txt")
    count, width = (16, 16384) if device == "cuda" else (1, 16)
    output_of(program, "generate", "cube", "--count", count, "--out", cubes)
    print(
        f"\n| A beam of {width:,}, states a second | cpu, int8 | {device}, fp32 | {device}, bf16 |"
    )
    print("| --- | --- | --- | --- |")
    for label, name in [("The shipped `cube`", "cube"), ("Dense 512x8", model)]:
        options = ["cube", cubes, "--model", name, "--search", "beam", "--width", width]
        options += ["--budget", 8 * width, "--shorten", 0]
        ways = [("cpu", "int8"), (device, "fp32"), (device, "bf16")]
        rates = [
            states_a_second(program, [*options, "--device", where, "--precision", how])
            for where, how in ways
        ]
        print(f"| {label} | {' | '.join(f'{rate:,.0f}' for rate in rates)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "torch-cpu"], default="cuda")
    parser.add_argument("--crtr", type=Path, default=CRTR, help="the program to try")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU; check nvidia-smi, or rehearse with --device torch-cpu")
    card = torch.cuda.get_device_name() if options.device == "cuda" else "no GPU"
    print(f"{processor()}, {card}, PyTorch {torch.__version__}\n", flush=True)
    works = try_everything(options.crtr, options.device)
    with tempfile.TemporaryDirectory() as folder:
        model = untrained_cube(options.crtr, Path(folder))
        time_training(options.crtr, options.device, model)
        time_search(options.crtr, options.device, model)
    sys.exit(0 if works else 1)


if __name__ == "__main__":
    main()
