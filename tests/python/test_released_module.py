"""Python programs written against a release keep working. tests/released/ has the record."""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest

import crtr

RECORD = json.loads((Path(__file__).parents[1] / "released/0.1/python.json").read_text())


def parameters_of(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def describe(thing):
    if inspect.isfunction(thing):
        return {"parameters": parameters_of(thing)}
    if not inspect.isclass(thing):
        return {}
    own = [name for name in vars(thing) if name[0] != "_" or name in ("__init__", "__iter__")]
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    return {
        "bases": [base.__name__ for base in thing.__mro__[1:-1]],
        "fields": [field.name for field in fields] or list(getattr(thing, "_fields", ())),
        "abstract": sorted(getattr(thing, "__abstractmethods__", ())),
        "members": {name: describe(getattr(thing, name)) for name in own},
    }


def assert_still_takes(old, new):
    """Every call that was right stays right: new parameters are optional, and shift none."""
    positional = [each for each in old if each["kind"] == "POSITIONAL_OR_KEYWORD"]
    assert [each["name"] for each in new[: len(positional)]] == [p["name"] for p in positional]
    added = {each["name"]: each for each in new}
    for each in old:
        assert each.items() <= added.pop(each["name"]).items()
    assert all("default" in each or "VAR" in each["kind"] for each in added.values())


def assert_kept(old, new):
    if "parameters" in old:
        assert_still_takes(old["parameters"], new["parameters"])
    if "members" not in old:
        return
    assert set(old["bases"]) <= set(new["bases"])
    assert set(new["abstract"]) <= set(old["abstract"])
    # Callers unpack a tuple, so it cannot grow.
    kept = new["fields"] if "tuple" in old["bases"] else new["fields"][: len(old["fields"])]
    assert kept == old["fields"]
    for name, member in old["members"].items():
        assert_kept(member, new["members"][name])


@pytest.mark.parametrize("name", RECORD["names"])
def test_a_name_keeps_its_signatures_and_fields(name):
    assert name in crtr.__all__
    assert_kept(RECORD["names"][name], describe(getattr(crtr, name)))


def test_search_keeps_its_options():
    board = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15"
    assert crtr.solve("npuzzle", board, **RECORD["search_options"])[0].moves == "R"


def test_evaluate_and_info_keep_their_keys():
    assert set(RECORD["evaluate"]) <= crtr.evaluate("digitjumper", count=1).keys()
    assert set(RECORD["info"]) <= crtr.load("digitjumper").info.keys()
