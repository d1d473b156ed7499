"""Contexts that are any object. The library holds only a key to each, and stores that in a run.

Nothing is ever made from a key but by the user's own generator, so a stored run cannot run code.
"""

import contextlib
import hashlib
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._core import Error
from ._domain import Problem

_DIGEST_BYTES = 12
_GIVEN = b"i"
_MOST_REMAKABLE = 2048


def digest_of(value: object) -> bytes:
    """Of the numbers and text that it holds, and the same in any process."""
    most_axes = 8
    seen: dict[int, tuple[object, bytes]] = {}

    def digest(value: object, depth: int) -> bytes:
        if isinstance(value, int | float | str | bytes | np.generic):
            return repr(value).encode()
        if id(value) not in seen:
            seen[id(value)] = value, b""
            whole = b",".join(parts(value, depth + 1)) if depth < most_axes else b""
            seen[id(value)] = value, hashlib.blake2b(whole, digest_size=_DIGEST_BYTES).digest()
        return seen[id(value)][1]

    def parts(value: object, depth: int) -> list[bytes]:
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return parts(value.tolist(), depth)
            return [f"{value.dtype}{value.shape}".encode(), value.tobytes()]
        if isinstance(value, Mapping):
            return sorted(digest(key, depth) + digest(each, depth) for key, each in value.items())
        if isinstance(value, set | frozenset):
            return sorted(digest(each, depth) for each in value)
        if isinstance(value, list | tuple):
            return [digest(each, depth) for each in value]
        return parts(fields_of(value), depth)

    return digest((value,), 0)


def fields_of(value: object) -> dict[str, Any]:
    """The public attributes that an object keeps for itself."""
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    return {name: getattr(value, name, None) for name in names if name[0] != "_"}


class Contexts:
    def __init__(self, makers: Mapping[bytes, Callable[[int], Problem]]) -> None:
        """Each of the `makers` is known by a letter, and makes a problem from a seed."""
        self._makers = makers
        self._lock = threading.RLock()
        self._kept: dict[bytes, object] = {}
        self._remakable: dict[bytes, object] = {}
        self._alike: dict[bytes, list[object]] = {}
        self._keys_by_id: dict[int, bytes] = {}

    def key_of_given(self, context: object) -> bytes:
        if id(context) not in self._keys_by_id:
            # Contexts may differ in what a digest cannot see, such as a function's closure.
            alike = self._alike.setdefault(digest := digest_of(context), [])
            key = _GIVEN + digest + len(alike).to_bytes(8)
            alike.append(context)
            self._kept[key], self._keys_by_id[id(context)] = context, key
        return self._keys_by_id[id(context)]

    def key_of_made(self, context: object, maker: bytes, seed: int) -> bytes:
        key = maker + digest_of(context) + seed.to_bytes(8)
        self._hold(key, context)
        return key

    def __getitem__(self, key: bytes) -> object:
        with self._lock:
            for held in (self._remakable, self._kept):
                if key in held:
                    return held[key]
            context = self._remake(key)
            self._hold(key, context)
            return context

    def _hold(self, key: bytes, context: object) -> None:
        """A long run makes problems without end, so old ones go if they can be made again."""
        with self._lock:
            self._remakable[key] = context
            if len(self._remakable) > _MOST_REMAKABLE:
                oldest = next(iter(self._remakable))
                self._kept[oldest] = self._remakable.pop(oldest)
                with contextlib.suppress(Error):
                    self._remake(oldest)
                    del self._kept[oldest]

    def _remake(self, key: bytes) -> object:
        maker, digest, seed = key[:1], key[1:-8], int.from_bytes(key[-8:])
        if maker not in self._makers:
            raise Error("cannot resume: a run stores no contexts, so give the same instances again")
        context = self._makers[maker](seed).context
        if digest_of(context) != digest:
            raise Error(
                "generate no longer makes the problems that this run has used; "
                "it must stay as it was, and take all its randomness from rng"
            )
        return context
