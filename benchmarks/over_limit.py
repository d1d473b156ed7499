"""An input past each limit. The tests check the refusals, and scaling.py times them."""

import io
import json
import resource
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np

MB = 1 << 20
MODEL = Path(__file__).resolve().parents[1] / "tests/formats/run-1"
Write = Callable[[Path], object]


class Case(NamedTuple):
    name: str
    command: str  # With {} for the input.
    write: Write | None
    cause: str  # A part of the error.

    def arguments(self, path: Path) -> list[str]:
        if self.write is not None:
            self.write(path)
        return [word.format(path, model=MODEL) for word in self.command.split()]


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def text(*parts: str | tuple[str, int]) -> Write:
    """A pair is a text and how often it repeats."""
    return lambda path: path.write_text(
        "".join(part if isinstance(part, str) else part[0] * part[1] for part in parts)
    )


def sparse(start: bytes, size: int) -> Write:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.write(start)
            file.truncate(size)

    return write


def safetensors(header: str | dict[str, Any], data: int = 0) -> Write:
    encoded = (header if isinstance(header, str) else json.dumps(header)).encode()
    return sparse(struct.pack("<Q", len(encoded)) + encoded, 8 + len(encoded) + data)


def tensor(shape: list[int], size: int) -> dict[str, Any]:
    return {"dtype": "F32", "shape": shape, "data_offsets": [0, size]}


def npy_header(shape: tuple[int, ...], fortran: bool = False) -> bytes:
    header = io.BytesIO()
    fields = {"descr": "<f4", "fortran_order": fortran, "shape": shape}
    np.lib.format.write_array_header_1_0(header, fields)
    return header.getvalue()


def zeros_in_npz(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("observations.npy", "w", force_zip64=True) as member,
    ):
        member.write(npy_header((1100, 1024, 256)))
        for _ in range(1100):
            member.write(bytes(MB))


def unwritten_hdf5(*names: str, steps: int) -> Write:
    def write(path: Path) -> None:
        with h5py.File(path, "w") as file:
            for name in names:
                file.create_dataset(name, (steps, 100), "f4", chunks=(1000, 100))

    return write


def hdf5_of_links(path: Path) -> None:
    with h5py.File(path, "w") as file:
        group = file.create_group("observations")
        for level in range(8):
            inner = file.create_group(f"level{level}")
            for link in range(50):
                group[str(link)] = inner
            group = inner


def many_moves(path: Path) -> None:
    path.write_text("".join(f"m{number}:=(1,2);" for number in range(20_000)))


def large_moves(path: Path) -> None:
    path.write_text("".join(f"m{number}:=(1,65535);" for number in range(5000)))


EMBED = "embed --model {model} --data {0} --out {0}.csv"
PERM = "generate perm:{}"
RECIPE = "train cube --recipe {0} --out {0}.run"
CASES = [
    Case("board_parameter", "generate sokoban:size=100000", None, "between"),
    Case("wide_level", "solve sokoban {}", text(("#", MB // 2), "@$.#"), "64x64"),
    Case("tall_level", "solve sokoban {}", text(("#@$.#\n", 1_000_000)), "64x64"),
    Case("tabs", "solve sokoban {}", text(("#999999\t@#\n", 120)), "64x64"),
    Case("run_length", "solve sokoban {}", text("9999(9999(9999#))@#"), "run lengths"),
    Case("empty_runs", "solve sokoban {}", text(("0(999999#)", 100_000), "@#"), "run lengths"),
    Case("level_nesting", "solve sokoban {}", text(("(", MB), "#@#"), "nest"),
    Case("scramble_nesting", "solve cube {}", text(("[", MB), "R"), "nest"),
    Case("repeat_count", "solve cube {}", text("(R U)99999999999999999999"), "repeat count"),
    Case("tall_grid", "solve lightsout {}", text(("01010\n", 300_000)), "limit of 64x64"),
    Case("wide_grid", "solve digitjumper {}", text(("1", 2000 * 2000)), "limit is 64x64"),
    Case("tiles", "solve npuzzle {}", text(("1 ", MB)), "limit is 7x7"),
    Case("jobs", "solve jobshop {}", text("2001 1\n", ("0 1\n", 2001)), "limit of 2000"),
    Case("machines", "solve jobshop {}", text("1 201\n0 1\n"), "limit of 200"),
    Case("operations", "solve jobshop {}", text("1 1\n", ("0 1 ", 50_001)), "50000 operations"),
    Case("shop_lines", "solve jobshop {}", text("9 9\n", ("1 1\n", MB)), "50000 operations"),
    Case("durations", "solve jobshop {}", text("1 1\n", ("0 500000000 ", 2)), "add up"),
    Case("cities", "solve tsp {}", text("DIMENSION: 20001\n"), "20000 cities"),
    Case("city_lines", "solve tsp {}", text("NODE_COORD_SECTION\n", ("1 1 1\n", MB)), "20000"),
    Case("matrix", "solve tsp {}", text("DIMENSION: 3001\nEDGE_WEIGHT_SECTION\n"), "3000 cities"),
    Case("line", "solve cube {}", text(("R ", 50 * MB)), "limit of 4 MB"),
    Case("endless_file", "solve cube /dev/zero", None, "binary"),
    Case("plans", "verify cube --instance R --plans {}", sparse(b"R", 5000 * MB), "256 MB"),
    Case("plan_lines", "verify cube --instance R --plans {}", text(("\n", 100 * MB)), "lines"),
    Case("plan_nesting", "verify cube --instance R --plans {}", text('{"a":', ("[", MB)), "nest"),
    Case("puzzle_file", PERM, sparse(b"{", 5000 * MB), "limit of 32 MB"),
    Case("puzzle_nesting", PERM, text(("[", 10 * MB)), "nest"),
    Case("puzzle_keys", PERM, text('{"a":[', ('{"b":1},', MB)), "keys"),
    Case("json_moves", PERM, text('{"actions":[', ("[1,0],", MB), "[1,0]]}"), "moves"),
    Case("gap_symbols", PERM, text(("(", 30 * MB)), "symbols"),
    Case("gap_point", PERM, text("a:=(1,4000000000);"), "65535"),
    Case("gap_moves", PERM, many_moves, "10000 moves"),
    Case("gap_entries", PERM, large_moves, "moves times places"),
    Case("recipe_file", RECIPE, sparse(b"#", 5000 * MB), "limit of 1 MB"),
    Case("recipe_nesting", RECIPE, text("a = ", ("[", 100_000)), "nest"),
    Case("recipe_key", RECIPE, text(("a.", 300_000), "a = 1"), "dots"),
    Case(
        "variants",
        "reproduce {}",
        text('domains=["cube"]\n[grid]\n', "a=[", ("1,", 9999), "]\nb=[", ("1,", 400_000), "]"),
        "variants",
    ),
    Case("network", "train cube --out {0}.run --set width=8192 --set depth=256", None, "limit"),
    Case("header", "info {}", sparse(struct.pack("<Q", 3 << 30) + b"{", 5000 * MB), "header"),
    Case("header_nesting", "info {}", safetensors('{"a":' + "[" * MB + "}"), "nest"),
    Case("model_file", "info {}", safetensors({}, 9000 * MB), "limit of 8192 MB"),
    Case("tensor", "info {}", safetensors({"a": tensor([1 << 20, 1 << 20], 4)}, 4), "limit"),
    Case(
        "shared_tensors",
        "import cube {0} --out {0}.out",
        safetensors({str(name): tensor([MB], 4 * MB) for name in range(5000)}, 4 * MB),
        "overlap",
    ),
    Case("npy_header", EMBED, sparse(b"\x93NUMPY\2\0\xff\xff\xff\xff", 5000 * MB), "1 MB"),
    Case("npy_shape", EMBED, sparse(npy_header((10**6, 10**6, 100)), 1000), "truncated"),
    Case("step", EMBED, sparse(npy_header((1, 2, 10**8)), 1000 * MB), "values in a step"),
    Case("episodes", EMBED, sparse(npy_header((10**9, 1, 1)), 5000 * MB), "episodes"),
    Case("fortran", EMBED, sparse(npy_header((1000, 10**4, 100), True), 5000 * MB), "Fortran"),
    Case("npz_expansion", EMBED, zeros_in_npz, "would unpack"),
    Case("hdf5_expansion", EMBED, unwritten_hdf5("observations", steps=10**9), "would unpack"),
    Case(
        "minari_expansion",
        EMBED,
        unwritten_hdf5(*(f"episode_{number}/observations" for number in range(50)), steps=10**6),
        "would unpack",
    ),
    Case("hdf5_links", EMBED, hdf5_of_links, "limit of 1000"),
    Case("csv_line", EMBED, text("episode,x\n", ("1", 100 * MB)), "limit of 64 MB"),
    Case("csv_fields", EMBED, text("episode,x\n", (",", 60 * MB)), "fields"),
]
