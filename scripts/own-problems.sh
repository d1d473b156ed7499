#!/usr/bin/env bash
# ./run own-problems [PART...] [--seconds S] [--count N]: the figures of docs/own-problems.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_python
environment optimising environment-optimising.yml
# The packages from pip would otherwise load the system's C++ library, which is older than ours.
export LD_PRELOAD=$root/.env/$build_environment/lib/libstdc++.so.6 PYTHONPATH=$build_folder/python
exec "$root/.env/optimising/bin/python" "$root/benchmarks/own_problems.py" "$@"
