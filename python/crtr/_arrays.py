"""Checked conversions, since NumPy wraps and truncates without a word."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._core import Error

Cells = NDArray[np.uint16]


def unmasked(values: ArrayLike) -> ArrayLike:
    """With NaN for what is masked, where `np.asarray` would give whatever lies under the mask."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        return np.where(values.mask, np.nan, values.data)
    return values


def whole_numbers(values: ArrayLike, limit: int, dtype: DTypeLike, what: str) -> NDArray[Any]:
    array = np.asarray(unmasked(values))
    if array.dtype.kind not in "biuf" or (array.dtype.kind == "f" and (array % 1 != 0).any()):
        raise Error(f"{what} must hold whole numbers")
    if array.size > 0 and (array.max() >= limit or (array.dtype.kind != "u" and array.min() < 0)):
        raise Error(f"{what} must be from 0 to {limit - 1}, not {array.min()} to {array.max()}")
    return array.astype(dtype, copy=False)


def finite_numbers(values: ArrayLike, what: str) -> NDArray[Any]:
    """In the type that they came in, since some must be centred before they are narrowed."""
    array = np.asarray(unmasked(values))
    if array.dtype.kind not in "biuf":
        raise Error(f"{what} must hold real numbers")
    narrow = array.astype(np.float32, copy=False)
    if not np.isfinite(narrow).all():
        place = np.argwhere(~np.isfinite(narrow))[0].tolist()
        raise Error(f"{what} has {narrow[tuple(place)]} at index {place}")
    return array


def cells_of(data: bytes, *shape: int) -> Cells:
    return np.frombuffer(data, np.uint16).reshape(shape).copy()
