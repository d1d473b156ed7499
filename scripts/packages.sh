#!/usr/bin/env bash
# ./run packages [cmake] [pip] [conda]: installs each package outside the checkout, and there trains
# a tiny model and solves a cube with the shipped one. pip takes the last commit, not the work tree.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tools=$root/.env/build/bin

# Usage: try_out COMMAND PYTHON
try_out() {
  "$1" train npuzzle:size=3 --steps 20 --set batch=32 --set validation_count=1 --out run --overwrite
  "$1" solve cube --instance "R U F2 D' L B"
  "$2" -c '
import sys, crtr
assert crtr.__file__.startswith(sys.argv[1]), crtr.__file__
assert crtr._core.shipped_model_path("cube").is_relative_to(sys.argv[1])
assert crtr.solve("cube", "R U F2")[0].length == 4
assert crtr.train("npuzzle:size=3", steps=2, batch=32, validation_count=1).info["steps"] == 2
' "$(pwd -P)"
}

check_cmake() {
  build crtr_command crtr_python
  "$tools/cmake" --install "$build_folder" --prefix "$work/cmake" >/dev/null
  PYTHONPATH=$(echo "$work"/cmake/lib/python*/site-packages) try_out cmake/bin/crtr "$tools/python"
}

check_pip() {
  environment build environment.yml
  # A virtual environment on top of the pinned one, so that the pinned one stays as it is.
  "$tools/python" -m venv --system-site-packages --without-pip pip
  PATH=$tools:$PATH CMAKE_PREFIX_PATH=$root/.env/build \
    pip/bin/python -m pip install --quiet --no-build-isolation "git+file://$root"
  try_out pip/bin/crtr pip/bin/python
}

check_conda() {
  environment tools environment-tools.yml
  "$root/.env/tools/bin/rattler-build" build --recipe "$root/packaging/conda/recipe.yaml" \
    --channel conda-forge --output-dir channel --test skip >conda.log 2>&1 || {
    tail -n 40 conda.log
    die "the conda package did not build"
  }
  "$(package_manager)" create --yes --quiet --prefix "$work/conda" --override-channels \
    --channel "file://$work/channel" --channel conda-forge crtr "libtorch=*=cpu*"
  try_out conda/bin/crtr conda/bin/python
}

(($# > 0)) || set -- cmake pip conda
for package; do
  case $package in
    cmake) check_cmake ;;
    pip) check_pip ;;
    conda) check_conda ;;
    *) die "usage: ./run packages [cmake] [pip] [conda]" ;;
  esac
  echo "The $package package works."
done
