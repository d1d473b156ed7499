"""Python's values in forms that compiled code can read without the interpreter."""

import functools
import operator
import struct
from collections import namedtuple
from collections.abc import Iterator, Mapping
from itertools import count
from keyword import iskeyword
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numba.np.arrayobj import populate_array

from ._contexts import fields_of

_WORD = 8
_MOST_LEVELS = 4


class NotCompilable(Exception):
    pass


@functools.cache
def _record_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Context", names)


@overload(operator.getitem, strict=False)
def _field_by_key(record: Any, key: Any) -> Any:
    """So that a dict is still read as `context["key"]`."""
    if not isinstance(record, types.BaseNamedTuple) or not isinstance(key, types.StringLiteral):
        return None
    place = record.fields.index(key.literal_value)
    is_ours = record.instance_class is _record_type(record.fields)
    return (lambda record, key: record[place]) if is_ours else None


def compilable(value: object, level: int = 0) -> Any:
    """Numbers, read-only arrays and tuples of these. A field of any other kind is left out."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) or (isinstance(value, int) and -(2**63) <= value < 2**63):
        return value
    if isinstance(value, np.ndarray | list | range):
        return _numbers(value)
    fields = value._asdict() if hasattr(value, "_asdict") else value
    if level < _MOST_LEVELS and isinstance(fields, tuple):
        return tuple(compilable(each, level + 1) for each in fields)
    fields = fields if isinstance(fields, Mapping) else {} if callable(value) else fields_of(value)
    kept = {}
    for name, field in fields.items() if level < _MOST_LEVELS else ():
        try:
            if str(name).isidentifier() and name[0] != "_" and not iskeyword(name):
                kept[name] = compilable(field, level + 1)
        except NotCompilable:
            if isinstance(value, tuple):
                kept[name] = ()  # The later fields keep their places.
    if not kept and value is not None:
        raise NotCompilable(f"a {type(value).__name__}")
    return _record_type(tuple(kept))(**kept) if kept else ()


def _numbers(values: Any) -> Any:
    try:
        array = np.array(values, order="C")
    except ValueError:
        raise NotCompilable("rows of different lengths") from None
    if array.dtype.kind not in "biuf" or array.dtype == np.float16 or not array.dtype.isnative:
        raise NotCompilable(f"values of the type {array.dtype}")
    array.flags.writeable = False
    return array


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for each in value:
            yield from _leaves(each)
    else:
        yield value


def pack(value: Any) -> bytes:
    """A word for each number, and for each array its offset and shape. Their values follow."""
    leaves = list(_leaves(value))
    words, arrays = [], []
    offset = _WORD * sum(1 + np.ndim(leaf) for leaf in leaves)
    for leaf in leaves:
        if isinstance(leaf, np.ndarray):
            words.append(struct.pack(f"{1 + leaf.ndim}q", offset, *leaf.shape))
            arrays.append(leaf.tobytes() + bytes(-leaf.nbytes % _WORD))
            offset += len(arrays[-1])
        else:
            words.append(struct.pack("d" if isinstance(leaf, float) else "q", leaf))
    return b"".join(words + arrays)


def _array_at(codegen: Any, builder: Any, kind: Any, start: Any, shape: list[Any]) -> Any:
    """It owns no memory, so threads do not contend to count references to it."""
    array = codegen.make_array(kind)(codegen, builder)
    item_bytes = codegen.get_constant(types.intp, np.dtype(kind.dtype.name).itemsize)
    strides = [item_bytes]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(start, array.data.type)
    populate_array(array, data, shape, strides[: len(shape)], item_bytes, meminfo=None)
    return array._getvalue()


@intrinsic
def view(_typing: Any, memory: Any, offset: Any, size: Any, kind: Any) -> Any:
    """A flat array of the type `kind`, `offset` bytes into `memory`."""

    def generate(codegen: Any, builder: Any, _signature: Any, given: Any) -> Any:
        start = builder.gep(given[0], [given[1]])
        return _array_at(codegen, builder, kind.instance_type, start, [given[2]])

    return kind.instance_type(memory, types.intp, types.intp, kind), generate


@intrinsic
def unpack(_typing: Any, memory: Any, kind: Any) -> Any:
    """The value of the type `kind` that `pack` wrote."""

    def generate(codegen: Any, builder: Any, _signature: Any, given: Any) -> Any:
        places = count(0, _WORD)

        def word(of: Any = types.int64) -> Any:
            pointer = codegen.get_value_type(of).as_pointer()
            return builder.load(cgutils.pointer_add(builder, given[0], next(places), pointer))

        def read(of: Any) -> Any:
            if isinstance(of, types.BaseTuple):
                return codegen.make_tuple(builder, of, [read(each) for each in of])
            if isinstance(of, types.Array):
                start = builder.gep(given[0], [word()])
                return _array_at(codegen, builder, of, start, [word() for _ in range(of.ndim)])
            return (
                word(of) if of == types.float64 else codegen.cast(builder, word(), types.int64, of)
            )

        return read(kind.instance_type)

    return kind.instance_type(memory, kind), generate
