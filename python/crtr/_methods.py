"""Finds what a user's class defines, and refuses what crtr would ignore or could not call."""

import inspect
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import numpy as np

from ._core import Error
from ._domain import Domain

Methods = dict[str, Callable[..., Any]]

_ARGUMENTS = {
    "apply": "context, state, move",
    "bound": "context, state",
    "demonstrate": "rng",
    "encode": "context, state",
    "encode_goal": "context",
    "expand": "context, state",
    "features": "context, state, move",
    "generate": "rng",
    "goal_state": "context",
    "is_goal": "context, state",
    "move_cost": "context, state, move",
    "plain_heuristic": "context, state",
}
_ONLY_IN_CPP = {
    "lookahead_heuristic",
    "cancel_moves",
    "dominates",
    "list_terms",
    "moves_in",
    "simplify",
    "spell_out",
    "track_terms",
    "why_unsolvable",
    "with_moves_of",
}


def _takes(method: Callable[..., Any], arguments: str) -> bool:
    try:
        inspect.signature(method).bind(*arguments.split(", "))
    except TypeError:
        return False
    except ValueError:
        pass  # A built-in function may not say what it takes.
    return True


def own_methods(domain: Domain) -> Methods:
    """Those that are not the ones that every Domain has."""
    methods = {name: getattr(domain, name) for name in _ARGUMENTS}
    own = {
        name: method
        for name, method in methods.items()
        if callable(method) and getattr(method, "__func__", None) is not getattr(Domain, name)
    }
    for name in [name for name in own if not _takes(own[name], _ARGUMENTS[name])]:
        # A class that makes its own cells may have a helper of either name.
        if name not in ("features", "bound") or "encode" not in own:
            raise TypeError(f"{domain.name}.{name} must take (self, {_ARGUMENTS[name]})")
        del own[name]
    _refuse_what_would_be_ignored(domain, own)
    if "expand" not in own and "apply" not in own:
        raise TypeError(f"{domain.name} needs a method apply or expand")
    if getattr(domain, "moves", None) is None:
        if "expand" not in own:
            raise TypeError(f"{domain.name} has apply, so it needs a list `moves`, or else expand")
        own.pop("apply", None)
    return own


def _refuse_what_would_be_ignored(domain: Domain, own: Methods) -> None:
    if getattr(domain, "corrects", False):
        raise Error(f"{domain.name}: corrects is a setting; pass corrects=True to train")
    kind = type(domain)
    names = set(dir(kind)) - set(dir(Domain))
    others = [name for name in names if name[0] != "_" and callable(getattr(kind, name))]
    if hooks := _ONLY_IN_CPP.intersection(others):
        raise Error(
            f"{domain.name}: crtr calls {min(hooks)} only on a domain in C++; rename or remove it"
        )
    optional = ["move_cost", "encode_goal", "goal_state", "plain_heuristic"]
    for known in optional + ([] if "encode" in own else ["features", "bound"]):
        if known not in own and (near := get_close_matches(known, others, 1, 0.9)):
            raise Error(f"{domain.name}: crtr would not call {near[0]}; did you mean {known}?")


def dtype_of(domain: Domain) -> np.dtype[Any]:
    wanted = f"{domain.name}.dtype must be bool, a type of whole numbers, float32 or float64"
    try:
        dtype = np.dtype(
            np.uint8 if domain.dtype is None or domain.dtype is bytes else domain.dtype
        )
    except TypeError:
        raise Error(f"{wanted}, not {domain.dtype!r}") from None
    if dtype.kind not in "biu" and dtype.name not in ("float32", "float64"):
        raise Error(f"{wanted}, not {dtype}")
    return dtype.newbyteorder("=")


def move_names_of(domain: Domain) -> list[str]:
    """Empty for a class without `moves`."""
    moves = getattr(domain, "moves", None)
    if moves is None:
        return []
    if not hasattr(moves, "__len__"):
        raise TypeError(f"{domain.name}.moves must be a list of names; with expand, leave it out")
    if not 0 < len(moves) <= 65536:
        raise Error("a domain needs 1 to 65,536 moves")
    return [str(move) for move in moves]
