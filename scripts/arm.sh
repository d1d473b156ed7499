#!/usr/bin/env bash
# ./run arm: compiles the engine for aarch64, and runs its tests under QEMU.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

gtest=${GTEST_SOURCE:-/usr/src/googletest}
[[ -d $gtest ]] || die "install Debian's package googletest, or set GTEST_SOURCE to its source"
build crtr_tests
environment arm tests/arm/environment.yml
CONDA_SUBDIR=linux-aarch64 environment arm-libraries tests/arm/libraries.yml
export PATH=$root/.env/build/bin:$root/.env/arm/bin:$PATH CCACHE_BASEDIR=$root
unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
libraries=$root/.env/arm-libraries
compiler=aarch64-conda-linux-gnu-g++

cmake -S "$root/tests/arm" -B "$root/build/arm" -G Ninja --log-level=WARNING -Wno-deprecated \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-conda-linux-gnu-gcc -DCMAKE_CXX_COMPILER=$compiler \
  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2 \
  -DCMAKE_PREFIX_PATH="$libraries" -DCMAKE_EXE_LINKER_FLAGS="-L$libraries/lib" -DGTEST_SOURCE="$gtest" >&2
ninja -C "$root/build/arm" --quiet engine_tests >&2

CRTR_RECORDS=$(mktemp -d)
export CRTR_RECORDS
trap 'rm -rf "$CRTR_RECORDS"' EXIT
"$build_folder/bin/crtr_tests" --gtest_brief=1 --gtest_filter='Engine.*:*/Engine.*/0'
qemu-execve-aarch64 -cpu max -L "$($compiler -print-sysroot)" -E LD_LIBRARY_PATH="$libraries/lib" \
  "$root/build/arm/engine_tests" --gtest_brief=1 "$@"
