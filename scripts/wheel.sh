#!/usr/bin/env bash
# ./run wheel FOLDER [3.11] [3.12]: self-contained wheels for Python 3.11, and for 3.12 and later.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

(($# > 0)) || die "usage: ./run wheel FOLDER [3.11] [3.12]"
[[ $(uname -sm) == "Linux x86_64" ]] || die "wheels are built on Linux with x86-64"
mkdir -p "$1"
folder=$(readlink -f "$1")
shift
(($# > 0)) || set -- 3.11 3.12

largest=90000000
tools=$root/.env/wheel
packages=$root/.env/wheel-packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

environment wheel packaging/wheel/environment.yml
locked pip_packages "$tools/bin/python" "$packages" packaging/wheel/requirements.txt
for library in arrow parquet; do
  ln -sf "$packages/pyarrow/lib$library.so."* "$packages/lib$library.so"
done

export PATH=$tools/bin:$PATH CCACHE_BASEDIR=$root CCACHE_NAMESPACE=wheel
export CC=$tools/bin/cc CXX=$tools/bin/c++
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH CMAKE_ARGS

PYTHONPATH=$packages locked "$tools/bin/python" "$root/packaging/wheel/loosen_highway.py" "$tools/lib/libhwy.so"

# Usage: build_wheel PYTHON PIP-OPTION...
build_wheel() {
  rm -rf "${work:?}"/*
  "$1" -m pip wheel --quiet --no-build-isolation --no-deps --wheel-dir "$work/bare" "${@:2}" \
    -C build-dir="$root/build/wheel" \
    -C cmake.define.CRTR_WHEEL=ON -C cmake.define.CRTR_MPI=OFF \
    -C cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -C cmake.define.CMAKE_PREFIX_PATH="$tools;$packages/torch;$packages/pyarrow;$packages/nvidia/cu13" \
    -C cmake.define.CMAKE_LIBRARY_PATH="$packages" "$root"
  # torch brings these itself.
  LD_LIBRARY_PATH=$packages/pyarrow:$tools/lib auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --exclude 'libtorch*' --exclude libc10.so --exclude libgomp.so.1 \
    --wheel-dir "$work/whole" "$work"/bare/*.whl 2>"$work/log" || {
    cat "$work/log" >&2
    die "auditwheel could not make the wheel self-contained"
  }
  wheel unpack --dest "$work/open" "$work"/whole/*.whl >/dev/null
  "$tools/bin/python" "$root/packaging/wheel/licences.py" "$tools" "$packages" "$work"/whole/*.whl \
    "$(echo "$work"/open/*/*.dist-info)/licenses/bundled"
  wheel pack --dest-dir "$work" "$work"/open/* >/dev/null
  (($(stat -c %s "$work"/*.whl) <= largest)) || die "the wheel is over $((largest / 1000000)) MB"
  echo "$folder/$(basename "$work"/*.whl)"
  mv "$work"/*.whl "$folder"
}

for version; do
  case $version in
    3.11)
      environment wheel-3.11 packaging/wheel/python-3.11.yml
      locked build_wheel "$root/.env/wheel-3.11/bin/python"
      ;;
    3.12) locked build_wheel "$tools/bin/python" -C wheel.py-api=cp312 ;;
    *) die "a wheel is for Python 3.11 or 3.12, not $version" ;;
  esac
done
