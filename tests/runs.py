"""Helpers for training runs. The Python module's tests lack safetensors, and do not use these."""

import subprocess

import numpy as np
from command import PROGRAM
from safetensors.numpy import load_file


def same_weights(first, second, file="model.safetensors"):
    one, other = (load_file(folder / file) for folder in (first, second))
    return one.keys() == other.keys() and all(np.array_equal(one[k], other[k]) for k in one)


def start(arguments, folder, wait=True):
    """Starts a run, and with `wait` returns once it has validated after any earlier start."""
    process = subprocess.Popen(
        [PROGRAM, *map(str, arguments), "--out", folder], stderr=subprocess.PIPE, text=True
    )
    assert not wait or any("solved" in line for line in iter(process.stderr.readline, ""))
    return process
