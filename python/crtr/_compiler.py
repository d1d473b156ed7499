"""Compiles the methods of a Domain with Numba, which knows functions but not classes."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from ._core import Error
from ._domain import Domain
from ._jit import jit
from ._methods import Methods
from ._native import expand_by, make_rules
from ._packing import NotCompilable, compilable, pack

_DEFAULTS = {
    "move_cost": lambda this, context, state, move: 1,
    "bound": lambda this, context, state: 0,
    "plain_heuristic": lambda this, context, state: 0,
    "features": lambda this, context, state, move: 0,
}
_LIBRARIES = {"numba", "numpy", *sys.stdlib_module_names}

# Compiling takes seconds, so the code is kept, under all that went into it.
_kept: dict[tuple[object, ...], Any] = {}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


class Compiler:
    """In compiled code `self` is a module, whose attributes Numba takes for constants."""

    def __init__(self, domain: Domain, own: Methods, dtype: np.dtype[Any], named: int) -> None:
        self._domain, self._dtype, self._named_moves = domain, dtype, named
        self._this = ModuleType("self")
        self._functions: dict[FunctionType, Any] = {}
        self._inputs: list[object] = [dtype, named]
        self._expand = getattr(domain.expand, "__func__", domain.expand)
        lister = "expand" if "expand" in own else "apply"
        self._methods = {name: jit(default) for name, default in _DEFAULTS.items()}
        for name in (lister, "is_goal", *_DEFAULTS):
            if name in own:
                self._inputs.append(name)
                self._methods[name] = self._method(name, own[name])
        if lister == "apply":
            self._methods["expand"] = jit(expand_by(self._methods["apply"], named))

    def compile(self, context: object) -> tuple[int, bytes]:
        """The address of the rules' machine code, and the context as that reads it."""
        name = self._domain.name
        try:
            values = compilable(context)
        except NotCompilable as error:
            raise Error(
                f"{name} is compiled, so its contexts must hold numbers and arrays, not {error}"
            ) from None
        kind = numba.typeof(values)
        key = (kind, *self._inputs)
        if key not in _kept:
            try:
                _kept[key] = make_rules(
                    self._methods, self._this, kind, self._dtype, self._named_moves
                )
            except (NumbaError, UnsupportedBytecodeError) as error:
                raise Error(
                    f"Numba cannot compile {name}; change what it names, or set compiled = False"
                    f"\n{error}"
                ) from None
        return _kept[key].address, pack(values)

    def _method(self, name: str, method: Any) -> Any:
        """It takes `self` first, even if it is static."""
        if inspect.ismethod(method) and inspect.isfunction(method.__func__):
            return self._function(method.__func__)
        if not inspect.isfunction(method) and not numba.extending.is_jitted(method):
            raise Error(f"{self._domain.name} is compiled, so {name} must be a plain method")
        static = self._constant(method)
        return jit(lambda this, *arguments: static(*arguments))

    def _function(self, function: FunctionType) -> Any:
        """A copy that sees compiled forms of its globals, and of the attributes that it names."""
        if function in self._functions:
            return self._functions[function]
        if inspect.isgeneratorfunction(function) and function is not self._expand:
            # Numba would never free the arrays that it is given.
            raise Error(
                f"{self._domain.name} is compiled, so only expand may be a generator; "
                f"let {function.__name__} return a list"
            )
        code, scope = function.__code__, dict(function.__globals__)
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        self._functions[function] = jit(copy)
        self._inputs.append(code)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._constant(original.cell_contents)
        for name in _names_in(code):
            if name in scope:
                scope[name] = self._constant(scope[name])
            if not hasattr(self._this, name) and hasattr(self._domain, name):
                self._add_attribute(name)
        return self._functions[function]

    def _add_attribute(self, name: str) -> None:
        this, value = self._this, getattr(self._domain, name)
        setattr(this, name, None)  # A helper may name itself.
        if inspect.ismethod(value):
            method = self._method(name, value)
            setattr(this, name, jit(lambda *arguments: method(this, *arguments)))
        else:
            setattr(this, name, self._constant(value))

    def _constant(self, value: Any) -> Any:
        if inspect.isfunction(value) and value.__module__.partition(".")[0] not in _LIBRARIES:
            return self._function(value)
        if isinstance(value, ModuleType | str | np.dtype) or callable(value):
            self._inputs.append(value if value.__hash__ else id(value))
            return value
        with contextlib.suppress(NotCompilable):
            if value is not None and not isinstance(value, np.generic):
                value = compilable(value)
                self._inputs += [numba.typeof(value), pack(value)]
                return value
        self._inputs.append(repr(value))
        return value
