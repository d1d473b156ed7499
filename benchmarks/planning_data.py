"""Where the PDDL benchmarks find their tasks."""

import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from solve_rates import DATA, ROOT

OUT = ROOT / "build/planning"


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """The folder appears only when it is whole, so a stopped run leaves no half of it."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            partial = Path(scratch, folder.name)
            make(partial)
            partial.rename(folder)
    return folder


def unpacked(out: Path, name: str) -> Path:
    def unpack(folder: Path) -> None:
        with tarfile.open(DATA / f"pddl/{name}.tar.xz") as archive:
            archive.extractall(folder.parent, filter="data")

    return made_once(out / name, unpack)
