#!/usr/bin/env bash
# ./run optimising [jobshop|tsp] [--seconds S] [--solvers A,B] | threads: the tables of docs/optimising.md.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

build crtr_command
environment optimising environment-optimising.yml
[[ ${1:-} != threads ]] || exec "$root/.env/optimising/bin/python" "$root/benchmarks/anytime_threads.py"
exec "$root/.env/optimising/bin/python" "$root/benchmarks/optimising.py" "$@"
