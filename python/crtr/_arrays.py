"""Checked conversions, since NumPy wraps and truncates without a word."""

import reprlib
import warnings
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


def state_values(values: ArrayLike, dtype: np.dtype[Any], what: str) -> NDArray[Any]:
    """Flat, in `dtype`. Only a fraction in float32 may change, and that gives a warning."""
    if isinstance(values, bytes):
        values = np.frombuffer(values, np.uint8)
    try:
        # As objects, so that each value is compared exactly and no list of them is made to agree.
        given = np.asarray(unmasked(values), object).ravel().tolist()
    except ValueError:
        given = [values]
    numbers = [each.item() if isinstance(each, np.generic) else each for each in given]
    for number in numbers:
        if not isinstance(number, int | float) or number != number:
            raise Error(f"{what} must be numbers in rows of one length, not {reprlib.repr(values)}")
        if dtype.kind == "f":
            _check_real(number, dtype, what)
            continue
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if not low <= number <= high or number % 1 != 0:
            raise Error(
                f"{what} must hold whole numbers from {low} to {high}, not {number}; "
                "for others, set the domain's dtype"
            )
    return np.array(numbers, dtype)


def _check_real(number: float, dtype: np.dtype[Any], what: str) -> None:
    fits = abs(number) <= float(np.finfo(dtype).max) or abs(number) == np.inf
    if fits and float(dtype.type(number)) == number:
        return
    if not fits or isinstance(number, int):
        raise Error(f"{what} has {number}, which the domain's dtype, {dtype}, cannot hold")
    warnings.warn(f"a state's values are rounded to {dtype}", RuntimeWarning, stacklevel=1)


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
