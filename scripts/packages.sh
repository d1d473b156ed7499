#!/usr/bin/env bash
# ./run packages [wheel] [git] [cmake] [pip] [conda]: installs each package outside the checkout, and
# tries it there. git and pip take the last commit, not the work tree. CRTR_WHEELS names a folder of
# wheels to try in place of new ones.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

wheels=${CRTR_WHEELS:+$(readlink -e "$CRTR_WHEELS")} || die "there is no folder $CRTR_WHEELS"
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
  build crtr_programs crtr_python
  "$tools/cmake" --install "$build_folder" --prefix "$work/cmake" >/dev/null
  PYTHONPATH=$(echo "$work"/cmake/lib/python*/site-packages) try_out cmake/bin/crtr "$tools/python"
}

check_pip() {
  environment build environment.yml
  # A virtual environment on top of the pinned one, so that the pinned one stays as it is.
  "$tools/python" -m venv --system-site-packages --without-pip pip
  PATH=$tools:$PATH CMAKE_PREFIX_PATH=$root/.env/build \
    pip/bin/python -m pip install --quiet --no-build-isolation "git+file://localhost$root"
  try_out pip/bin/crtr pip/bin/python
}

# Usage: plain_python NAME VERSION  A virtual environment that sees none of the project's libraries.
plain_python() {
  "$(package_manager)" create --yes --quiet --prefix "$work/$1-base" --override-channels \
    --channel conda-forge "python=$2" pip
  "$work/$1-base/bin/python" -m venv "$1"
}

# With no compiler within reach.
bare() { env -i HOME="$work" PATH=/nowhere "$@"; }

# Usage: try_with_only_numpy ENVIRONMENT
try_with_only_numpy() {
  bare "$1/bin/crtr" solve cube --instance "R U F2 D' L B" --json >plan.jsonl
  bare "$1/bin/crtr" verify cube --instance "R U F2 D' L B" --plans plan.jsonl
  local kept=$root/tests/formats/progress-2
  bare "$1/bin/crtr" progress --model "$kept" --data "$kept/rollouts.npz" --out "$1.parquet"
  bare "$1/bin/crtr" embed --model "$kept" --data "$kept/rollouts.npz" --out "$1.csv"
  bare "$1/bin/python" -c 'import crtr; assert crtr.solve("cube", "R U F2")[0].length == 4'
  refuses "pip install torch==" "$1"
}

# Usage: refuses WORDS ENVIRONMENT
refuses() {
  if bare "$2/bin/crtr" train npuzzle:size=3 --steps 1 --out refused --overwrite 2>refusal; then
    die "training ran without its back end"
  fi
  grep -F "$1" refusal
}

# Before and after the module's own training, and in the same process.
try_beside_torch() {
  try_out "$1/bin/crtr" "$1/bin/python"
  local train='crtr.train("npuzzle:size=3", steps=2, batch=32, validation_count=1)'
  local own='import torch; assert (torch.ones(3, 3) @ torch.ones(3, 3)).sum() == 27'
  "$1/bin/python" -c "import crtr; $train; $own"
  "$1/bin/python" -c "$own; import crtr; $train"
}

check_wheel() {
  if [[ -n $wheels ]]; then ln -s "$wheels" dist; else "$root/run" wheel dist; fi
  local version wheel
  for version in 3.11 3.12 3.13; do
    plain_python "$version" "$version"
    [[ $version == 3.11 ]] && wheel=(dist/*cp311*.whl) || wheel=(dist/*abi3*.whl)
    "$version/bin/pip" install --quiet "${wheel[0]}"
    try_with_only_numpy "$version"
  done
  3.13/bin/pip install --quiet "${wheel[0]}[train]"
  PATH=/nowhere try_beside_torch 3.13
  3.11/bin/pip install --quiet torch==2.8.0
  refuses "needs g++" 3.11
  XDG_CACHE_HOME=$work/cache try_beside_torch 3.11
}

check_git() {
  plain_python git 3.12
  git/bin/pip install --quiet "git+file://localhost$root"
  try_with_only_numpy git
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

(($# > 0)) || set -- wheel git cmake pip conda
for package; do
  case $package in
    wheel) check_wheel ;;
    git) check_git ;;
    cmake) check_cmake ;;
    pip) check_pip ;;
    conda) check_conda ;;
    *) die "usage: ./run packages [wheel] [git] [cmake] [pip] [conda]" ;;
  esac
  echo "The $package package works."
done
