"""Checking a plan against the rules."""

import os
from dataclasses import dataclass

from . import _core
from ._domain import Domain, native_domain, whole_if_it_is
from ._instances import One, read_entries


@dataclass(frozen=True)
class Verdict:
    """The fields of `crtr verify --json`."""

    valid: bool
    length: int
    cost: float
    error: str = ""


def verify(domain: str | Domain, instance: One, plan: str | os.PathLike[str]) -> Verdict:
    """Replays a plan, written as `Result.moves` is, or the file that holds one.

    Raises Error for an invalid instance, and for text that is no plan at all.
    """
    native = native_domain(domain)
    entries = read_entries(domain, native, instance)
    if len(entries) != 1:
        raise _core.Error(f"one plan needs one instance, not {len(entries)}")
    if entries[0].error:
        raise _core.Error(entries[0].error)
    judge = native.judge if isinstance(plan, str) else native.judge_file
    fault, length, cost = judge(entries[0].problem, os.fspath(plan))
    return Verdict(not fault, length, whole_if_it_is(cost), fault)
