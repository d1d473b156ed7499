"""What the benchmarks of progress share."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import crtr

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("CRTR_DATA", ROOT.parent / "shared/data")) / "robots"

Array = NDArray[Any]
Figures = dict[str, float]


def ranks(values: Array) -> Array:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(counts) - (counts - 1) / 2)[places]


def auroc(scores: ArrayLike, labels: Array) -> float:
    hits, misses = labels.sum(), (~labels).sum()
    return float((ranks(np.asarray(scores))[labels].sum() - hits * (hits + 1) / 2) / hits / misses)


def with_time(curves: list[Array]) -> float:
    """The mean Spearman correlation."""
    each = [np.corrcoef(ranks(c), np.arange(len(c)))[0, 1] if np.ptp(c) else 0 for c in curves]
    return float(np.mean(each))


def standardised(episodes: list[Array], seen: list[int]) -> list[Array]:
    known = np.concatenate([episodes[i] for i in seen]).astype(float)
    deviation = np.where(known.std(0) > 1e-7 * abs(known.mean(0)), known.std(0), np.inf)
    return [((episode - known.mean(0)) / deviation).astype(np.float32) for episode in episodes]


def smoothed(curve: Array, length: float) -> Array:
    """By the running mean that progress uses."""
    means = curve.copy()
    for step in range(1, len(curve)):
        means[step] = means[step - 1] + (curve[step] - means[step - 1]) / max(1, 0.075 * length)
    return means


def split(model: crtr.Model, count: int) -> tuple[list[int], list[int]]:
    unseen = model.info["data"]["held_out"]
    return [i for i in range(count) if i not in unseen], unseen
