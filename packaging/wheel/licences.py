"""Writes the licences of a wheel's libraries: licences.py ENVIRONMENT PACKAGES WHEEL FOLDER."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

# Their code is compiled into ours, so no file in the wheel shows them.
BUILT_IN = {"cli11", "eigen", "highfive", "nanobind", "nlohmann_json", "tomlplusplus"}
BUILT_IN |= {"libgcc", "libstdcxx"}


def stem(library: str) -> str:
    """The name less its version, and the checksum that auditwheel adds."""
    return re.sub(r"(-[0-9a-f]{8})?\.so.*", "", Path(library).name)


def main() -> None:
    environment, packages, wheel, folder = map(Path, sys.argv[1:])
    names = zipfile.ZipFile(wheel).namelist()
    bundled = {stem(name) for name in names if re.match(r"crtr\.libs/.", name)}
    for path in environment.glob("conda-meta/*.json"):
        package = json.loads(path.read_text())
        libraries = {stem(file) for file in package["files"] if re.match(r"lib/[^/]*\.so", file)}
        if package["name"] not in BUILT_IN and not libraries & bundled:
            continue
        bundled -= libraries
        target = folder / package["name"]
        target.mkdir(parents=True)
        (target / "VERSION").write_text(f"{package['version']}, under {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.exists():
            shutil.copytree(texts, target, dirs_exist_ok=True)
    shutil.copytree(next(packages.glob("pyarrow-*.dist-info")) / "licenses", folder / "arrow")
    if unknown := bundled - {"libarrow", "libparquet"}:
        sys.exit(f"found no licence for {', '.join(sorted(unknown))}")


if __name__ == "__main__":
    main()
