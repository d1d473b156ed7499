"""How pip builds crtr from its source, as for a git address.

Inside the project's environment that is scikit-build-core's work. Anywhere else the compiler and
the libraries are missing, so `./run wheel` fetches them and builds a wheel that needs none.
"""

import importlib
import importlib.util
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from shutil import move
from typing import Any


def __getattr__(hook: str) -> Any:
    """The other hooks, which pip can do without."""
    if importlib.util.find_spec("scikit_build_core") is None:
        raise AttributeError(hook)
    return getattr(importlib.import_module("scikit_build_core.build"), hook)


def prepare_metadata_for_build_wheel(metadata_directory: str, *others: Any, **named: Any) -> str:
    """Without this, pip would build everything only to learn what crtr depends on."""
    if importlib.util.find_spec("scikit_build_core") is not None:
        return str(
            __getattr__("prepare_metadata_for_build_wheel")(metadata_directory, *others, **named)
        )
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {project['version']}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {package}" for package in project["dependencies"]),
    ]
    for extra, packages in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {package}; extra == "{extra}"' for package in packages]
    folder = Path(metadata_directory, f"{project['name']}-{project['version']}.dist-info")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "METADATA").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder.name


def build_wheel(wheel_directory: str, *others: Any, **named: Any) -> str:
    if importlib.util.find_spec("scikit_build_core") is not None:
        return str(__getattr__("build_wheel")(wheel_directory, *others, **named))
    python = "3.11" if sys.version_info < (3, 12) else "3.12"
    # pip's isolation would hide the packages of the environments that the script makes.
    isolating = {"PYTHONPATH", "PYTHONNOUSERSITE", "PIP_BUILD_TRACKER"}
    environment = {name: value for name, value in os.environ.items() if name not in isolating}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["./run", "wheel", folder, python], check=True, env=environment)
        [wheel] = Path(folder).glob("*.whl")
        move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def get_requires_for_build_sdist(config_settings: object = None) -> list[str]:
    return ["scikit-build-core>=1.0"]
