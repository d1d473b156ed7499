"""Finds the back end for training that fits this Python's torch, and builds one if need be.

LibTorch's binary interface changes with every version, and a process can hold only one. The command
runs this file, and reads the libraries to load, or the error, from its output.
"""

import fcntl
import functools
import hashlib
import importlib.util
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from . import _core

# Earlier ones lay out C++ strings in another way than the library does.
OLDEST_TORCH = (2, 7)
LIBRARY = "libcrtr_torch.so"


class Torch(NamedTuple):
    folder: Path
    version: str  # Less any "+cpu", which does not change the interface.


class Source(NamedTuple):
    """The back end's code, and what the installed one was built with."""

    folder: Path
    torch: str
    has_own_torch: bool
    definitions: list[str]


def installed_torch() -> Torch | None:
    """Without importing it, which takes seconds."""
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    folder = Path(spec.origin).parent
    return Torch(folder, runpy.run_path(str(folder / "version.py"))["__version__"].split("+")[0])


@functools.cache
def libraries() -> list[Path]:
    """To load in turn. With none, the library's own choice stands."""
    folder = _core.library_folder().parent / "share/crtr/backend"
    if not folder.exists():
        return []
    source = Source(folder, **json.loads((folder / "backend.json").read_text()))
    torch = installed_torch()
    if torch is None and source.has_own_torch:
        return []
    if torch is None:
        raise _core.Error(f"this needs torch; install it with: pip install torch=={source.torch}")
    fits = torch.version == source.torch
    backend = _core.library_folder() / LIBRARY if fits else built_for(torch, source)
    return [torch.folder / "lib/libtorch.so", backend]


def built_for(torch: Torch, source: Source) -> Path:
    def refusal(cause: str, remedy: str = "") -> _core.Error:
        return _core.Error(
            f"crtr's back end is for torch {source.torch}, and this Python has {torch.version}; "
            f"{cause}; {remedy}run: pip install torch=={source.torch}"
        )

    if tuple(map(int, re.findall(r"\d+", torch.version)[:2])) < OLDEST_TORCH:
        raise refusal("one can be built only for {}.{} or later".format(*OLDEST_TORCH))
    target = cache_for(torch, source) / LIBRARY
    if target.exists():
        return target
    compiler = shlex.split(os.environ.get("CXX", "")) or ["g++"]
    if shutil.which(compiler[0]) is None:
        raise refusal(f"building another needs {compiler[0]}", "install that, or ")
    log = target.with_name("build.log")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.with_name("lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Several jobs may start at once.
            if not target.exists():
                print(
                    f"Building crtr's back end for torch {torch.version}, in {target.parent}. "
                    "This takes a few minutes, once.",
                    file=sys.stderr,
                )
                build(compiler, torch, source, target)
    except subprocess.CalledProcessError as error:
        log.write_bytes(error.stderr)
        raise refusal(f"another did not build, as {log} shows") from None
    except OSError as error:
        raise refusal(f"another could not be built ({error})", "set XDG_CACHE_HOME, or ") from None
    return target


def files_in(folder: Path, pattern: str) -> list[Path]:
    # A build tree links to the source's folders.
    return sorted(
        path for part in folder.iterdir() if part.is_dir() for path in part.rglob(pattern)
    )


def cache_for(torch: Torch, source: Source) -> Path:
    digest = hashlib.sha256((torch.folder / "version.py").read_bytes())
    for path in files_in(source.folder, "*.h") + files_in(source.folder, "*.cpp"):
        digest.update(path.read_bytes())
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "crtr" / f"torch-{torch.version}-{digest.hexdigest()[:12]}"


def build(compiler: list[str], torch: Torch, source: Source, target: Path) -> None:
    def run(*arguments: object) -> None:
        subprocess.run([*compiler, *map(str, arguments)], check=True, capture_output=True)

    headers = [source.folder / "src", source.folder / "include", torch.folder / "include"]
    if not (headers[-1] / "ATen").exists():  # conda keeps them beside the libraries' folder.
        headers.append((torch.folder / "lib/libtorch.so").resolve().parents[1] / "include")
    options = ["-std=c++20", "-fPIC", "-fopenmp", "-fno-math-errno", "-w", "-DFMT_HEADER_ONLY"]
    options += [f"-D{each}" for each in source.definitions] + [f"-I{each}" for each in headers]
    with tempfile.TemporaryDirectory(dir=target.parent) as work:

        def compiled(number: int, path: Path) -> Path:
            output = Path(work, f"{number}.o")
            run(*options, "-O3" if path.stem == "kernels" else "-O2", "-c", path, "-o", output)
            return output

        paths = sorted((source.folder / "src/train/torch").rglob("*.cpp"))
        # A compiler takes a gigabyte on these headers.
        with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
            objects = list(pool.map(compiled, range(len(paths)), paths))
        # OpenMP must be torch's own, so that is left for it to bring.
        linked = [_core.library_folder() / "libcrtr.so.2", torch.folder / "lib/libtorch.so"]
        run("-shared", *objects, "-Wl,--no-as-needed", *linked, "-o", Path(work, LIBRARY))
        Path(work, LIBRARY).replace(target)


def main() -> int:
    try:
        print(*libraries(), sep="\n")
    except _core.Error as error:
        print(error, end="")
        return 2
    except KeyboardInterrupt:
        print("interrupted while building the back end", end="")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
